#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "editor/text_buffer.hpp"

namespace cleave {

/// A TextEditor is a text with a caret, a selection and an undo history. It knows nothing of windows.
class TextEditor {
public:
    TextEditor() = default;
    explicit TextEditor(std::string text);

    const TextBuffer& buffer() const { return buffer_; }
    const std::string& text() const { return buffer_.text(); }
    /// Returns a number that increases with every change to the text.
    std::uint64_t revision() const { return revision_; }

    std::size_t caret() const { return cursor_.caret; }
    TextRange selection() const {
        return {std::min(cursor_.anchor, caret()), std::max(cursor_.anchor, caret())};
    }
    std::string_view selected_text() const { return buffer_.view(selection()); }

    /// Moves the caret. If `extends` is true, the selection follows it, and otherwise nothing is selected.
    void move_to(std::size_t offset, bool extends = false);
    /// Moves up or down. The caret returns to its column after passing a shorter line.
    void move_by_lines(int lines, bool extends);
    void select(TextRange range);
    void select_all() { select({buffer_.line(0).begin, text().size()}); }

    /// Types over the selection. A run of typing is undone one word at a time.
    void type(std::string_view characters);
    /// Replaces the selection with any text, which gets this text's line endings.
    void paste(std::string_view pasted);
    /// Deletes the selection or, if there is none, the text between the caret and `offset`.
    void erase_to(std::size_t offset);
    /// Starts a new line with the indentation that the code before it calls for.
    void break_line();
    /// Indents the selected lines. Within one line, it types spaces up to the next tab stop instead.
    void indent();
    void unindent();
    /// Puts `mark` before the selected lines, or removes it if they all have it.
    void toggle_comment(std::string_view mark);
    /// Replaces the whole text in one step. The caret keeps its place in what has not changed.
    void set_text(std::string_view changed);

    void undo() { move_in_history(undo_stack_, redo_stack_); }
    void redo() { move_in_history(redo_stack_, undo_stack_); }

private:
    struct Cursor {
        std::size_t anchor = 0, caret = 0;
    };

    /// Says how to take one step back or forward: which bytes to replace, and where the cursor goes.
    struct Step {
        TextRange range;
        std::string text;
        Cursor cursor;
    };

    enum class Run { None, Typing, Erasing };

    void replace(TextRange range, std::string_view inserted, Run run = Run::None);
    void move_in_history(std::vector<Step>& from, std::vector<Step>& to);
    std::pair<int, int> selected_lines() const;
    void change_lines(const std::function<void(std::string& line)>& change);
    std::string indent_unit() const;

    TextBuffer buffer_;
    Cursor cursor_;
    std::optional<int> wanted_column_;
    std::vector<Step> undo_stack_, redo_stack_;
    Run run_ = Run::None;  // the kind of edit that the last step can still absorb
    std::uint64_t revision_ = 0;
};

}  // namespace cleave
