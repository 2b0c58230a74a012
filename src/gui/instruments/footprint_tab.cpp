#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float least_card_width = 132;

ImU32 colour_of(const PanelContent& content, const Footprint& footprint) {
    return kernel_colour(content, {footprint.stage});
}

std::string count_of(const Footprint& footprint) {
    const auto* qualifier = footprint.method == Footprint::Method::Bounded ? "at most " : "";
    return fmt::format("{}{} pixel{}", qualifier, footprint.count, footprint.count == 1 ? "" : "s");
}

std::string help_for(const Footprint& footprint) {
    constexpr std::array methods{
        "Found by recording each read.",
        "Found by changing pixels to see which matter, so reads that had no effect are missed.",
        "The reads could not be followed, so this is all that they may be."};
    const Rect bounds = footprint.bounds;
    return fmt::format("{}×{} from ({}, {}), in a picture of {}×{}.\n{}", bounds.size.width,
                       bounds.size.height, bounds.x, bounds.y, footprint.picture.width,
                       footprint.picture.height, methods.at(static_cast<std::size_t>(footprint.method)));
}

/// Draws a footprint's pixels. The unused ones are dimmed, and the used ones are outlined.
void draw_pixels(const Footprint& footprint, ImVec2 corner, float cell, ImU32 outline) {
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const auto [width, height] = footprint.window.size;
    const auto is_used = [&, width = width, height = height](int x, int y) {
        return x >= 0 && y >= 0 && x < width && y < height && footprint.used[y * width + x];
    };
    const auto at = [&](int x, int y) {
        return ImVec2{corner.x + static_cast<float>(x) * cell, corner.y + static_cast<float>(y) * cell};
    };
    const float gap = cell >= px(6) ? 1 : 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Image& c = footprint.colours;
            canvas->AddRectFilled(at(x, y), {at(x + 1, y + 1).x - gap, at(x + 1, y + 1).y - gap},
                                  ImGui::ColorConvertFloat4ToU32({c.at(x, y, 0), c.at(x, y, 1), c.at(x, y, 2),
                                                                  is_used(x, y) ? 1 : 0.22f}));
        }
    }
    for (int y = 0; y <= height; ++y) {
        for (int x = 0; x <= width; ++x) {
            const ImVec2 low{at(x, y).x - px(1), at(x, y).y - px(1)};
            if (is_used(x, y) != is_used(x - 1, y))
                canvas->AddRectFilled(low, {low.x + px(2), low.y + cell + px(2)}, outline);
            if (is_used(x, y) != is_used(x, y - 1))
                canvas->AddRectFilled(low, {low.x + cell + px(2), low.y + px(2)}, outline);
        }
    }
}

void card(const PanelContent& content, const Footprint& footprint, float side) {
    const Size window = footprint.window.size;
    const float cell = std::clamp(
        std::floor(side / static_cast<float>(std::max(window.width, window.height))), 1.0f, px(18));
    ImGui::BeginGroup();
    swatch(colour_of(content, footprint));
    bold(shortened(footprint.stage, px(least_card_width - 20)));
    text(count_of(footprint), colour::dim);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({std::max(side, px(least_card_width)), side});
    if (ImGui::IsItemVisible())
        draw_pixels(footprint, {corner.x + px(1), corner.y + px(1)}, cell, colour_of(content, footprint));
    ImGui::EndGroup();
    tooltip(help_for(footprint));
}

}  // namespace

void footprint_tab(const PanelContent& content, const DrawerState& drawer) {
    const auto& footprints = content.instrument_results.footprints;
    if (show_instrument_error(content, Instrument::Footprint)) return;
    if (!drawer.pixel || footprints.empty())
        return wrapped_text(
            content.instrument_results.busy
                ? "Following the reads…"
                : "Point at a pixel, to see which pixels of each earlier stage it was made from.",
            colour::dim);
    const Rect pixel = footprints.back().bounds;
    text(fmt::format("Pixel ({}, {})", pixel.x, pixel.y));
    ImGui::SameLine();
    wrapped_text(fmt::format("{}{}", drawer.is_pinned ? "Click to let it go." : "Click to hold it.",
                             content.plan->is_animated() && !content.paused
                                 ? " This is an earlier frame: pause to catch up."
                                 : ""),
                 colour::dim);
    const float side = std::max(
        px(84), ImGui::GetContentRegionAvail().y - 2 * ImGui::GetTextLineHeightWithSpacing() - px(4));
    for (const Footprint& footprint : footprints) {
        if (&footprint != footprints.data()) same_line_if_fits(std::max(side, px(least_card_width)), px(16));
        card(content, footprint, side);
    }
}

void draw_footprints(const PanelContent& content, const LayoutState& layout) {
    if (!layout.drawer.pixel) return;
    for (const Footprint& footprint : content.instrument_results.footprints) {
        const Projection at{layout.viewport.place(), footprint.picture};
        const Rect bounds = footprint.bounds;
        const ImVec2 low = at(bounds.x, bounds.y),
                     high = at(bounds.x + bounds.size.width, bounds.y + bounds.size.height);
        for (const auto& [colour, width] :
             {std::pair{IM_COL32(0, 0, 0, 200), 4.0f}, {colour_of(content, footprint), 2.0f}})
            ImGui::GetWindowDrawList()->AddRect({low.x - px(2), low.y - px(2)},
                                                {high.x + px(2), high.y + px(2)}, colour, 0, 0, px(width));
    }
}

}  // namespace cleave::ui
