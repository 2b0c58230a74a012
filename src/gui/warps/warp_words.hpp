#pragma once

#include <array>
#include <string>

#include "model/warp_trace.hpp"

// These functions say in words what the modelled GPU did, for a reader who is new to GPUs.
namespace cleave::ui {

inline constexpr std::string_view model_label = "A model, not a measurement";

/// Returns a number with its noun, such as "1 lane" or "32 lanes".
std::string counted(std::size_t number, std::string_view noun);

/// Returns a sentence or two on what the warp does at that step.
std::string step_in_words(const model::WarpTrace& trace, const model::WarpStep& step);

/// Returns a lane's work-item, and what the lane does at that step.
std::string lane_in_words(const model::WarpTrace& trace, const model::WarpStep& step, std::size_t lane);

/// Returns whether one of the group's warps came to the barrier, and how long it waits there.
std::string waiting_in_words(const model::WarpStep& step, std::size_t warp);

/// Returns a set of lanes as text, such as "lanes 0–7, 16".
std::string lanes_in_words(model::WarpLanes lanes);

/// A CountInWords is one of the model's three counts.
struct CountInWords {
    std::string_view name, meaning;
    std::string value;
    std::string brief;  ///< This has the value and a word, for where there is little room.
    double share = 1;   ///< This runs from 0 to 1, which is the best.
    bool applies = true;

    bool is_poor() const { return share < 0.9; }
};

/// Returns the active lanes, the coalescing and the bank conflicts.
std::array<CountInWords, 3> counts_in_words(const model::Counts& counts);

}  // namespace cleave::ui
