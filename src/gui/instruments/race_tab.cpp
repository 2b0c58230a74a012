#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

using Entry = RaceResults::Entry;

constexpr float time_width = 68, placing_width = 60, agreement_width = 76, picture_width = 176;

std::string ratio_to_shown(const Entry& entry, const RaceResults& race_results, const std::string& variant) {
    const auto shown = std::ranges::find(race_results.entries, variant, &Entry::variant);
    if (shown == race_results.entries.end() || &*shown == &entry) return "";
    return fmt::format("\nIts time over that of {}: {}", variant,
                       format_figure(entry.median / shown->median));
}

std::string help_for(const Entry& entry, bool is_first) {
    return fmt::format(
        "{}, {}\nThe middle half of {} rounds: {} to {}\nAll of them: {} to {}\nIts picture: {}",
        entry.variant,
        entry.is_on_host ? "in C++ on the host"
                         : fmt::format("in {} launch{}", entry.launches, entry.launches == 1 ? "" : "es"),
        entry.rounds.size(), format_duration(entry.low), format_duration(entry.high),
        format_duration(entry.least), format_duration(entry.most),
        is_first ? "the one that the others are compared with" : in_words(entry.difference));
}

/// Draws a bar up to the median time, with a whisker that covers the middle half of the rounds.
void draw_bar(const Entry& entry, ImVec2 low, ImVec2 size, double longest_ms) {
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const auto at = [&](double ms) {
        return low.x + std::max(1.0f, std::round(size.x * static_cast<float>(ms / longest_ms)));
    };
    const float middle = low.y + std::round(size.y / 2);
    canvas->AddRectFilled({low.x, low.y + px(2)}, {at(entry.median), low.y + size.y - px(2)},
                          entry.verdict == RaceOutcome::Wrong    ? colour::faint
                          : entry.verdict != RaceOutcome::Slower ? colour::good
                          : entry.is_on_host                     ? colour::host
                                                                 : colour::accent,
                          px(2));
    canvas->AddRectFilled({at(entry.low), middle}, {at(entry.high), middle + px(1)}, colour::text);
    for (const double ms : {entry.low, entry.high})
        canvas->AddRectFilled({at(ms), middle - px(3)}, {at(ms) + px(1), middle + px(4)}, colour::text);
}

void bars(const PanelContent& content, const RaceResults& race_results, float width, Actions& actions) {
    const double longest_ms = std::ranges::max(race_results.entries, {}, &Entry::high).high;
    float names = 0;
    for (const Entry& entry : race_results.entries)
        names = std::clamp(text_width(entry.variant) + px(12), names, width / 3);
    for (const Entry& entry : race_results.entries) {
        const ScopedId id(entry.variant);
        const bool is_first = &entry == race_results.entries.data(), agrees = entry.difference.agrees();
        const ImVec2 low = ImGui::GetCursorScreenPos();
        if (ImGui::Selectable("##runner", entry.variant == content.variant, 0, {width, 0}))
            actions.emplace_back(ChooseVariant{entry.variant});
        tooltip(help_for(entry, is_first) + ratio_to_shown(entry, race_results, content.variant));
        const float figures = low.x + width - px(time_width + placing_width + agreement_width);
        draw_text(low, shortened(entry.variant, names - px(4)));
        draw_bar(entry, {low.x + names, low.y},
                 {std::max(1.0f, figures - low.x - names - px(4)), ImGui::GetTextLineHeight()}, longest_ms);
        const std::string time = format_duration(entry.median);
        draw_text({figures + px(time_width - 8) - text_width(time), low.y}, time);
        draw_text({figures + px(time_width), low.y}, race_results.rank_text(entry),
                  entry.verdict == RaceOutcome::Slower ? colour::dim : colour::text);
        draw_text({figures + px(time_width + placing_width), low.y},
                  is_first ? "reference"
                  : agrees ? "agrees"
                           : "differs",
                  agrees ? colour::dim : colour::error);
    }
}

