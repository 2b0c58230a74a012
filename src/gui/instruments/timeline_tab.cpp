#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float label_width = 150, duration_width = 72;

/// Draws one command's row of the timeline. Returns whether the row was clicked.
bool command_row(const CommandTiming& command, double whole_ms, ImU32 running_colour) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const float available = ImGui::GetContentRegionAvail().x, line = ImGui::GetTextLineHeight();
    ImGui::Dummy({available, line});
    if (!ImGui::IsItemVisible()) return false;
    const bool is_clicked = ImGui::IsItemClicked();
    tooltip(fmt::format("{}\nqueued at {}\nsubmitted at {}\nrunning from {} to {}", command.label,
                        format_duration(command.queued), format_duration(command.submitted),
                        format_duration(command.started), format_duration(command.ended)));
    const float span = std::max(px(20), available - px(label_width + duration_width));
    const auto bar = [&](double from, double to, float inset, ImU32 colour) {
        const auto at = [&](double ms) {
            return low.x + px(label_width) + span * static_cast<float>(std::min(1.0, ms / whole_ms));
        };
        ImGui::GetWindowDrawList()->AddRectFilled(
            {at(from), low.y + inset}, {std::max(at(to), at(from) + px(1)), low.y + line - inset}, colour);
    };
    bar(command.queued, command.submitted, px(7), colour::faint);
    bar(command.submitted, command.started, px(5), colour::host);
    bar(command.started, command.ended, px(1), running_colour);
    draw_text(low, shortened(command.label, px(label_width - 8)));
    const std::string time = format_duration(command.ended - command.started);
    draw_text({low.x + available - text_width(time), low.y}, time, colour::dim);
    return is_clicked;
}

}  // namespace

void timeline_tab(const PanelContent& content, DrawerState& drawer) {
    const CommandTimeline& timeline = content.instrument_results.timeline;
    if (show_instrument_error(content, Instrument::Timeline)) return;
    if (timeline.empty())
        return text(content.instrument_results.busy ? "Measuring…" : "No frame has been recorded.",
                    colour::dim);
    const double whole_ms = std::max(1e-6, std::ranges::max(timeline, {}, &CommandTiming::ended).ended);

    if (drawer.last_command >= timeline.size()) drawer.last_command.reset();
    const double shown_ms =
        drawer.last_command ? std::max(1e-6, timeline[*drawer.last_command].ended) : whole_ms;

    text(drawer.last_command
             ? fmt::format("The first {} of {}", format_duration(shown_ms), format_duration(whole_ms))
             : fmt::format("One frame, {}", format_duration(whole_ms)));
    for (const auto& [colour, meaning] :
         {std::pair{colour::faint, "queued"}, {colour::host, "submitted"}, {colour::text, "running"}}) {
        same_line_if_fits(px(96), px(20));
        ImGui::BeginGroup();
        swatch(colour);
        text(meaning, colour::dim);
        ImGui::EndGroup();
    }
    const std::string_view hint = "Click a row to zoom";
    same_line_if_fits(text_width(hint), px(20));
    text(hint, colour::dim);
    ImGui::Spacing();
    for (std::size_t i = 0; i < timeline.size(); ++i) {
        const Strings& stages = timeline[i].stages;
        if (command_row(timeline[i], shown_ms,
                        stages.empty() ? colour::text : kernel_colour(content, stages)))
            drawer.last_command = drawer.last_command == i ? std::nullopt : std::optional(i);
    }
}

}  // namespace cleave::ui
