#include <fmt/format.h>

#include "ui/panels.hpp"
#include "ui/shortcuts.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {

void stage_strip(const State& state, Actions& actions) {
    const Names& stages = state.stages;
    const auto label = [&](std::size_t i) { return fmt::format("{}  {}", i + 1, stages[i]); };
    const float gap = px(4);
    float needed = 0;
    for (std::size_t i = 0; i < stages.size(); ++i) needed += text_width(label(i)) + px(24) + gap;

    ImGui::AlignTextToFramePadding();
    text("Show", colour::dim);
    tooltip(hint(Command::Stage));
    ImGui::SameLine();
    const float room = ImGui::GetContentRegionAvail().x;
    if (needed > room) {
        ImGui::SetNextItemWidth(room);
        if (const auto picked = switcher(stages, find_name(stages, state.stage).value_or(0)))
            actions.emplace_back(ChooseStage{stages[*picked]});
        return;
    }
    for (std::size_t i = 0; i < stages.size(); ++i) {
        if (chip(label(i), stages[i] == state.stage, text_width(label(i)) + px(24),
                 stage_colour(state, stages[i])))
            actions.emplace_back(ChooseStage{stages[i]});
        ImGui::SameLine(0, gap);
    }
    const std::string picture = state.building ? "Building kernels…" : state.picture;
    if (text_width(picture) + px(12) < room - needed) text_at_right(picture, 0, colour::dim);
}

}  // namespace cleave::ui
