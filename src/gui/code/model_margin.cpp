#include <algorithm>
#include <array>
#include <cmath>

#include "gui/code/open_tab.hpp"
#include "gui/warps/warp_words.hpp"
#include "gui/warps/warps.hpp"
#include "gui/widgets/widgets.hpp"

// This file shows the modelled GPU's counts in the editor's right margin.
namespace cleave::ui {
namespace {

/// Returns the line's counts, with a brief text only for those to point out. Some waste cannot be helped, so
/// that is done only where the model has advice.
std::array<CountInWords, 3> margin_counts(const LineCounts& line) {
    std::array<CountInWords, 3> counts = counts_in_words(line.counts);
    const bool has_poor_count = std::ranges::any_of(counts, &CountInWords::is_poor);
    for (CountInWords& count : counts)
        if (line.advice.empty() || !count.is_poor()) count.brief.clear();
    // Every lane takes part in a branch itself. The lanes that it idles are counted on the lines after it.
    if (!line.advice.empty() && !has_poor_count) counts[0].brief = "lanes diverge";
    return counts;
}

std::string margin_help(const LineCounts& line) {
    std::string help = "This line on a model of a GPU\n";
    for (const CountInWords& count : counts_in_words(line.counts))
        if (count.applies) help += fmt::format("{}: {}\n", count.name, count.value);
    return help + (line.advice.empty() ? "" : line.advice + '\n') + "Click to watch a warp run it.";
}

}  // namespace

const std::map<int, LineCounts>* counted_lines(const OpenTab& open) {
    const ModelResults& results = open.content.model_results;
    const auto file = results.counts.lines.find(open.tab.key);
    const bool is_current = open.file.text_in_use() == open.editor.text();
    return is_current && file != results.counts.lines.end() ? &file->second : nullptr;
}

void count_meters(const OpenTab& open, const LineCounts& line, ImVec2 low, ImVec2 high) {
    const ScopedId id(fmt::format("counts {}", line.location.line));
    ImGui::SetCursorScreenPos(low);
    if (blank_button("meters", {high.x - low.x, high.y - low.y})) {
        watch_line(open.content, open.layout, line);
        // The drawer takes height from the editor, which must keep the line in view.
        open.editor.move_to(open.buffer().indentation(line.location.line - 1).end);
        open.state.follows_caret = true;
    }
    if (ImGui::IsItemHovered()) tooltip(margin_help(line));
    const float top = low.y + px(3), bottom = high.y - px(3);
    float x = low.x + px(4);
    for (const CountInWords& count : margin_counts(line)) {
        const bool is_marked = !count.brief.empty();
        const float level =
            bottom - std::max(px(1), std::round((bottom - top) * static_cast<float>(count.share)));
        if (count.applies) {
            ImGui::GetWindowDrawList()->AddRectFilled(
                {x, top}, {x + px(3), level}, is_marked ? with_alpha(colour::warning, 0.25f) : colour::panel);
            ImGui::GetWindowDrawList()->AddRectFilled(
                {x, level}, {x + px(3), bottom},
                is_marked ? colour::warning : with_alpha(colour::good, 0.4f));
        }
        x += px(5);
    }
}

float poor_counts_beside(const LineCounts& line, ImVec2 line_end, float right) {
    for (const CountInWords& count : margin_counts(line)) {
        const float left = right - text_width(count.brief) - px(8);
        if (count.brief.empty() || left < line_end.x) continue;
        ImGui::GetWindowDrawList()->AddRectFilled({left, line_end.y + px(1)},
                                                  {right, line_end.y + px(1) + ImGui::GetTextLineHeight()},
                                                  with_alpha(colour::warning, 0.12f), px(3));
        draw_text({left + px(4), line_end.y + px(1)}, count.brief, colour::warning);
        right = left - px(4);
    }
    return right;
}

}  // namespace cleave::ui
