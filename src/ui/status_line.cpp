#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {

void status_line(const State& state) {
    const float room = ImGui::GetContentRegionAvail().x;
    text(shortened(state.device, room / 2));
    tooltip(state.device);
    ImGui::SameLine(0, px(16));
    text(shortened(state.interop, ImGui::GetContentRegionAvail().x), colour::dim);
    tooltip(state.interop);
}

}  // namespace cleave::ui
