#include <fmt/ranges.h>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {

void banner(const State& state, Actions& actions) {
    const bool is_error = !state.error.empty();
    const std::string message = is_error ? state.error : fmt::format("{}", fmt::join(state.notices, "\n"));
    const float button = px(64);
    {
        const UseFace bold(Face::Bold);
        ImGui::AlignTextToFramePadding();
        text(is_error ? "That did not work" : "A GPU is not being used",
             is_error ? colour::error : colour::warning);
    }
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - 2 * button - px(4));
    if (chip("Copy", false, button)) ImGui::SetClipboardText(message.c_str());
    ImGui::SameLine(0, px(4));
    if (chip("Close", false, button)) actions.emplace_back(CloseBanner{});
    wrapped_text(message);
}

}  // namespace cleave::ui
