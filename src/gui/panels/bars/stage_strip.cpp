#include <fmt/format.h>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

Strings listed_stages(const PanelContent& content, const LayoutState& layout) {
    Strings stages = content.stages;
    for (const StageUse& use : content.chain.stages)
        if (use.stage->chain && !layout.unfolded.contains(use.name))
            std::erase_if(stages, [&](const std::string& name) {
                return name.starts_with(use.name + "/") && name != content.stage;
            });
    return stages;
}

void stage_strip(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const Strings stages = listed_stages(content, layout);
    const auto label = [&](std::size_t i) { return fmt::format("{}  {}", i + 1, stages[i]); };
    const float gap = px(4), button = px(68), wide_button = px(96), left = ImGui::GetCursorPosX();
    float needed = 0;
    for (std::size_t i = 0; i < stages.size(); ++i) needed += text_width(label(i)) + px(24) + gap;

    // A narrow window drops the buttons to leave space for the stage picker. Their shortcuts still work.
    const bool has_all_buttons = ImGui::GetContentRegionAvail().x > px(500),
               has_instruments = ImGui::GetContentRegionAvail().x > px(220);
    const float buttons = (has_instruments ? wide_button : 0) + (has_all_buttons ? 3 * (button + gap) : 0);
    if (has_all_buttons) {
        ImGui::AlignTextToFramePadding();
        text("Show", colour::dim);
        tooltip(hint(KeyCommand::Stage));
        ImGui::SameLine();
    }
    const float available = ImGui::GetContentRegionAvail().x - (has_instruments ? buttons + 2 * gap : 0);
    if (needed > available) {
        ImGui::SetNextItemWidth(available);
        if (const auto picked = drop_down(stages, find_name(stages, content.stage).value_or(0)))
            actions.emplace_back(ChooseStage{stages[*picked]});
    }
    for (std::size_t i = 0; i < stages.size() && needed <= available; ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        if (chip(label(i), stages[i] == content.stage, text_width(label(i)) + px(24),
                 stage_colour(content, stages[i])))
            actions.emplace_back(ChooseStage{stages[i]});
    }
    if (!has_instruments) return;
    ImGui::SetCursorPos({ImGui::GetWindowWidth() - left - buttons, ImGui::GetStyle().WindowPadding.y});
    if (chip("Instruments", layout.drawer.shown, wide_button)) layout.drawer.shown = !layout.drawer.shown;
    tooltip(hint(KeyCommand::Instruments));
    if (!has_all_buttons) return;
    ImGui::SameLine(0, gap);
    if (chip("Export", layout.export_form.has_value(), button)) begin_export(content, layout);
    tooltip(hint(KeyCommand::Export));
    ImGui::SameLine(0, gap);
    if (chip("Source", layout.source_shown, button)) layout.source_shown = !layout.source_shown;
    tooltip(hint(KeyCommand::Source));
    ImGui::SameLine(0, gap);
    if (chip("Inspect", layout.inspector_shown, button)) layout.inspector_shown = !layout.inspector_shown;
    tooltip(hint(KeyCommand::Inspect));
}

}  // namespace cleave::ui
