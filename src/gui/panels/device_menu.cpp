#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

void device_menu(const State& state, float room, Actions& actions) {
    const std::string label = shortened(state.device, room);
    if (state.devices.size() == 1) {
        text(label);
        return tooltip(state.device);
    }
    if (quiet_button(label, text_width(label) + px(8), "Switch to another device, or race one", true, true))
        ImGui::OpenPopup("devices");
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - px(4)}, ImGuiCond_Always,
                            {0, 1});
    if (!ImGui::BeginPopup("devices")) return;
    const std::size_t before = actions.size();
    for (std::size_t i = 0; i < state.devices.size(); ++i) {
        const UseId id(std::to_string(i));
        const bool is_own = i == state.device_index,
                   is_rival = state.race && !is_own && state.race->sides[1].device == state.devices[i];
        if (chip("Use", is_own)) actions.emplace_back(ChooseDevice{i});
        tooltip(hint(Command::NextDevice));
        ImGui::SameLine(0, px(4));
        if (chip("Race", is_rival))
            actions.emplace_back(RaceWith{is_own || is_rival ? std::nullopt : std::optional(i)});
        tooltip(hint(Command::Race));
        ImGui::SameLine();
        text(state.devices[i]);
    }
    if (actions.size() > before) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace cleave::ui
