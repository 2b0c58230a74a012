#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

/// A DialogFrame is a pane in the middle of the window, until the end of the scope. The rest of the window is
/// dimmed, and takes no clicks.
class DialogFrame {
public:
    /// `size` is in design pixels. The pane is smaller if the window is.
    DialogFrame(const char* name, ImVec2 size) {
        const ImVec2 window = ImGui::GetIO().DisplaySize;
        {
            ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(0, 0, 0, 140));
            const FloatingPane backdrop("backdrop", {-px(8), -px(8)}, {window.x + px(16), window.y + px(16)},
                                        fixed_pane | ImGuiWindowFlags_NoNav);
            ImGui::PopStyleColor();
        }
        size = {std::min(px(size.x), window.x - px(16)), std::min(px(size.y), window.y - px(16))};
        pane_.emplace(name, ImVec2{std::round((window.x - size.x) / 2), std::round((window.y - size.y) / 2)},
                      size, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    }

private:
    std::optional<FloatingPane> pane_;
};

}  // namespace cleave::ui
