#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "debugger/pixel_trace.hpp"
#include "session/code/chain_files.hpp"

namespace cleave::ui {

/// A CodeRequest asks the editor to open on a file. It is new if its number differs from the last one's.
struct CodeRequest {
    std::uint64_t number = 0;
    std::string key;
};

/// CodeContent is what the editor shows. Unlike other panels, the editor changes the text of its files
/// directly, so that a typed character is drawn in the same frame.
struct CodeContent {
    const std::vector<ChainFile>& tabs;
    const SourceFiles& files;
    /// Returns a tab's file, which is read on first use. It returns null if the file cannot be read.
    std::function<SourceFile*(const ChainFile&)> open;
    const CodeRequest& request;

    const Diagnostics& typed_problems;  ///< These are about `checked_texts`.
    const SourceTexts& checked_texts;
    const Diagnostics& running_problems;  ///< The driver and the trial found these in the running texts.

    const std::optional<PixelTrace>& trace;
    const std::string& shown_variable_problem;
};

/// A CodeQuery says what the editor wants to know about the running code.
struct CodeQuery {
    bool is_shown = false;
    std::optional<TraceQuery> trace;
    std::optional<ShownVariable> shown_variable;
};

}  // namespace cleave::ui
