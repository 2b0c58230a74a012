#pragma once

#include <memory>
#include <variant>

#include "engine/engine.hpp"
#include "gui/warps/model_results.hpp"
#include "session/code/source_files.hpp"

namespace cleave {

/// A ModelJob is one question for the modelled GPU.
struct ModelJob {
    enum class Kind { Warp, Counts, Faults };

    Kind kind = Kind::Warp;
    WarpWish wish;  ///< The other kinds use only its variant.

    bool operator==(const ModelJob&) const = default;
};

using ModelAnswer = std::variant<std::shared_ptr<const ui::WatchedWarp>, ui::FrameCounts, ui::FrameFaults>;

/// Runs the model, and puts its result in the form that the panels read. `texts` are read in place of files.
ModelAnswer answer_to(const ModelJob& job, Engine& engine, const Request& request, const SourceTexts& texts);

/// Returns the answer that says why the job failed.
ModelAnswer failure_of(const ModelJob& job, const Error& error);

}  // namespace cleave
