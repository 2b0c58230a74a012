#include <string>

#include "gui/code/code.hpp"
#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

void demo_menu(const PanelContent& content, Actions& actions) {
    if (!ImGui::BeginPopup("demos")) return;
    const auto item = [](const std::string& label, bool chosen) { return menu_item(label, chosen, px(168)); };
    for (const std::string& demo : content.catalogue.demo_names())
        if (item(demo, demo == content.pipeline)) actions.emplace_back(OpenPipeline{demo});
    ImGui::Separator();
    if (item(content.is_showing ? "End the show  (F11)" : "Full-screen show  (F11)", false))
        actions.emplace_back(SimpleAction::ToggleShow);
    if (content.is_showing && item("Black out  (B)", content.is_black))
        actions.emplace_back(SimpleAction::Blackout);
    ImGui::EndPopup();
}

}  // namespace

void bar_buttons(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const float button = px(64), gap = px(4), help = px(28), last_two = button + gap + help + px(8);
    ImGui::SameLine();
    const float available = ImGui::GetContentRegionAvail().x;
    const int optional_buttons = available > last_two + 4 * (button + gap)   ? 4
                                 : available > last_two + 2 * (button + gap) ? 2
                                                                             : 0;
    if (available < last_two) return ImGui::NewLine();
    align_right(last_two + static_cast<float>(optional_buttons) * (button + gap));
    if (optional_buttons == 4) {
        if (chip("Code", layout.code.shown, button) && !std::exchange(layout.code.shown, false))
            focus_code(layout);
        tooltip(hint(KeyCommand::Code));
        ImGui::SameLine(0, gap);
        if (chip("Explore", layout.explore.shown, button)) layout.toggle_explore();
        tooltip(hint(KeyCommand::Explore));
        ImGui::SameLine(0, gap);
    }
    if (optional_buttons >= 2) {
        lesson_menu(content, layout, button, actions);
        ImGui::SameLine(0, gap);
        if (chip(content.is_black ? "Black" : "Demos", content.is_showing, button)) ImGui::OpenPopup("demos");
        tooltip(hint(KeyCommand::NextDemo) + "\n" + hint(KeyCommand::Show));
        demo_menu(content, actions);
        ImGui::SameLine(0, gap);
    }
    if (chip(content.paused ? "Play" : "Pause", content.paused, button))
        actions.emplace_back(SimpleAction::TogglePause);
    tooltip(hint(KeyCommand::Pause));
    ImGui::SameLine(0, gap);
    if (chip("?", layout.help_shown, help)) layout.help_shown = !layout.help_shown;
    tooltip(hint(KeyCommand::Help));
}

}  // namespace cleave::ui
