#include <fmt/format.h>

#include <algorithm>

#include "ui/instruments.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float label_width = 150, time_width = 72;

void passage_row(const Passage& passage, double whole_ms, ImU32 own) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const float room = ImGui::GetContentRegionAvail().x, line = ImGui::GetTextLineHeight();
    ImGui::Dummy({room, line});
    if (!ImGui::IsItemVisible()) return;
    tooltip(fmt::format("{}\nqueued at {}\nsubmitted at {}\nrunning from {} to {}", passage.label,
                        format_duration(passage.queued), format_duration(passage.submitted),
                        format_duration(passage.started), format_duration(passage.ended)));
    const float span = std::max(px(20), room - px(label_width + time_width));
    const auto bar = [&](double from, double to, float inset, ImU32 colour) {
        const auto at = [&](double ms) {
            return low.x + px(label_width) + span * static_cast<float>(ms / whole_ms);
        };
        ImGui::GetWindowDrawList()->AddRectFilled(
            {at(from), low.y + inset}, {std::max(at(to), at(from) + px(1)), low.y + line - inset}, colour);
    };
    bar(passage.queued, passage.submitted, px(7), colour::faint);
    bar(passage.submitted, passage.started, px(5), colour::host);
    bar(passage.started, passage.ended, px(1), own);
    draw_text(low, shortened(passage.label, px(label_width - 8)));
    const std::string time = format_duration(passage.ended - passage.started);
    draw_text({low.x + room - text_width(time), low.y}, time, colour::dim);
}

}  // namespace

void timeline_tab(const State& state) {
    const Passages& timeline = state.studies.timeline;
    if (show_fault(state, Instrument::Timeline)) return;
    if (timeline.empty())
        return text(state.studies.busy ? "Measuring…" : "No frame has been recorded.", colour::dim);
    const double whole_ms = std::max(1e-6, std::ranges::max(timeline, {}, &Passage::ended).ended);

    text(fmt::format("One frame, {}", format_duration(whole_ms)));
    for (const auto& [colour, meaning] :
         {std::pair{colour::faint, "queued"}, {colour::host, "submitted"}, {distinct_colour(1), "running"}}) {
        flow_on(px(96), px(20));
        ImGui::BeginGroup();
        swatch(colour);
        text(meaning, colour::dim);
        ImGui::EndGroup();
    }
    ImGui::Spacing();
    for (const Passage& passage : timeline)
        passage_row(passage, whole_ms,
                    passage.stages.empty() ? colour::dim : kernel_colour(state, passage.stages));
}

}  // namespace cleave::ui
