#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

void section(std::string_view title) {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
    bold(title);
}

float half_width() {
    return std::floor((ImGui::GetContentRegionAvail().x - px(4)) / 2);
}

void zoom_section(Viewport& viewport) {
    bold("Zoom");
    tooltip("The wheel zooms, and a drag pans");
    {
        const ScopedFont mono(FontFace::Mono);
        text_at_right(fmt::format("{:.0f}%", 100 * viewport.zoom()), 0);
    }
    const float width = half_width();
    if (chip("Fit", viewport.fits(), width)) viewport.fit();
    tooltip(hint(KeyCommand::Fit));
    ImGui::SameLine(0, px(4));
    if (chip("1:1", !viewport.fits() && viewport.zoom() == 1, width)) viewport.actual_size();
    tooltip(hint(KeyCommand::ActualSize));
}

void channel_section(const PanelContent& content, ViewSettings& view_settings) {
    if (content.graph == nullptr || !is_data(content.graph->back().format)) return;
    const ScopedId id("channel");
    section("Channel");
    tooltip(hint(KeyCommand::Channel));
    const int channels = channels_of(content.graph->back().format);
    Strings labels{channels == 2 ? "vectors" : "colour", "x", "y", "z", "w"};
    labels.resize(1 + channels);
    const int shown = view_settings.channel.value_or(channels);
    if (const auto picked = switcher(labels, (std::min(shown, channels) + 1) % labels.size()))
        view_settings.channel = *picked > 0 ? std::optional(static_cast<int>(*picked) - 1) : std::nullopt;
}

void contrast_section(const PanelContent& content, ViewSettings& view_settings) {
    const ScopedId id("contrast");
    section("Contrast");
    tooltip("The values that show as black and white. It changes the view alone, never what is saved.");
    Range range = view_settings.contrast == ViewSettings::Contrast::Manual
                      ? view_settings.manual
                      : content.contrast.value_or(Range{0, 1});
    if (const auto picked =
            switcher({"usual", "auto", "manual"}, static_cast<std::size_t>(view_settings.contrast)))
        view_settings.contrast = static_cast<ViewSettings::Contrast>(*picked);
    const float width = half_width();
    const double span = range.high == range.low ? 1 : std::abs(range.high - range.low);
    for (double* end : {&range.low, &range.high}) {
        const ScopedId end_id(end == &range.low ? "low" : "high");
        if (end == &range.high) ImGui::SameLine(0, px(4));
        ImGui::SetNextItemWidth(width);
        const auto value = drag(*end, span, {-FLT_MAX, FLT_MAX}, false);
        *end = value.value_or(*end);
        if (value) view_settings.contrast = ViewSettings::Contrast::Manual;
    }
    if (view_settings.contrast == ViewSettings::Contrast::Manual) view_settings.manual = range;
}

/// Draws the histogram's bars. Where channels overlap, their colours add up. A fourth is grey.
void draw_counts(const Histogram& histogram, ImVec2 low, ImVec2 size) {
    std::uint64_t most = 1;
    for (const auto& counts : histogram.counts) most = std::max(most, std::ranges::max(counts));
    const std::size_t bins = histogram.counts[0].size();
    const auto x_of = [&](std::size_t bin) {
        return low.x + std::round(size.x * static_cast<float>(bin) / static_cast<float>(bins));
    };
    const auto draw_bar = [&](std::size_t bin, std::uint64_t count, ImU32 colour) {
        const auto height =
            static_cast<float>(std::sqrt(static_cast<double>(count) / static_cast<double>(most))) * size.y;
        if (count > 0)
            ImGui::GetWindowDrawList()->AddRectFilled({x_of(bin), low.y + size.y - std::ceil(height)},
                                                      {x_of(bin + 1), low.y + size.y}, colour);
    };
    for (std::size_t bin = 0; bin < bins; ++bin) {
        std::array<std::pair<std::uint64_t, int>, 3> bars;
        for (int c = 0; c < 3; ++c) {
            const std::size_t channel = histogram.counts.size() == 1 ? 0 : c;
            bars.at(c) = {channel < histogram.counts.size() ? histogram.counts[channel][bin] : 0, c};
        }
        std::ranges::sort(bars, std::greater{});
        ImU32 colour = IM_COL32(70, 70, 70, 255);
        if (histogram.counts.size() == 4) draw_bar(bin, histogram.counts[3][bin], colour);
        for (const auto& [count, channel] : bars) {
            colour += 130U << 8 * channel;
            draw_bar(bin, count, colour);
        }
    }
}

