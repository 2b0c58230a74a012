#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "chain/chain.hpp"
#include "model/warp_trace.hpp"

namespace cleave {

/// The kinds of step that a view of a warp can open on. An atomic counts as a write.
enum class StepTopic { Branch, GlobalRead, GlobalWrite, LocalRead, LocalWrite, Barrier };

/// Returns the topic as a lesson writes it, such as "global read".
std::string name_of(StepTopic topic);

/// What a lesson's `warp` block asks to be shown.
struct WarpBlock {
    Strings variants;  ///< at least one
    /// A kernel or a stage for each variant. An empty name means the first that has a step on the topic.
    Strings kernels;
    std::optional<StepTopic> topic;
    std::optional<std::size_t> nth;  ///< which of the steps on the topic, from 1; if unset, the worst
    model::WarpChoice choice;
};

/// Reads the block's lines, each of which is "key = value". Throws an Error that names the mistake.
WarpBlock parse_warp_block(std::string_view text, const Chain& chain);

}  // namespace cleave
