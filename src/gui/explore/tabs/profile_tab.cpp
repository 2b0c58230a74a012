#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gui/explore/drawer_widgets.hpp"
#include "gui/explore/tabs/tabs.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

ImU32 profile_colour(const LineProfile& profile, std::size_t channel) {
    return profile.channels.size() == 1 ? colour::text : colour::channels.at(channel);
}

void line_end_row(std::string_view label, PicturePoint& point, Size picture) {
    const ScopedId id(label);
    row_label(label, "This end's x and y, in pixels from the top left. Drag, or Ctrl+click to type.");
    const float width = std::floor((ImGui::GetContentRegionAvail().x - px(4)) / 2);
    PixelPosition pixel = point.pixel_in(picture);
    for (int* place : {&pixel.x, &pixel.y}) {
        const bool is_x = place == &pixel.x;
        const ScopedId axis(is_x ? "x" : "y");
        const double last = (is_x ? picture.width : picture.height) - 1;
        if (!is_x) ImGui::SameLine(0, px(4));
        ImGui::SetNextItemWidth(width);
        if (const auto typed = drag(*place, 300, {0, last}, true)) {
            *place = static_cast<int>(*typed);
            point = PicturePoint::centre_of(pixel, picture);
        }
    }
}

void readout_rows(const LineProfile& profile, ProfileState& state) {
    const std::size_t last = profile.pixels.size() - 1;
    row_label("Read at", "The number of pixels along the line. Pointing at the chart sets it too.");
    const float copy = px(76);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - copy - px(4));
    if (const auto along = drag(static_cast<double>(std::min(state.cursor, last)), 300,
                                {0, static_cast<double>(last)}, true))
        state.cursor = static_cast<std::size_t>(*along);
    ImGui::SameLine(0, px(4));
    if (chip("Copy all", false, copy)) ImGui::SetClipboardText(profile.csv().c_str());
    tooltip("Copy the position and the values of every pixel, as CSV");

    const std::size_t index = std::min(state.cursor, last);
    const auto row = [](const std::string& label, const std::string& value, ImU32 colour) {
        text(label, colour::dim);
        ImGui::SameLine(px(76));
        const ScopedFont mono(FontFace::Mono);
        text(shortened(value, ImGui::GetContentRegionAvail().x), colour);
        tooltip(value);
    };
    row("Pixel", fmt::format("{}, {}", profile.pixels[index].x, profile.pixels[index].y), colour::text);
    for (std::size_t channel = 0; channel < profile.channels.size(); ++channel)
        row(profile.channel_name(channel), profile.value_text(channel, index),
            profile_colour(profile, channel));
    if (profile.stride > 1)
        wrapped_text(fmt::format("The line is long, so one pixel in {} is read.", profile.stride),
                     colour::dim);
}

/// An opaque picture's alpha is left out, because it would only flatten the other curves.
std::size_t charted_channels(const LineProfile& profile) {
    const bool is_opaque = profile.is_colour && std::ranges::all_of(profile.channels[3], [](double alpha) {
                               return std::abs(alpha - 1) < 1e-5;
                           });
    return is_opaque ? 3 : profile.channels.size();
}

Range charted_range(const LineProfile& profile, std::size_t channels) {
    Range range = Range::none();
    for (std::size_t channel = 0; channel < channels; ++channel)
        for (const double value : profile.channels[channel])
            if (std::isfinite(value)) range.include({value, value});
    range = or_zero(range);
    const double margin = range.low < range.high ? 0 : std::max(0.5, std::abs(range.low) / 100);
    return {range.low - margin, range.high + margin};
}

/// A ChartArea converts a pixel's index and its value to a position in the chart.
struct ChartArea {
    ImVec2 low, high;
    Range range;
    std::size_t count;

    float x_of(std::size_t index) const {
        return std::lerp(low.x, high.x,
                         count > 1 ? static_cast<float>(index) / static_cast<float>(count - 1) : 0.5f);
    }
    float y_of(double value) const {
        return std::lerp(high.y, low.y, static_cast<float>((value - range.low) / (range.high - range.low)));
    }
};