void histogram_section(const std::optional<Histogram>& histogram) {
    section("Histogram");
    const ImVec2 low = ImGui::GetCursorScreenPos(), size{ImGui::GetContentRegionAvail().x, px(88)};
    ImGui::Dummy(size);
    tooltip("From the least value to the greatest. Heights are square roots of the counts.");
    ImGui::GetWindowDrawList()->AddRectFilled(low, {low.x + size.x, low.y + size.y}, colour::field);
    if (histogram) draw_counts(*histogram, low, size);

    const Histogram known = histogram.value_or(Histogram{});
    const auto row = [&](std::string_view name, const std::string& value) {
        text(name, colour::dim);
        const ScopedFont mono(FontFace::Mono);
        text_at_right(histogram ? value : "–", 0);
    };
    const double span = known.range.high - known.range.low;
    row("min", number_text(known.range.low, span));
    row("mean", number_text(known.mean, span));
    row("max", number_text(known.range.high, span));
    row("left out", std::to_string(known.excluded));
}

void comparison_section(const PanelContent& content, ViewSettings& view_settings, Actions& actions) {
    const ScopedId id("compare");
    section("Compare");
    tooltip("Hold Shift over the picture to see the other one whole");
    if (const auto picked =
            switcher({"off", "wipe", "difference"}, static_cast<std::size_t>(view_settings.comparison)))
        view_settings.comparison = static_cast<ViewSettings::Comparison>(*picked);

    Strings others = content.stages;
    if (view_settings.snapshot) others.emplace_back("the snapshot");
    row_label("with", "The input, a stage, or a pinned snapshot");
    if (const auto picked =
            drop_down(others, find_name(content.stages, view_settings.against)
                                  .value_or(view_settings.against.empty() ? content.stages.size() : 0)))
        view_settings.against = *picked < content.stages.size() ? others[*picked] : "";
    row_label("gain", "How much the difference is amplified");
    if (const auto gain = slider(view_settings.gain, {1, 1000}, true))
        view_settings.gain = static_cast<float>(*gain);
    if (chip("Pin a snapshot", false, ImGui::GetContentRegionAvail().x))
        actions.emplace_back(SimpleAction::TakeSnapshot);
    tooltip(hint(KeyCommand::Snapshot));
}

void marks_section(const PanelContent& content, LayoutState& layout, ViewSettings& view_settings) {
    section("On the picture");
    const float width = half_width();
    if (chip("Marks", view_settings.marks, width)) view_settings.marks = !view_settings.marks;
    tooltip(hint(KeyCommand::Marks));
    ImGui::SameLine(0, px(4));
    if (chip("Colour bar", layout.colour_bar_shown, width))
        layout.colour_bar_shown = !layout.colour_bar_shown;
    tooltip(hint(KeyCommand::ColourBar));
    // These colours must match those in kernels/engine/view.cl.
    constexpr std::array<std::pair<std::string_view, ImU32>, 4> legend{{{"NaN", 0xffff00ff},
                                                                        {"infinite", 0xff00ffff},
                                                                        {"below black", 0xffff6000},
                                                                        {"above white", 0xff0000ff}}};
    for (std::size_t i = 0; i < legend.size() && view_settings.marks; ++i) {
        if (i % 2 == 1) ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + width + px(4));
        swatch(legend.at(i).second);
        text(legend.at(i).first, colour::dim);
    }
    if (layout.colour_bar_shown && !has_colour_bar(content))
        wrapped_text("No colour map made this picture.", colour::dim);
}

}  // namespace

void inspector_panel(const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                     Actions& actions) {
    zoom_section(layout.viewport);
    channel_section(content, view_settings);
    contrast_section(content, view_settings);
    histogram_section(content.inspection.histogram);
    comparison_section(content, view_settings, actions);
    marks_section(content, layout, view_settings);
}

}  // namespace cleave::ui
