#include "editor/text_editor.hpp"

#include <utility>

#include "core/strings.hpp"
#include "editor/syntax.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_undo_steps = 2000;

/// Removes one tab, or up to a tab's width of spaces, from the start of the text.
void remove_one_indent(std::string& line) {
    line.erase(0, line.starts_with('\t') ? 1 : std::min<std::size_t>(tab_width, line.find_first_not_of(' ')));
}

/// Returns the line on which a block's heading starts, given the offset of its brace. A function's arguments
/// may take several lines.
int heading_line(const TextBuffer& buffer, std::size_t brace) {
    for (int open = 0, line = buffer.line_of(brace); line >= 0; --line) {
        const std::string_view code =
            buffer.view({buffer.line(line).begin, std::min(brace, buffer.line(line).end)});
        open += static_cast<int>(std::ranges::count(code, '(') - std::ranges::count(code, ')'));
        if (open >= 0) return line;
    }
    return buffer.line_of(brace);
}

}  // namespace

TextEditor::TextEditor(std::string text) : buffer_(std::move(text)) {
    move_to(0);
}

void TextEditor::move_to(std::size_t offset, bool extends) {
    cursor_.caret = std::clamp(offset, buffer_.line(0).begin, text().size());
    if (!extends) cursor_.anchor = cursor_.caret;
    wanted_column_.reset();
    run_ = Run::None;
}

void TextEditor::move_by_lines(int lines, bool extends) {
    const int column = wanted_column_.value_or(buffer_.column_of(caret())),
              line = buffer_.line_of(caret()) + lines;
    move_to(line < 0                       ? 0
            : line >= buffer_.line_count() ? text().size()
                                           : buffer_.offset_at(line, column),
            extends);
    wanted_column_ = column;
}

void TextEditor::select(TextRange range) {
    move_to(range.begin);
    move_to(range.end, true);
}

void TextEditor::replace(TextRange range, std::string_view inserted, Run run) {
    if (range.empty() && inserted.empty()) return;
    const std::size_t end = range.begin + inserted.size();
    Step* last = run != Run::None && run == run_ ? &undo_stack_.back() : nullptr;
    if (last != nullptr && run == Run::Typing) {
        last->range.end = end;
    } else if (last != nullptr) {
        last->text.insert(range.begin < last->range.begin ? 0 : last->text.size(), buffer_.view(range));
        last->range = {range.begin, range.begin};
    } else {
        undo_stack_.push_back({{range.begin, end}, std::string(buffer_.view(range)), cursor_});
    }
    if (undo_stack_.size() > max_undo_steps) undo_stack_.erase(undo_stack_.begin());
    redo_stack_.clear();
    buffer_.replace(range, inserted);
    ++revision_;
    move_to(end);
    run_ = run;
}

void TextEditor::move_in_history(std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty()) return;
    const Step step = std::move(from.back());
    from.pop_back();
    to.push_back({{step.range.begin, step.range.begin + step.text.size()},
                  std::string(buffer_.view(step.range)),
                  cursor_});
    buffer_.replace(step.range, step.text);
    ++revision_;
    move_to(step.cursor.anchor);
    move_to(step.cursor.caret, true);
}

void TextEditor::type(std::string_view characters) {
    const TextRange indentation = buffer_.indentation(buffer_.line_of(caret()));
    // A closing brace that starts a line is indented like the start of its block.
    if (characters == "}" && selection().empty() && caret() == indentation.end) {
        const std::string closed = text().substr(0, caret()) + '}';
        if (const auto pair = matching_brackets(closed, opencl_syntax(closed), closed.size())) {
            const int start = heading_line(buffer_, pair->second);
            return replace(indentation, std::string(buffer_.view(buffer_.indentation(start))) + '}');
        }
    }
    if (characters == " " && caret() > 0 && text()[caret() - 1] != ' ') run_ = Run::None;
    replace(selection(), characters, Run::Typing);
}