/// Draws a curve, with a gap wherever a value is not finite. Values that share a column of the screen are
/// drawn as one stroke from the least to the greatest, so that no spike is lost.
void draw_curve(const std::vector<double>& values, const ChartArea& area, ImU32 colour) {
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    std::optional<ImVec2> before;
    for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
        const float x = std::floor(area.x_of(first));
        Range column = Range::none();
        for (end = first; end < values.size() && std::floor(area.x_of(end)) == x; ++end)
            if (std::isfinite(values[end])) column.include({values[end], values[end]});
        if (!column.is_empty())
            canvas->AddRectFilled({x, area.y_of(column.high)}, {x + px(1), area.y_of(column.low) + px(1)},
                                  colour);
        if (before && std::isfinite(values[first]))
            canvas->AddLine(*before, {x, area.y_of(values[first])}, colour, px(1));
        before = std::isfinite(values[end - 1]) ? std::optional(ImVec2{x, area.y_of(values[end - 1])})
                                                : std::nullopt;
    }
}

void profile_chart(const LineProfile& profile, ProfileState& state) {
    const ScopedFont mono(FontFace::Mono);
    const std::size_t channels = charted_channels(profile), last = profile.pixels.size() - 1;
    const Range range = charted_range(profile, channels);
    const auto label_of = [&](double share) {
        return number_text(std::lerp(range.low, range.high, share), range.high - range.low);
    };
    const float line = ImGui::GetTextLineHeight(),
                labels = std::max({text_width(label_of(0)), text_width(label_of(0.5)),
                                   text_width(label_of(1)), px(48)}) +
                         px(8);
    const ImVec2 corner = ImGui::GetCursorScreenPos(), space = ImGui::GetContentRegionAvail();
    const ImVec2 low{corner.x + labels, corner.y},
        high{std::max(low.x + px(16), corner.x + space.x),
             std::max(low.y + px(24), corner.y + space.y - line - px(2))};
    const ChartArea area{
        {low.x + px(4), low.y + line / 2}, {high.x - px(4), high.y - line / 2}, range, last + 1};

    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(low, high, colour::well, px(4));
    for (const double share : {0.0, 0.5, 1.0}) {
        const float y = std::round(std::lerp(area.high.y, area.low.y, static_cast<float>(share)));
        canvas->AddLine({low.x, y}, {high.x, y}, colour::field);
        draw_text({low.x - px(6) - text_width(label_of(share)), y - line / 2}, label_of(share), colour::dim);
    }
    const auto place_of = [&](std::size_t index) {
        return fmt::format("{}, {}", profile.pixels[index].x, profile.pixels[index].y);
    };
    draw_text({low.x, high.y + px(2)}, place_of(0), colour::dim);
    draw_text({high.x - text_width(place_of(last)), high.y + px(2)}, place_of(last), colour::dim);
    for (std::size_t channel = 0; channel < channels; ++channel)
        draw_curve(profile.channels[channel], area, profile_colour(profile, channel));

    // A pointer that only rests on the chart must not override the keyboard.
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(low, high) &&
        (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
        const float share = std::clamp((io.MousePos.x - area.low.x) / (area.high.x - area.low.x), 0.0f, 1.0f);
        state.cursor = static_cast<std::size_t>(std::lround(share * static_cast<float>(last)));
    }
    const std::size_t index = std::min(state.cursor, last);
    const float x = std::floor(area.x_of(index));
    canvas->AddLine({x, low.y}, {x, high.y}, colour::host);
    for (std::size_t channel = 0; channel < channels; ++channel)
        if (const double value = profile.channels[channel][index]; std::isfinite(value))
            canvas->AddCircleFilled({x + 0.5f, area.y_of(value) + 0.5f}, px(3),
                                    profile_colour(profile, channel));
}

}  // namespace

void profile_tab(const PanelContent& content, ExploreState& drawer) {
    ProfileState& state = drawer.profile;
    const ExploreResults& results = content.explore_results;
    const auto settings = [&] {
        line_end_row("From", state.line.from, content.plan->size);
        line_end_row("To", state.line.to, content.plan->size);
        if (results.profile) readout_rows(*results.profile, state);
    };
    settings_and_pictures(drawer.shows_settings, settings, [&] {
        if (results.profile) return profile_chart(*results.profile, state);
        if (results.profile_error.empty()) return text("Reading the values…", colour::dim);
        wrapped_text(results.profile_error, colour::warning);
    });
}

}  // namespace cleave::ui
