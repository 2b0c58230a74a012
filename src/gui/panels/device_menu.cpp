#include <optional>
#include <string>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

void device_menu(const PanelContent& content, float available, Actions& actions) {
    const std::string label = shortened(content.device, available);
    if (content.devices.size() == 1) {
        text(label);
        return tooltip(content.device);
    }
    if (quiet_button(label, text_width(label) + px(8), "Switch to another device, or race one", true, true))
        ImGui::OpenPopup("devices");
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - px(4)}, ImGuiCond_Always,
                            {0, 1});
    if (!ImGui::BeginPopup("devices")) return;
    const std::size_t before = actions.size();
    for (std::size_t i = 0; i < content.devices.size(); ++i) {
        const ScopedId id(std::to_string(i));
        const bool is_active = i == content.device_index,
                   is_racing =
                       content.race && !is_active && content.race->sides[1].device == content.devices[i];
        if (chip("Use", is_active)) actions.emplace_back(ChooseDevice{i});
        tooltip(hint(KeyCommand::NextDevice));
        ImGui::SameLine(0, px(4));
        if (chip("Race", is_racing))
            actions.emplace_back(RaceWith{is_active || is_racing ? std::nullopt : std::optional(i)});
        tooltip(hint(KeyCommand::Race));
        ImGui::SameLine();
        text(content.devices[i]);
    }
    if (actions.size() > before) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace cleave::ui
