#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gui/instruments/instruments.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Values show inside pixels from this width, in pixels of the design.
constexpr float lettered_pixel = 60;

void draw_values(const InspectionResult& inspection, Rect place, Size picture, ImDrawList* canvas) {
    const UseFace mono(Face::Mono);
    const double across = static_cast<double>(place.size.width) / picture.width,
                 down = static_cast<double>(place.size.height) / picture.height;
    const Image& values = inspection.values;
    const float line = ImGui::GetTextLineHeight();
    const int lines = values.channels == 1 ? 1 : down / density() > 4.5 * line ? 4 : 3;
    for (int y = 0; y < inspection.area.size.height; ++y) {
        for (int x = 0; x < inspection.area.size.width; ++x) {
            const ImVec2 centre = in_units(place.x + (inspection.area.x + x + 0.5) * across,
                                           place.y + (inspection.area.y + y + 0.5) * down);
            for (int channel = 0; channel < lines; ++channel) {
                const std::string label = fmt::format("{:.4g}", inspection.true_value(x, y, channel));
                const ImVec2 at{
                    std::round(centre.x - text_width(label) / 2),
                    std::round(centre.y +
                               (static_cast<float>(channel) - static_cast<float>(lines) / 2) * line)};
                canvas->AddRectFilled({at.x - px(2), at.y}, {at.x + text_width(label) + px(2), at.y + line},
                                      IM_COL32(0, 0, 0, 215));
                canvas->AddText(at, values.channels == 1 ? colour::text : colour::channels.at(channel),
                                label.c_str());
            }
        }
    }
}

void wipe_handle(const State& state, ViewSettings& look, Rect place, Rect seen) {
    const ImVec2 low = in_units(seen.x, seen.y),
                 high = in_units(seen.x + seen.size.width, seen.y + seen.size.height);
    const float x =
        std::clamp(std::round(in_units(place.x + static_cast<double>(look.wipe) * place.size.width, 0).x),
                   low.x, high.x);
    ImGui::SetCursorScreenPos({x - px(8), low.y});
    ImGui::InvisibleButton("wipe", {px(16), high.y - low.y});
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive())
        look.wipe = std::clamp((ImGui::GetMousePos().x * density() - static_cast<float>(place.x)) /
                                   static_cast<float>(place.size.width),
                               0.0f, 1.0f);

    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled({x - px(1), low.y}, {x + px(1), high.y}, colour::reference);
    canvas->AddCircleFilled({x, (low.y + high.y) / 2}, px(7), colour::reference);
    const std::string other = look.against.empty() ? "snapshot" : look.against;
    tag(other, {x - text_width(other) - px(20), low.y + px(8)});
    tag(state.stage, {x + px(8), low.y + px(8)});
}

/// A chain that follows the pointer has the left and right buttons, so then only the middle one pans.
void steer(Layout& layout, ImVec2 pointer, bool hovered, bool is_played_with) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool pans = !is_played_with || ImGui::IsMouseDown(ImGuiMouseButton_Middle);
    if (pans && ImGui::IsItemActive() && !ImGui::IsItemActivated() && !layout.viewport.fits())
        layout.viewport.pan(io.MouseDelta.x * density(), io.MouseDelta.y * density());
    if (!hovered) return;
    layout.wheel += io.MouseWheel;
    const auto steps = static_cast<int>(layout.wheel);
    layout.wheel -= static_cast<float>(steps);
    if (steps != 0) layout.viewport.zoom_by(steps, pointer.x, pointer.y);
}

}  // namespace

Pointing picture_panel(const State& state, Layout& layout, ViewSettings& look, Rect area) {
    if (state.plan == nullptr) return {};
    Viewport& viewport = layout.viewport;
    viewport.aim_at(state.plan->size, area, state.fills);
    const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    const ImVec2 pointer{ImGui::GetMousePos().x * density(), ImGui::GetMousePos().y * density()};

    Pointing pointing;
    if (viewport.zoom() / density() >= px(lettered_pixel)) {
        pointing.wanted = viewport.pixels_in(area);
        if (look.comparison == ViewSettings::Comparison::None)
            draw_values(state.inspection, viewport.place(), state.plan->size, ImGui::GetWindowDrawList());
    }
    const auto seen = overlap(viewport.place(), area);
    if (look.comparison == ViewSettings::Comparison::Wipe && seen)
        wipe_handle(state, look, viewport.place(), *seen);
    if (look.comparison == ViewSettings::Comparison::Difference && seen)
        tag(fmt::format("{} × |{} – {}|", look.gain, state.stage,
                        look.against.empty() ? "snapshot" : look.against),
            {in_units(seen->x, 0).x + px(8), in_units(0, seen->y).y + px(8)});
    if (layout.colour_bar_shown) colour_bar(state);

    ImGui::SetCursorScreenPos(ImGui::GetWindowPos());
    ImGui::InvisibleButton("picture", ImGui::GetWindowSize(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    const bool is_played_with = state.plan->follows_pointer(), is_held = ImGui::IsItemActive();
    if (is_played_with && (is_held || ImGui::IsItemHovered()))
        pointing.pointer = within({pointer.x, pointer.y,
                                   !is_held                                     ? 0
                                   : ImGui::IsMouseDown(ImGuiMouseButton_Left)  ? 1
                                   : ImGui::IsMouseDown(ImGuiMouseButton_Right) ? 2
                                                                                : 0},
                                  viewport.place());
    steer(layout, pointer, hovered, is_played_with);
    const auto pixel =
        hovered ? viewport.pixels_in({static_cast<int>(pointer.x), static_cast<int>(pointer.y), {1, 1}})
                : std::nullopt;
    if (layout.panels_shown && layout.drawer.shown) {
        ImGui::PushClipRect(in_units(area.x, area.y),
                            in_units(area.x + area.size.width, area.y + area.size.height), false);
        draw_on_picture(state, layout, pixel);
        ImGui::PopClipRect();
    }
    // To read its values, a demo would have to be drawn twice.
    if (!state.paused && (is_played_with || state.chain.has_adaptive_quality())) return pointing;
    pointing.pixel = pixel;
    if (!pointing.wanted) pointing.wanted = pointing.pixel;
    return pointing;
}

}  // namespace cleave::ui
