#include "gui/keyboard_focus.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "gui/widgets/theme.hpp"

namespace cleave::ui {
namespace {

/// These are the panes that F6 visits, in order. What asks for an answer comes first.
constexpr std::string_view focus_order =
    "picture|dialog|banner|source|help|sidebar|lesson|code bars|code|code "
    "console|inspector|timeline|drawer|footer|menu bar";

std::string_view pane_name(const ImGuiWindow* window) {
    return window != nullptr ? window->RootWindow->Name : "";
}

void follow_click(LayoutState& layout) {
    const std::string_view pane = pane_name(ImGui::GetCurrentContext()->HoveredWindow);
    const bool keeps_caret = pane.starts_with("code") || pane.starts_with("menu") || pane.starts_with("##") ||
                             pane == "completions" || pane == "banner" || pane == "dialog" || pane == "new";
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !(layout.focus == Focus::Code && keeps_caret))
        layout.focus = Focus::Picture;
}

void draw_focus_ring() {
    ImGuiContext& context = *ImGui::GetCurrentContext();
    ImGuiWindow* window = context.NavWindow;
    if (window == nullptr || !window->Active) return;
    ImRect ring = context.NavId != 0 ? ImGui::WindowRectRelToAbs(window, window->NavRectRel[context.NavLayer])
                                     : window->Rect();
    ring.Expand(px(2));
    ring.ClipWith(window->Rect());
    ImGui::GetForegroundDrawList()->AddRect(ring.Min, ring.Max, colour::text, px(5), 0, px(2));
}

}  // namespace

void move_focus(LayoutState& layout, int places) {
    std::vector<ImGuiWindow*> panes;
    for (const std::string_view name : split(focus_order, "|"))
        if (ImGuiWindow* pane = ImGui::FindWindowByName(std::string(name).c_str());
            pane != nullptr && pane->WasActive)
            panes.push_back(pane);
    if (panes.empty()) return;
    const std::string_view current = layout.focus == Focus::Panel
                                         ? pane_name(ImGui::GetCurrentContext()->NavWindow)
                                     : layout.focus == Focus::Code && !layout.has_open_dialog() ? "code"
                                                                                                : "picture";
    const std::size_t place = std::ranges::find(panes, current, pane_name) - panes.begin();
    ImGuiWindow* next = panes[(place + panes.size() + places) % panes.size()];
    layout.focus = pane_name(next) == "picture" ? Focus::Picture
                   : pane_name(next) == "code"  ? Focus::Code
                                                : Focus::Panel;
    ImGui::ClearActiveID();
    ImGui::FocusWindow(next);
    if (layout.focus != Focus::Panel) return;
    if (ImGui::GetCurrentContext()->NavId == 0) ImGui::NavInitWindow(next, true);
#if IMGUI_VERSION_NUM < 19140
    ImGui::GetCurrentContext()->NavDisableHighlight = false;
#else
    ImGui::SetNavCursorVisible(true);
#endif
}

bool is_navigation_key(const std::string& key) {
    return key == " " ||
           is_in_word_list(key, "Left Right Up Down PageUp PageDown Home End Tab Shift+Tab Enter");
}

void update_focus(LayoutState& layout) {
    follow_click(layout);
    ImGuiContext& context = *ImGui::GetCurrentContext();
    const bool is_pane_gone =
        context.NavWindow == nullptr || is_in_word_list(pane_name(context.NavWindow), "picture code");
    if (!layout.panels_shown || (layout.focus == Focus::Code && !layout.code.shown) ||
        (layout.focus == Focus::Panel && is_pane_gone))
        layout.focus = Focus::Picture;
    const bool takes_every_key = layout.menu || layout.open_dialog || layout.new_dialog;
    // ImGui would otherwise answer Tab by starting to edit a slider of the last panel that was clicked.
    if ((takes_every_key || (layout.focus == Focus::Code && !layout.has_open_dialog())) &&
        !ImGui::IsAnyItemActive() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        ImGui::FocusWindow(nullptr);
    context.IO.ConfigFlags &= ~ImGuiConfigFlags_NavEnableKeyboard;
    if (layout.focus != Focus::Panel) return;
    context.IO.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    draw_focus_ring();
}

}  // namespace cleave::ui
