#pragma once

#include <optional>
#include <vector>

#include "lessons/warp_block.hpp"

// These functions find steps in a warp's trace, and work out which memory an access touches.
namespace cleave {

inline bool has_lane(model::WarpLanes lanes, std::size_t lane) {
    return (lanes >> lane & 1) != 0;
}

/// Returns the step's topic. A plain statement has none.
std::optional<StepTopic> topic_of(const model::WarpStep& step);

/// Returns how much of the step is wasted, from 0 to 1: by a split of the lanes, by unused bytes, by the
/// queues at the banks, or by lanes that miss a barrier.
double waste_of(const model::WarpStep& step);

/// Returns the first of the most wasteful steps on the topic.
std::optional<std::size_t> worst_step(const model::WarpTrace& trace, StepTopic topic);
/// Returns the first of the most wasteful steps on the line.
std::optional<std::size_t> worst_step(const model::WarpTrace& trace, const SourceLocation& line);
/// Returns the indices of all the steps on the topic.
std::vector<std::size_t> steps_on(const model::WarpTrace& trace, StepTopic topic);

/// Returns the next step of that kind. The search goes round to the start.
std::optional<std::size_t> next_step(const model::WarpTrace& trace, std::size_t from,
                                     model::WarpStep::Kind kind);
/// Does the same for the next step on a line.
std::optional<std::size_t> next_step(const model::WarpTrace& trace, std::size_t from,
                                     const SourceLocation& line);

/// Returns the step of `trace` that best matches a step of an earlier trace of the same kernel.
std::size_t matching_step(const model::WarpTrace& trace, const model::WarpTrace& earlier, std::size_t step);

/// A TouchedUnit is a sector of global memory, or a word of local memory, that an access touches.
struct TouchedUnit {
    std::int64_t index = 0;        ///< This counts units from the start of the memory.
    std::uint32_t used_bytes = 0;  ///< The first byte is the lowest bit.
    model::WarpLanes lanes = 0;
};

/// Returns the sectors or the words that the step's access touches, in the order of their addresses.
std::vector<TouchedUnit> touched_units(const model::WarpStep& step);

}  // namespace cleave
