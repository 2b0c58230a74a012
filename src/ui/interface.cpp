#include "ui/interface.hpp"

#include <algorithm>
#include <cmath>

#include "ui/panels.hpp"
#include "ui/shortcuts.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float narrowest_sidebar = 260, widest_sidebar = 720, footer_height = 64;
constexpr ImGuiWindowFlags unscrolled = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void rule() {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void sidebar(const State& state, Layout& layout, ImVec2 size, Actions& actions) {
    const Pane pane("sidebar", {0, 0}, size);
    pipeline_panel(state, layout, actions);
    rule();
    // The timings stay in view, and the parameters scroll. In a very low window, all of it does.
    const float below = timings_panel_height(state) + 3 * ImGui::GetStyle().ItemSpacing.y + px(2);
    ImGui::BeginChild("parameters", {0, std::max(px(120), ImGui::GetContentRegionAvail().y - below)});
    parameters_panel(state, actions);
    ImGui::EndChild();
    ImGui::Separator();
    ImGui::Spacing();
    timings_panel(state);
}

void sidebar_edge(Layout& layout, float x, float height) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    const Pane pane("edge", {x, 0}, {px(6), height}, unscrolled | ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("drag", {px(6), height});
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
        layout.sidebar_width =
            std::clamp(ImGui::GetMousePos().x * 100 / px(100), narrowest_sidebar, widest_sidebar);
    ImGui::GetForegroundDrawList()->AddRectFilled({x - px(1), 0}, {x, height},
                                                  lit ? colour::accent : colour::border);
}

/// A frame with a hill in it, and one line that names the next action.
void empty_state(const std::string& message, ImVec2 centre) {
    ImDrawList* canvas = ImGui::GetBackgroundDrawList();
    const auto at = [&](float x, float y) { return ImVec2{centre.x + px(x), centre.y + px(y)}; };
    canvas->AddRect(at(-28, -52), at(28, -12), colour::host, px(5), 0, px(2));
    canvas->AddTriangleFilled(at(-20, -19), at(-6, -38), at(8, -19), colour::host);
    canvas->AddCircleFilled(at(13, -39), px(5), colour::host);
    canvas->AddText({std::round(centre.x - text_width(message) / 2), std::round(centre.y)}, colour::dim,
                    message.c_str());
}

void overlays(const State& state, const Layout& layout, ImVec2 low, ImVec2 size, Actions& actions) {
    const ImVec2 centre{low.x + size.x / 2, low.y + size.y / 2};
    if (!state.empty.empty()) empty_state(state.empty, centre);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().PopupRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    if (!state.error.empty() || !state.notices.empty()) {
        ImGui::SetNextWindowSizeConstraints({0, 0}, {size.x, size.y / 2});
        const Pane pane("banner", {low.x + px(12), low.y + px(12)}, {std::max(px(40), size.x - px(24)), 0});
        banner(state, actions);
    }
    if (layout.help_shown) {
        const Pane pane("help", {centre.x - px(160), centre.y - px(100)}, {px(320), 0});
        help_panel();
    }
    ImGui::PopStyleVar(2);
}

}  // namespace

bool Interface::set_scale(float content_scale, float pixels_per_unit) {
    // The ratio of two whole sizes wavers as a window is resized at a fractional scale.
    if (content_scale == content_scale_ && std::abs(pixels_per_unit - pixels_per_unit_) < 0.02f) return false;
    content_scale_ = content_scale;
    pixels_per_unit_ = pixels_per_unit;
    apply_theme(content_scale, pixels_per_unit);
    return true;
}

Interface::Outcome Interface::frame(const State& state, const Names& keys) {
    Outcome outcome;
    if (!ImGui::GetIO().WantTextInput)
        for (const std::string& key : keys) handle_key(key, state, layout_, outcome.actions);

    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImVec2 low{0, 0}, size = window;
    if (layout_.panels_shown) {
        low.x =
            std::min(px(layout_.sidebar_width), std::max(px(narrowest_sidebar), std::round(window.x / 2)));
        size = {window.x - low.x, window.y - px(footer_height)};
        sidebar(state, layout_, {low.x, window.y}, outcome.actions);
        {
            const Pane pane("footer", {low.x, size.y}, {std::max(1.0f, size.x), px(footer_height)},
                            unscrolled);
            stage_strip(state, outcome.actions);
            ImGui::SetCursorPos({ImGui::GetStyle().WindowPadding.x, px(40)});
            status_line(state);
        }
        sidebar_edge(layout_, low.x, std::max(1.0f, window.y));
    }
    overlays(state, layout_, low, size, outcome.actions);

    const auto pixels = [&](float units) {
        return static_cast<int>(std::lround(units * ImGui::GetIO().DisplayFramebufferScale.x));
    };
    outcome.picture_area = {
        pixels(low.x), pixels(low.y), {std::max(1, pixels(size.x)), std::max(1, pixels(size.y))}};
    return outcome;
}

}  // namespace cleave::ui
