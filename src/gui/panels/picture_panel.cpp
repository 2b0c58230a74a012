#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "gui/code/code.hpp"
#include "gui/explore/explore.hpp"
#include "gui/instruments/instruments.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// A pixel shows its values as text once it is this wide, in design pixels.
constexpr float min_labelled_pixel_width = 60;

void draw_values(const InspectionResult& inspection, Rect place, Size picture, ImDrawList* canvas) {
    const ScopedFont mono(FontFace::Mono);
    const double across = static_cast<double>(place.size.width) / picture.width,
                 down = static_cast<double>(place.size.height) / picture.height;
    const Image& values = inspection.values;
    const float line = ImGui::GetTextLineHeight();
    const int lines = std::min(values.channels, down / density() > 4.5 * line ? 4 : 3);
    for (int y = 0; y < inspection.area.size.height; ++y) {
        for (int x = 0; x < inspection.area.size.width; ++x) {
            const ImVec2 centre = in_units(place.x + (inspection.area.x + x + 0.5) * across,
                                           place.y + (inspection.area.y + y + 0.5) * down);
            for (int channel = 0; channel < lines; ++channel) {
                const double value = inspection.true_value(x, y, channel);
                const std::string label =
                    values.integers ? std::to_string(inspection.integer_at(x, y))
                                    : fmt::format("{:.{}g}", value, value == std::round(value) ? 7 : 4);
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

void wipe_handle(const PanelContent& content, ViewSettings& view_settings, Rect place, Rect visible) {
    const ImVec2 low = in_units(visible.x, visible.y),
                 high = in_units(visible.x + visible.size.width, visible.y + visible.size.height);
    const float x = std::clamp(
        std::round(in_units(place.x + static_cast<double>(view_settings.wipe) * place.size.width, 0).x),
        low.x, high.x);
    ImGui::SetCursorScreenPos({x - px(8), low.y});
    ImGui::InvisibleButton("wipe", {px(16), high.y - low.y});
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive())
        view_settings.wipe = std::clamp((ImGui::GetMousePos().x * density() - static_cast<float>(place.x)) /
                                            static_cast<float>(place.size.width),
                                        0.0f, 1.0f);

    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled({x - px(1), low.y}, {x + px(1), high.y}, colour::reference);
    canvas->AddCircleFilled({x, (low.y + high.y) / 2}, px(7), colour::reference);
    const std::string other = view_settings.against.empty() ? "snapshot" : view_settings.against;
    tag(other, {x - text_width(other) - px(20), low.y + px(8)});
    tag(content.stage, {x + px(8), low.y + px(8)});
}

/// Applies the mouse to the viewport. A chain that follows the pointer uses the left and right buttons, so
/// then only the middle button pans.
void pan_and_zoom(LayoutState& layout, ImVec2 pointer, bool hovered, bool follows_pointer) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool pans = !follows_pointer || ImGui::IsMouseDown(ImGuiMouseButton_Middle);
    if (pans && ImGui::IsItemActive() && !ImGui::IsItemActivated() && !layout.viewport.fits())
        layout.viewport.pan(io.MouseDelta.x * density(), io.MouseDelta.y * density());
    if (!hovered) return;
    layout.wheel += io.MouseWheel;
    const auto steps = static_cast<int>(layout.wheel);
    layout.wheel -= static_cast<float>(steps);
    if (steps != 0) layout.viewport.zoom_by(steps, pointer.x, pointer.y);
}

}  // namespace

PictureHover picture_panel(const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                           Rect area) {
    if (content.plan == nullptr) return {};
    Viewport& viewport = layout.viewport;
    viewport.set_picture(content.plan->size, area, content.fills);
    const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    const ImVec2 pointer{ImGui::GetMousePos().x * density(), ImGui::GetMousePos().y * density()};

    PictureHover hover;
    if (viewport.zoom() / density() >= px(min_labelled_pixel_width)) {
        hover.wanted = viewport.pixels_in(area);
        if (view_settings.comparison == ViewSettings::Comparison::None)
            draw_values(content.inspection, viewport.place(), content.plan->size, ImGui::GetWindowDrawList());
    }
    const auto visible = overlap(viewport.place(), area);
    if (view_settings.comparison == ViewSettings::Comparison::Wipe && visible)
        wipe_handle(content, view_settings, viewport.place(), *visible);
    if (view_settings.comparison == ViewSettings::Comparison::Difference && visible)
        tag(fmt::format("{} × |{} – {}|", view_settings.gain, content.stage,
                        view_settings.against.empty() ? "snapshot" : view_settings.against),
            {in_units(visible->x, 0).x + px(8), in_units(0, visible->y).y + px(8)});
    if (layout.colour_bar_shown) colour_bar(content);

    ImGui::SetCursorScreenPos(ImGui::GetWindowPos());
    ImGui::InvisibleButton("picture", ImGui::GetWindowSize(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    const bool follows_pointer = content.plan->follows_pointer(), is_held = ImGui::IsItemActive();
    if (follows_pointer && (is_held || ImGui::IsItemHovered()))
        hover.pointer = within({pointer.x, pointer.y,
                                !is_held                                     ? 0
                                : ImGui::IsMouseDown(ImGuiMouseButton_Left)  ? 1
                                : ImGui::IsMouseDown(ImGuiMouseButton_Right) ? 2
                                                                             : 0},
                               viewport.place());
    const auto pixel =
        hovered ? viewport.pixels_in({static_cast<int>(pointer.x), static_cast<int>(pointer.y), {1, 1}})
                : std::nullopt;
    ImGui::PushClipRect(in_units(area.x, area.y),
                        in_units(area.x + area.size.width, area.y + area.size.height), false);
    if (layout.panels_shown && layout.drawer.shown) draw_on_picture(content, layout, pixel);
    if (layout.panels_shown && layout.code.shown) code_on_picture(content, layout, pixel);
    const bool is_exploring =
        layout.panels_shown && layout.explore.shown && explore_on_picture(content, layout, pixel);
    ImGui::PopClipRect();
    if (is_exploring && hover.pointer) hover.pointer->button = 0;
    pan_and_zoom(layout, pointer, hovered, follows_pointer || is_exploring);
    // Reading pixel values would compute each frame twice, so a running demo shows none.
    if (!content.paused && (follows_pointer || content.chain.has_adaptive_quality())) return hover;
    hover.pixel = pixel;
    if (!hover.wanted) hover.wanted = hover.pixel;
    return hover;
}

}  // namespace cleave::ui
