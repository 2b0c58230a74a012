#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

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
        const UseFace mono(Face::Mono);
        text_at_right(fmt::format("{:.0f}%", 100 * viewport.zoom()), 0);
    }
    const float width = half_width();
    if (chip("Fit", viewport.fits(), width)) viewport.fit();
    tooltip(hint(Command::Fit));
    ImGui::SameLine(0, px(4));
    if (chip("1:1", !viewport.fits() && viewport.zoom() == 1, width)) viewport.actual_size();
    tooltip(hint(Command::ActualSize));
}

void contrast_section(const State& state, ViewSettings& look) {
    const UseId id("contrast");
    section("Contrast");
    tooltip("The values that show as black and white. It changes the view alone, never what is saved.");
    Range range =
        look.contrast == ViewSettings::Contrast::Manual ? look.manual : state.contrast.value_or(Range{0, 1});
    if (const auto picked = switcher({"usual", "auto", "manual"}, static_cast<std::size_t>(look.contrast)))
        look.contrast = static_cast<ViewSettings::Contrast>(*picked);
    const float width = half_width();
    const double span = range.high == range.low ? 1 : std::abs(range.high - range.low);
    for (double* end : {&range.low, &range.high}) {
        const UseId end_id(end == &range.low ? "low" : "high");
        if (end == &range.high) ImGui::SameLine(0, px(4));
        ImGui::SetNextItemWidth(width);
        const auto value = drag(*end, span, {-FLT_MAX, FLT_MAX}, false);
        *end = value.value_or(*end);
        if (value) look.contrast = ViewSettings::Contrast::Manual;
    }
    if (look.contrast == ViewSettings::Contrast::Manual) look.manual = range;
}

/// Where channels overlap, their colours add up, as light does.
void draw_counts(const Histogram& histogram, ImVec2 low, ImVec2 size) {
    std::uint64_t most = 1;
    for (const auto& counts : histogram.counts) most = std::max(most, std::ranges::max(counts));
    const std::size_t bins = histogram.counts[0].size();
    const auto x_of = [&](std::size_t bin) {
        return low.x + std::round(size.x * static_cast<float>(bin) / static_cast<float>(bins));
    };
    for (std::size_t bin = 0; bin < bins; ++bin) {
        std::array<std::pair<std::uint64_t, int>, 3> bars;
        for (int c = 0; c < 3; ++c) bars.at(c) = {histogram.counts[c % histogram.counts.size()][bin], c};
        std::ranges::sort(bars, std::greater{});
        ImU32 colour = IM_COL32(70, 70, 70, 255);
        for (const auto& [count, channel] : bars) {
            colour += 130U << 8 * channel;
            const auto height =
                static_cast<float>(std::sqrt(static_cast<double>(count) / static_cast<double>(most))) *
                size.y;
            if (count > 0)
                ImGui::GetWindowDrawList()->AddRectFilled({x_of(bin), low.y + size.y - std::ceil(height)},
                                                          {x_of(bin + 1), low.y + size.y}, colour);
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
        const UseFace mono(Face::Mono);
        text_at_right(histogram ? value : "–", 0);
    };
    const double span = known.range.high - known.range.low;
    row("min", number_text(known.range.low, span));
    row("mean", number_text(known.mean, span));
    row("max", number_text(known.range.high, span));
    row("left out", std::to_string(known.left_out));
}

void comparison_section(const State& state, ViewSettings& look, Actions& actions) {
    const UseId id("compare");
    section("Compare");
    tooltip("Hold Shift over the picture to see the other one whole");
    if (const auto picked =
            switcher({"off", "wipe", "difference"}, static_cast<std::size_t>(look.comparison)))
        look.comparison = static_cast<ViewSettings::Comparison>(*picked);

    Strings others = state.stages;
    if (look.snapshot) others.emplace_back("the snapshot");
    row_label("with", "The input, a stage, or a pinned snapshot");
    if (const auto picked = drop_down(
            others,
            find_name(state.stages, look.against).value_or(look.against.empty() ? state.stages.size() : 0)))
        look.against = *picked < state.stages.size() ? others[*picked] : "";
    row_label("gain", "How much the difference is amplified");
    if (const auto gain = slider(look.gain, {1, 1000}, true)) look.gain = static_cast<float>(*gain);
    if (chip("Pin a snapshot", false, ImGui::GetContentRegionAvail().x))
        actions.emplace_back(SimpleAction::TakeSnapshot);
    tooltip(hint(Command::Snapshot));
}

void marks_section(const State& state, Layout& layout, ViewSettings& look) {
    section("On the picture");
    const float width = half_width();
    if (chip("Marks", look.marks, width)) look.marks = !look.marks;
    tooltip(hint(Command::Marks));
    ImGui::SameLine(0, px(4));
    if (chip("Colour bar", layout.colour_bar_shown, width))
        layout.colour_bar_shown = !layout.colour_bar_shown;
    tooltip(hint(Command::ColourBar));
    // As in kernels/engine/view.cl.
    constexpr std::array<std::pair<std::string_view, ImU32>, 4> legend{{{"NaN", 0xffff00ff},
                                                                        {"infinite", 0xff00ffff},
                                                                        {"below black", 0xffff6000},
                                                                        {"above white", 0xff0000ff}}};
    for (std::size_t i = 0; i < legend.size() && look.marks; ++i) {
        if (i % 2 == 1) ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + width + px(4));
        swatch(legend.at(i).second);
        text(legend.at(i).first, colour::dim);
    }
    if (layout.colour_bar_shown && !has_colour_bar(state))
        wrapped_text("No colour map made this picture.", colour::dim);
}

}  // namespace

void inspector_panel(const State& state, Layout& layout, ViewSettings& look, Actions& actions) {
    zoom_section(layout.viewport);
    contrast_section(state, look);
    histogram_section(state.inspection.histogram);
    comparison_section(state, look, actions);
    marks_section(state, layout, look);
}

}  // namespace cleave::ui
