#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <string>

#include "gui/panels/panels.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

void pixel_values(const InspectionResult& inspection, Rect pixel) {
    const ScopedFont mono(FontFace::Mono);
    text(fmt::format("{:>4},{:<5}", pixel.x, pixel.y), colour::dim);
    if (!overlap(pixel, inspection.area)) return;
    const Image& values = inspection.values;
    for (int channel = 0; channel < values.channels; ++channel) {
        const int x = pixel.x - inspection.area.x, y = pixel.y - inspection.area.y;
        const float value = values.at(x, y, channel);
        const bool has_integer = values.depth != 0 && value >= 0 && value <= 1;
        ImGui::SameLine(0, px(12));
        text(values.integers                 ? std::to_string(inspection.integer_at(x, y))
             : has_integer                   ? fmt::format("{:.{}f}", value, values.depth == 8 ? 4 : 6)
             : inspection.units.is_shifted() ? fmt::format("{:.15g}", inspection.true_value(x, y, channel))
                                             : fmt::format("{}", value),
             values.channels == 1 ? colour::text : colour::channels.at(channel));
        if (!has_integer) continue;
        ImGui::SameLine(0, px(4));
        text(fmt::format("({:{}})", std::lround(static_cast<double>(value) * ((1 << values.depth) - 1)),
                         values.depth == 8 ? 3 : 5),
             colour::dim);
    }
}

std::string picture_text(const PanelContent& content, const Viewport& viewport) {
    if (!content.activity.empty() || content.plan == nullptr) return content.activity;
    std::string words = fmt::format("{} × {}", content.plan->size.width, content.plan->size.height);
    if (!viewport.fits()) words += fmt::format(" at {:.0f}%", 100 * viewport.zoom());
    const int channel = content.view_settings.channel.value_or(4);
    if (const Format format = content.graph->back().format; is_data(format) && channel < channels_of(format))
        words = fmt::format("channel {}  ·  {}", "xyzw"[channel], words);
    if (!content.contrast) return words;
    const auto [low, high] = *content.contrast;
    return fmt::format("{} to {}  ·  {}", number_text(low, high - low), number_text(high, high - low), words);
}

}  // namespace

void status_line(const PanelContent& content, const LayoutState& layout, std::optional<Rect> pixel,
                 Actions& actions) {
    const std::string picture =
        shortened(picture_text(content, layout.viewport), ImGui::GetContentRegionAvail().x / 2);
    const float available = ImGui::GetContentRegionAvail().x - text_width(picture) - px(16);
    if (pixel) {
        pixel_values(content.inspection, *pixel);
        if (ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x > available) return;
    } else {
        device_menu(content, available / 2, actions);
        const float left = available - ImGui::GetItemRectSize().x - px(16);
        ImGui::SameLine(0, px(16));
        text(shortened(content.interop, left), colour::dim);
        tooltip(content.interop);
    }
    text_at_right(picture, 0, content.activity.empty() ? colour::dim : colour::text);
}

}  // namespace cleave::ui
