#pragma once

#include <imgui.h>

#include <cmath>
#include <string_view>

#include "gui/warps/warp_state.hpp"
#include "gui/widgets/widgets.hpp"

// These are the parts that the Warp tab and a lesson's `warp` block share. Those that take a cursor need it
// to have steps.
namespace cleave::ui {

/// These colours stay distinct with any colour vision.
namespace colour {
inline constexpr ImU32 lane_on = IM_COL32(86, 160, 233, 255);
inline constexpr ImU32 lane_true = IM_COL32(38, 190, 145, 255);
inline constexpr ImU32 lane_false = IM_COL32(204, 121, 167, 255);
inline constexpr ImU32 wasted = IM_COL32(230, 159, 0, 255);
}  // namespace colour

/// Asks for the warp, and shows it in the cursor once it has come. The cursor keeps its place if the kernel
/// is the same, and otherwise starts at the first step. Returns whether the cursor shows the wished-for warp.
bool follow_wish(WarpCursor& cursor, const WarpWish& wish, const ModelResults& results, ModelQuery& query);

/// Says why the cursor has no steps to show.
void explain_missing_steps(const WarpCursor& cursor, const ModelResults& results);

/// Draws the buttons that step back and on, and the bar that scrubs through the steps. `reserved` is kept
/// free at the right of the row.
void step_controls(WarpCursor& cursor, float reserved);

/// Draws the source around the step's line. A click on a line goes to its next step.
void source_listing(WarpCursor& cursor, ImVec2 size);
/// Draws only the step's line.
void source_line(const WarpCursor& cursor, float width);

/// Draws the lanes with what they touch, and two lines of words below.
void warp_diagram(WarpCursor& cursor, ImVec2 size);

/// A LaneGrid divides a diagram into 32 columns.
struct LaneGrid {
    ImVec2 low, high;  ///< These bound the part of the diagram that is still free.
    float pitch;       ///< This is the distance from one column to the next.

    float x_of(std::size_t column) const { return low.x + std::round(pitch * static_cast<float>(column)); }
    float right_of(std::size_t column) const { return x_of(column + 1) - (pitch > px(8) ? px(2) : 1); }
    float middle_of(std::size_t column) const { return (x_of(column) + right_of(column)) / 2; }
};

/// Returns whether the mouse is in that rectangle of the current window, and nothing else has the mouse.
bool is_pointed_at(ImVec2 low, ImVec2 high);

/// A LegendEntry says what a colour means.
struct LegendEntry {
    ImU32 colour;
    std::string_view meaning;
};

/// Draws a caption across the grid at that height, with a legend at its right if there is room.
void diagram_caption(const LaneGrid& grid, float y, std::string_view caption,
                     std::initializer_list<LegendEntry> legend);

// These draw what an access touches, below the lanes, and join each lane to its part. The parts of
// `pointed` stand out. They return the lanes of the part under the mouse, or else `pointed`.
model::WarpLanes sector_diagram(const model::WarpStep& step, const LaneGrid& grid, model::WarpLanes pointed);
model::WarpLanes bank_diagram(const model::WarpStep& step, const LaneGrid& grid, model::WarpLanes pointed);

/// Draws a row for each warp of the group: its lanes that arrive, its work, and its wait.
void barrier_diagram(const model::WarpTrace& trace, const model::WarpStep& step, const LaneGrid& grid);

}  // namespace cleave::ui
