#include <algorithm>
#include <cmath>
#include <filesystem>

#include "gui/warps/warp_parts.hpp"
#include "lessons/warp_steps.hpp"

// This file draws the source that a warp steps through.
namespace cleave::ui {
namespace {

/// Draws source on a grid of characters. The editor's font must be the current one.
struct SourcePainter {
    const ListedSource& source;
    ImVec2 cell{std::round(text_width("0000000000") / 10), ImGui::GetTextLineHeight() + px(2)};

    /// Draws at most that many characters from the start of `range`, and returns where it stopped.
    std::size_t draw(TextRange range, ImVec2 at, int columns, float opacity) const {
        auto span = span_from(source.spans, range.begin);
        std::size_t offset = range.begin;
        for (; offset < range.end && columns > 0;
             offset = source.buffer.after(offset), --columns, at.x += cell.x) {
            while (span != source.spans.end() && span->range.end <= offset) ++span;
            const std::string_view character = source.buffer.view({offset, source.buffer.after(offset)});
            if (span != source.spans.end() && character != " " && character != "\t")
                draw_text({at.x, at.y + px(1)}, character, with_alpha(syntax_colour(span->kind), opacity));
        }
        return offset;
    }

    /// Does the same, but ends with an ellipsis if the range does not fit.
    void draw_shortened(TextRange range, ImVec2 at, int columns, float opacity) const {
        const std::size_t end = draw(range, at, columns - 1, opacity);
        at.x += cell.x * static_cast<float>(columns - 1);
        if (source.buffer.after(end) >= range.end)
            draw({end, range.end}, at, 1, opacity);
        else
            draw_text({at.x, at.y + px(1)}, "…", colour::dim);
    }
};

/// Breaks a line at its spaces into at most three rows. The rows after the first are `indent` shorter.
std::vector<TextRange> wrapped_rows(const TextBuffer& buffer, TextRange line, int columns, int indent) {
    constexpr std::size_t most_rows = 3;
    std::vector<TextRange> rows{line};
    for (auto room = static_cast<std::size_t>(columns); rows.size() < most_rows && rows.back().size() > room;
         room = static_cast<std::size_t>(columns - indent)) {
        const std::size_t space = buffer.view(rows.back()).rfind(' ', room);
        if (space == std::string_view::npos) break;
        rows.back().end = rows.back().begin + space;
        rows.push_back({rows.back().end + 1, line.end});
    }
    return rows;
}

/// Draws the current line, wrapped so that all of it can be read. Returns its height.
float draw_marked_line(const SourcePainter& painter, int number, ImVec2 low, float left, float right) {
    const TextBuffer& buffer = painter.source.buffer;
    const int columns = std::max(2, static_cast<int>((right - left) / painter.cell.x)),
              indent = std::min(static_cast<int>(buffer.indentation(number - 1).size()) + 4, columns / 2);
    const std::vector<TextRange> rows = wrapped_rows(buffer, buffer.line(number - 1), columns, indent);
    const float height = painter.cell.y * static_cast<float>(rows.size());
    ImGui::GetWindowDrawList()->AddRectFilled(low, {right, low.y + height}, with_alpha(colour::accent, 0.3f));
    ImGui::GetWindowDrawList()->AddRectFilled(low, {low.x + px(3), low.y + height}, colour::lane_on);
    for (int inset = 0; const TextRange row : rows) {
        painter.draw_shortened(row, {left + painter.cell.x * static_cast<float>(inset), low.y},
                               columns - inset, 1);
        low.y += painter.cell.y;
        inset = indent;
    }
    return height;
}

std::string file_label(const std::string& file) {
    return file.starts_with('<') ? "The kernel that cleave wrote"
                                 : std::filesystem::path(file).filename().string();
}

}  // namespace

void source_listing(WarpCursor& cursor, ImVec2 size) {
    const SourceLocation& place = cursor.current().location;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), high{corner.x + size.x, corner.y + size.y},
                 low{corner.x, corner.y + ImGui::GetTextLineHeight() + px(2)};
    ImGui::Dummy(size);
    draw_text(corner, shortened(fmt::format("{}, line {}", file_label(place.file), place.line), size.x),
              colour::dim);
    ImGui::GetWindowDrawList()->AddRectFilled(low, high, colour::well, px(5));

    const ScopedFont face(FontFace::Code);
    const SourcePainter painter{cursor.shown->sources.at(place.file)};
    const TextBuffer& buffer = painter.source.buffer;
    const int rows = static_cast<int>((high.y - low.y) / painter.cell.y),
              centred = place.line - (rows - 1) / 2;
    if (is_pointed_at(low, high)) cursor.scrolled_lines -= 3 * ImGui::GetIO().MouseWheel;
    cursor.scrolled_lines =
        std::clamp(cursor.scrolled_lines, static_cast<float>(std::min(0, 1 - centred)),
                   static_cast<float>(std::max(0, buffer.line_count() - rows + 1 - centred)));
    const int first = std::max(1, centred + static_cast<int>(cursor.scrolled_lines));
    const float left = low.x + px(14) + text_width(std::to_string(buffer.line_count()));

    ImGui::PushClipRect(low, high, true);
    std::optional<int> clicked;
    ImVec2 at{low.x, low.y + px(2)};
    for (int number = first; number <= buffer.line_count() && at.y + painter.cell.y <= high.y; ++number) {
        float height = painter.cell.y;
        if (number == place.line)
            height = draw_marked_line(painter, number, at, left, high.x);
        else
            painter.draw_shortened(buffer.line(number - 1), {left, at.y},
                                   std::max(2, static_cast<int>((high.x - left) / painter.cell.x)), 0.8f);
        const std::string label = std::to_string(number);
        draw_text({left - px(8) - text_width(label), at.y + px(1)}, label,
                  number == place.line ? colour::text : syntax_colour(SyntaxSpan::Kind::Comment));
        if (is_pointed_at(at, {high.x, at.y + height}) && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
            clicked = number;
        at.y += height;
    }
    ImGui::PopClipRect();
    if (const auto step =
            clicked ? next_step(cursor.trace(), cursor.step, {place.file, *clicked}) : std::nullopt)
        cursor.go_to(*step);
}

void source_line(const WarpCursor& cursor, float width) {
    const SourceLocation& place = cursor.current().location;
    const ScopedFont face(FontFace::Code);
    const SourcePainter painter{cursor.shown->sources.at(place.file)};
    const TextBuffer& buffer = painter.source.buffer;
    const ImVec2 low = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width, painter.cell.y + px(4)});
    ImGui::GetWindowDrawList()->AddRectFilled(low, ImGui::GetItemRectMax(), colour::well, px(5));
    tooltip(fmt::format("{}, line {}, in the kernel '{}'", file_label(place.file), place.line,
                        cursor.trace().kernel));
    const std::string label = std::to_string(place.line);
    draw_text({low.x + px(6), low.y + px(3)}, label, syntax_colour(SyntaxSpan::Kind::Comment));
    const float inset = px(16) + text_width(label);
    painter.draw_shortened({buffer.indentation(place.line - 1).end, buffer.line(place.line - 1).end},
                           {low.x + inset, low.y + px(2)},
                           std::max(2, static_cast<int>((width - inset - px(4)) / painter.cell.x)), 1);
}

}  // namespace cleave::ui