/// Draws a picture that is black where two variants are identical, blue where they agree, and red where they
/// do not.
void difference_picture(const Entry& entry, const Entry& first) {
    const Image& shares = entry.differences;
    ImGui::BeginGroup();
    text(shortened(fmt::format("{} – {}", entry.variant, first.variant), px(picture_width)), colour::dim);
    if (shares.values.empty()) {
        text("They differ in size.", colour::error);
        return ImGui::EndGroup();
    }
    const auto across = static_cast<float>(shares.size.width), down = static_cast<float>(shares.size.height);
    const float cell = std::min(px(picture_width) / across, px(100) / down);
    const ImVec2 low = ImGui::GetCursorScreenPos(),
                 size{std::max(px(8), cell * across), std::max(px(8), cell * down)};
    ImGui::Dummy(size);
    tooltip(
        "Black where the two pictures are the same, blue where they agree within 2/255, and red where they "
        "do not");
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const auto at = [&](int x, int y) {
        return ImVec2{low.x + size.x * static_cast<float>(x) / across,
                      low.y + size.y * static_cast<float>(y) / down};
    };
    canvas->AddRectFilled(low, ImGui::GetItemRectMax(), IM_COL32_BLACK);
    for (int y = 0; y < shares.size.height; ++y)
        for (int x = 0; x < shares.size.width; ++x)
            if (const Difference here{shares.at(x, y)}; here.share > 0)
                canvas->AddRectFilled(at(x, y), at(x + 1, y + 1),
                                      here.agrees() ? colour::accent : colour::error);
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + px(picture_width));
    text(in_words(entry.difference), entry.difference.agrees() ? colour::dim : colour::error);
    ImGui::PopTextWrapPos();
    ImGui::EndGroup();
}

/// Returns the entry to compare with the first one. This is the variant on screen or, if that is the first,
/// the variant that differs most from it.
const Entry& entry_to_compare(const PanelContent& content, const RaceResults& race_results) {
    const std::span others =
        std::span(race_results.entries).last(std::max<std::size_t>(1, race_results.entries.size() - 1));
    const auto shown = std::ranges::find(others, content.variant, &Entry::variant);
    return shown != others.end() ? *shown : *std::ranges::max_element(others, {}, [](const Entry& each) {
        return each.difference.share;
    });
}

void button_row(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const InstrumentResults& instrument_results = content.instrument_results;
    const bool is_racing = instrument_results.busy == Instrument::Race;
    if (chip(is_racing                         ? "Racing…"
             : instrument_results.race_results ? "Race again"
                                               : "Race",
             !instrument_results.race_results || instrument_results.is_race_outdated, px(96)) &&
        !is_racing)
        actions.emplace_back(Measure{Instrument::Race});
    ImGui::SameLine(0, px(4));
    if (instrument_results.race_results && chip("Save CSV", false))
        layout.measurements_form = {Instrument::Race, content.chain.name + "-race.csv"};
    if (instrument_results.race_results)
        same_line_if_fits(std::max(px(260), text_width(instrument_results.race_results->outcome())), px(8));
    ImGui::AlignTextToFramePadding();
    if (!instrument_results.race_results)
        return wrapped_text(is_racing ? "Esc cancels." : "Times each variant in turn, on your device.",
                            colour::dim);
    if (instrument_results.is_race_outdated)
        return wrapped_text("The chain has changed since this race.", colour::warning);
    wrapped_text(instrument_results.race_results->outcome());
}

}  // namespace

void race_tab(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const ScopedId id("race");
    if (content.chain.variants.size() < 2)
        return wrapped_text(
            "A race takes two variants, and this chain has one. Move a cut, or change a work-group's size, "
            "to make another.",
            colour::dim);
    button_row(content, layout, actions);
    if (show_instrument_error(content, Instrument::Race) || !content.instrument_results.race_results) return;
    const RaceResults& race_results = *content.instrument_results.race_results;
    const Entry& compared = entry_to_compare(content, race_results);
    const float available = ImGui::GetContentRegionAvail().x;
    const bool is_wide = available > px(620);
    const float width = is_wide ? available - px(picture_width + 20) : available;

    ImGui::Spacing();
    ImGui::BeginGroup();
    bars(content, race_results, width, actions);
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    text(fmt::format("{}×{} on {}. {}", race_results.size.width, race_results.size.height, content.device,
                     race_results.note),
         colour::dim);
    ImGui::PopTextWrapPos();
    ImGui::EndGroup();
    if (is_wide) ImGui::SameLine(width + px(20));
    if (is_wide || !compared.difference.agrees()) difference_picture(compared, race_results.entries[0]);
}

}  // namespace cleave::ui