void TextEditor::paste(std::string_view pasted) {
    replace(selection(), buffer_.with_own_endings(pasted));
}

void TextEditor::erase_to(std::size_t offset) {
    if (!selection().empty()) return replace(selection(), "");
    replace({std::min(offset, caret()), std::max(offset, caret())}, "", Run::Erasing);
}

std::string TextEditor::indent_unit() const {
    return text().find("\n\t") != std::string::npos ? "\t" : std::string(tab_width, ' ');
}

void TextEditor::break_line() {
    TextRange range = selection();
    int line = buffer_.line_of(range.begin);
    const std::string_view code = trimmed(buffer_.view({buffer_.line(line).begin, range.begin}));
    const bool opens_block = code.ends_with('{');
    if (opens_block) line = heading_line(buffer_, range.begin);
    const TextRange own = buffer_.indentation(line);
    const std::string start =
        std::string(buffer_.line_ending()).append(buffer_.view({own.begin, std::min(own.end, range.begin)}));
    const std::string inside = opens_block ? start + indent_unit() : start;
    if (code.empty()) range.begin = own.begin;  // A blank line keeps no spaces.
    replace(range, opens_block && text()[range.end] == '}' ? inside + start : inside);
    move_to(range.begin + inside.size());
}

std::pair<int, int> TextEditor::selected_lines() const {
    const TextRange range = selection();
    return {buffer_.line_of(range.begin), buffer_.line_of(range.empty() ? range.end : range.end - 1)};
}

void TextEditor::change_lines(const std::function<void(std::string& line)>& change) {
    const auto [first, last] = selected_lines();
    const bool had_selection = !selection().empty();
    const TextRange whole{buffer_.line(first).begin, buffer_.line(last).end};
    const std::size_t from_end = whole.end - std::min(whole.end, caret());
    std::string changed;
    for (int number = first; number <= last; ++number) {
        std::string line(buffer_.view(buffer_.line(number)));
        if (!line.empty()) change(line);
        changed += line;
        if (number < last)
            changed += buffer_.view({buffer_.line(number).end, buffer_.line(number + 1).begin});
    }
    if (changed == buffer_.view(whole)) return;
    replace(whole, changed);
    if (had_selection)
        select({whole.begin, caret()});
    else
        move_to(caret() - std::min(from_end, changed.size()));
}

void TextEditor::indent() {
    const std::string unit = indent_unit();
    if (selected_text().find('\n') != std::string_view::npos)
        return change_lines([&](std::string& line) { line.insert(0, unit); });
    replace(selection(), unit == "\t" ? unit : unit.substr(buffer_.column_of(selection().begin) % tab_width));
}

void TextEditor::unindent() {
    change_lines(remove_one_indent);
}

void TextEditor::toggle_comment(std::string_view mark) {
    const auto [first, last] = selected_lines();
    bool are_comments = true;
    std::size_t depth = std::string::npos;
    for (int number = first; number <= last; ++number) {
        const std::string_view code = trimmed(buffer_.view(buffer_.line(number)));
        if (code.empty()) continue;
        are_comments = are_comments && code.starts_with(mark) && !code.starts_with("//@");
        depth = std::min(depth, buffer_.indentation(number).size());
    }
    change_lines([&](std::string& line) {
        if (trimmed(line).empty()) return;
        if (const std::size_t at = line.find(mark); are_comments)
            line.erase(at, mark.size() + (line[at + mark.size()] == ' ' ? 1 : 0));
        else
            line.insert(depth, std::string(mark) + ' ');
    });
}

void TextEditor::set_text(std::string_view changed) {
    const auto [removed, added] = changed_ranges(text(), changed);
    const std::size_t old = caret();
    const int line = buffer_.line_of(old), column = buffer_.column_of(old);
    replace(removed, changed.substr(added.begin, added.size()));
    move_to(old <= removed.begin ? old
            : old >= removed.end ? old - removed.end + added.end
                                 : buffer_.offset_at(line, column));
}

}  // namespace cleave
