#pragma once

#include "engine/engine.hpp"
#include "lessons/warp_block.hpp"

// These functions find the warp and the step that a lesson or a reader asks to see.
namespace cleave {

/// A WarpWish names a warp that a view wants to show.
struct WarpWish {
    std::string variant;
    model::WarpChoice choice;
    // If the choice has no launch, these two find one.
    std::string kernel;              ///< This is the name of a kernel, or of one of its stages.
    std::optional<StepTopic> topic;  ///< The warp must have such a step.

    bool operator==(const WarpWish&) const = default;
};

WarpWish wish_of(const WarpBlock& block, std::size_t variant);

/// Runs the model on the request, which has the wish's variant. Throws if no kernel fits the wish.
model::WarpTrace find_warp(Engine& engine, const Request& request, const WarpWish& wish);

/// Returns the step that the block opens on. Throws if the trace is not the block's warp, or has no such
/// step.
std::size_t opening_step(const WarpBlock& block, const model::WarpTrace& trace);

/// Throws if the window could not show one of the `warp` blocks in the text of the request's lesson.
void require_showable_warps(Engine& engine, Request request);

}  // namespace cleave
