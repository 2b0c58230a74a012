#include <algorithm>
#include <cmath>

#include "gui/warps/warp_parts.hpp"
#include "gui/warps/warp_words.hpp"
#include "lessons/warp_steps.hpp"

namespace cleave::ui {
namespace {

void draw_arrivals(const model::WarpAtBarrier& warp, const LaneGrid& row) {
    for (std::size_t lane = 0; lane < model::warp_size; ++lane)
        ImGui::GetWindowDrawList()->AddRectFilled({row.x_of(lane), row.low.y},
                                                  {row.right_of(lane), row.high.y},
                                                  has_lane(warp.arrived, lane) ? colour::lane_on
                                                  : has_lane(warp.lanes, lane) ? colour::error
                                                                               : colour::field);
}

/// Draws a bar whose first part is the warp's work, and whose rest is its wait for the warp with the most.
void draw_wait(const model::WarpAtBarrier& warp, std::uint64_t most, ImVec2 low, ImVec2 high) {
    const float share = most > 0 ? static_cast<float>(warp.operations) / static_cast<float>(most) : 1,
                arrival = low.x + std::round((high.x - low.x) * share);
    ImGui::GetWindowDrawList()->AddRectFilled(low, {arrival, high.y}, colour::good);
    if (warp.arrived != 0) ImGui::GetWindowDrawList()->AddRectFilled({arrival, low.y}, high, colour::wasted);
}

}  // namespace

void barrier_diagram(const model::WarpTrace& trace, const model::WarpStep& step, const LaneGrid& grid) {
    const float line = ImGui::GetTextLineHeight(), top = grid.low.y + line + px(2),
                height = std::clamp((grid.high.y - line - px(2) - top) /
                                        static_cast<float>(std::max<std::size_t>(1, step.warps.size())),
                                    1.0f, px(22)),
                lanes_left = grid.low.x + px(22), pitch = std::max(2.0f, std::round(grid.pitch / 2)),
                bars_left = lanes_left + pitch * model::warp_size + px(8), bars_right = grid.high.x - px(4);
    diagram_caption(grid, grid.low.y, "The group's " + counted(step.warps.size(), "warp"),
                    {{colour::lane_on, "lane arrives"}, {colour::error, "misses"}});
    std::uint64_t most = 0;
    for (const model::WarpAtBarrier& warp : step.warps) most = std::max(most, warp.operations);

    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const auto y_of = [&](std::size_t warp) { return top + std::round(height * static_cast<float>(warp)); };
    for (std::size_t warp = 0; warp < step.warps.size(); ++warp) {
        const float y = y_of(warp),
                    bottom = y_of(warp + 1) - (height > px(8) ? px(2)
                                               : height > 2   ? 1.0f
                                                              : 0.0f),
                    letters = std::clamp(height + px(2), px(11), line);
        // Where the rows are too thin for numbers, only the watched warp has one.
        if (height >= px(9) || warp == trace.warp)
            canvas->AddText(ImGui::GetFont(), letters, {grid.low.x, std::round((y + bottom - letters) / 2)},
                            warp == trace.warp ? colour::text : colour::host, std::to_string(warp).c_str());
        draw_arrivals(step.warps[warp], {{lanes_left, y}, {bars_left, bottom}, pitch});
        draw_wait(step.warps[warp], most, {bars_left, y}, {bars_right, bottom});
        if (is_pointed_at({grid.low.x, y}, {grid.high.x, y_of(warp + 1)}))
            show_tooltip(waiting_in_words(step, warp));
    }
    const float end = y_of(step.warps.size());
    canvas->AddRectFilled({bars_right + px(1), top}, {grid.high.x, end - px(1)}, colour::text);
    diagram_caption(grid, end + px(2), "The way to the barrier",
                    {{colour::good, "works"}, {colour::wasted, "waits"}});
}

}  // namespace cleave::ui
