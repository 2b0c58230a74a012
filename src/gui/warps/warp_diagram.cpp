#include <algorithm>
#include <cmath>

#include "gui/warps/warp_parts.hpp"
#include "gui/warps/warp_words.hpp"
#include "lessons/warp_steps.hpp"

// This file draws a warp's lanes, and chooses the diagram that goes below them.
namespace cleave::ui {
namespace {

ImU32 lane_colour(const model::WarpStep& step, std::size_t lane) {
    if (!has_lane(step.active, lane)) return colour::hovered;
    if (step.kind != model::WarpStep::Kind::Branch) return colour::lane_on;
    return has_lane(step.taken, lane) ? colour::lane_true : colour::lane_false;
}

/// Draws which lanes are on at each step, with the steps running down. A click goes to a step.
void lane_history(WarpCursor& cursor, const LaneGrid& grid) {
    const std::vector<model::WarpStep>& steps = cursor.trace().steps;
    const float top = grid.low.y + px(8), bottom = grid.high.y - ImGui::GetTextLineHeight() - px(2);
    if (bottom - top < px(8)) return;
    diagram_caption(grid, bottom + px(2), "The lanes at every step, from top to bottom", {});
    const float per_step = (bottom - top) / static_cast<float>(steps.size());
    const auto step_at = [&](float y) {
        return std::min(steps.size() - 1, static_cast<std::size_t>(std::max(0.0f, y - top) / per_step));
    };
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    for (float from = top; from < bottom;) {
        const model::WarpLanes active = steps[step_at(from + 0.5f)].active;
        float to = from + 1;
        while (to < bottom && steps[step_at(to + 0.5f)].active == active) ++to;
        for (std::size_t lane = 0; lane < model::warp_size; ++lane)
            canvas->AddRectFilled(
                {grid.x_of(lane), from}, {grid.right_of(lane), to},
                has_lane(active, lane) ? with_alpha(colour::lane_on, 0.55f) : colour::field);
        from = to;
    }
    const float now = std::round(top + per_step * (static_cast<float>(cursor.step) + 0.5f));
    canvas->AddRectFilled({grid.low.x, now - px(1)}, {grid.high.x, now + px(1)}, colour::text);
    if (!is_pointed_at({grid.low.x, top}, {grid.high.x, bottom})) return;
    const std::size_t pointed = step_at(ImGui::GetMousePos().y);
    show_tooltip(
        fmt::format("Step {}, on line {}. Click to go there.", pointed + 1, steps[pointed].location.line));
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) cursor.go_to(pointed);
}

void lanes_and_memory(WarpCursor& cursor, const LaneGrid& grid) {
    const model::WarpTrace& trace = cursor.trace();
    const model::WarpStep& step = cursor.current();
    const std::string caption = fmt::format("The 32 lanes of warp {}", trace.warp);
    if (step.kind == model::WarpStep::Kind::Branch)
        diagram_caption(
            grid, grid.low.y, caption,
            {{colour::lane_true, "true"}, {colour::lane_false, "false"}, {colour::hovered, "off"}});
    else
        diagram_caption(grid, grid.low.y, caption, {{colour::lane_on, "on"}, {colour::hovered, "off"}});

    const float top = grid.low.y + ImGui::GetTextLineHeight() + px(2), bottom = top + px(18);
    model::WarpLanes pointed = 0;
    for (std::size_t lane = 0; lane < model::warp_size; ++lane) {
        if (!is_pointed_at({grid.x_of(lane), top}, {grid.x_of(lane + 1), bottom})) continue;
        pointed = 1U << lane;
        show_tooltip(lane_in_words(trace, step, lane));
    }
    const LaneGrid below{{grid.low.x, bottom}, grid.high, grid.pitch};
    if (step.access)
        pointed = (step.access->is_local ? bank_diagram : sector_diagram)(step, below, pointed);
    else
        lane_history(cursor, below);

    ImDrawList* canvas = ImGui::GetWindowDrawList();
    for (std::size_t lane = 0; lane < model::warp_size; ++lane) {
        const ImVec2 low{grid.x_of(lane), top}, high{grid.right_of(lane), bottom};
        if (has_lane(trace.lanes, lane))
            canvas->AddRectFilled(low, high, lane_colour(step, lane), px(2));
        else
            canvas->AddRect(low, high, colour::hovered, px(2));
        if (has_lane(pointed, lane)) canvas->AddRect(low, high, colour::text, px(2), 0, px(2));
    }
}

}  // namespace

bool is_pointed_at(ImVec2 low, ImVec2 high) {
    return ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(low, high);
}

void diagram_caption(const LaneGrid& grid, float y, std::string_view caption,
                     std::initializer_list<LegendEntry> legend) {
    draw_text({grid.low.x, y}, shortened(caption, grid.high.x - grid.low.x), colour::dim);
    float x = grid.high.x;
    for (const LegendEntry& entry : legend) x -= text_width(entry.meaning) + px(22);
    if (x < grid.low.x + text_width(caption)) return;
    const float side = px(9), top = y + std::round((ImGui::GetTextLineHeight() - side) / 2);
    for (const LegendEntry& entry : legend) {
        ImGui::GetWindowDrawList()->AddRectFilled({x + side, top}, {x + 2 * side, top + side}, entry.colour,
                                                  px(2));
        draw_text({x + px(22), y}, entry.meaning, colour::dim);
        x += text_width(entry.meaning) + px(22);
    }
}

void warp_diagram(WarpCursor& cursor, ImVec2 size) {
    const ImVec2 low = ImGui::GetCursorScreenPos(), high{low.x + size.x, low.y + size.y};
    ImGui::Dummy(size);
    const float pitch = std::max(2.0f, size.x / model::warp_size),
                words_top = high.y - 2 * ImGui::GetTextLineHeight();
    const LaneGrid grid{low, {low.x + pitch * model::warp_size - px(2), words_top - px(6)}, pitch};
    const model::WarpStep& step = cursor.current();
    ImGui::PushClipRect(low, high, true);
    if (step.kind == model::WarpStep::Kind::Barrier)
        barrier_diagram(cursor.trace(), step, grid);
    else
        lanes_and_memory(cursor, grid);
    const std::string words = step_in_words(cursor.trace(), step);
    ImGui::GetWindowDrawList()->AddText(ImGui::GetFont(), ImGui::GetFontSize(), {low.x, words_top},
                                        colour::text, words.c_str(), nullptr, size.x);
    if (is_pointed_at({low.x, words_top}, high) &&
        ImGui::CalcTextSize(words.c_str(), nullptr, false, size.x).y > high.y - words_top + 1)
        show_tooltip(words);
    ImGui::PopClipRect();
}

}  // namespace cleave::ui
