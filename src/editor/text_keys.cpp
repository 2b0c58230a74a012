#include "editor/text_keys.hpp"

#include <optional>

#include "core/strings.hpp"

namespace cleave {
namespace {

/// Returns where a key that moves within the text goes, if it is one.
std::optional<std::size_t> destination_of(const TextEditor& editor, std::string_view key, bool extends) {
    const TextBuffer& buffer = editor.buffer();
    const std::size_t caret = editor.caret();
    const int line = buffer.line_of(caret);
    const bool drops_selection = !extends && !editor.selection().empty();
    if (key == "Left") return drops_selection ? editor.selection().begin : buffer.before(caret);
    if (key == "Right") return drops_selection ? editor.selection().end : buffer.after(caret);
    if (key == "Ctrl+Left") return buffer.before_word(caret);
    if (key == "Ctrl+Right") return buffer.after_word(caret);
    if (const TextRange start = buffer.indentation(line); key == "Home")
        return caret == start.end ? start.begin : start.end;
    if (key == "End") return buffer.line(line).end;
    if (key == "Ctrl+Home") return 0;
    if (key == "Ctrl+End") return buffer.text().size();
    return std::nullopt;
}

bool apply_movement(TextEditor& editor, std::string key, const TextKeyContext& context) {
    constexpr std::string_view shift = "Shift+";
    const std::size_t shift_at = key.find(shift);
    const bool extends = shift_at != std::string::npos;
    if (extends) key.erase(shift_at, shift.size());
    if (const auto destination = destination_of(editor, key, extends)) {
        editor.move_to(*destination, extends);
        return true;
    }
    if (context.is_one_line || !is_in_word_list(key, "Up Down PageUp PageDown")) return false;
    editor.move_by_lines((key.ends_with("Up") ? -1 : 1) * (key.starts_with("Page") ? context.page_lines : 1),
                         extends);
    return true;
}

/// Returns the selection or, if there is none, the caret's line with its ending.
TextRange range_to_copy(const TextEditor& editor) {
    if (!editor.selection().empty()) return editor.selection();
    const TextRange line = editor.buffer().line(editor.buffer().line_of(editor.caret()));
    return {line.begin, editor.buffer().after(line.end)};
}

/// Returns where Backspace erases to. Within an indentation of spaces, that is the tab stop before.
std::size_t backspace_target(const TextEditor& editor) {
    const TextBuffer& buffer = editor.buffer();
    const std::string_view start =
        buffer.view({buffer.line(buffer.line_of(editor.caret())).begin, editor.caret()});
    if (start.empty() || start.find_first_not_of(' ') != std::string_view::npos)
        return buffer.before(editor.caret());
    return editor.caret() - 1 - (start.size() - 1) % tab_width;
}

void paste_clipboard(TextEditor& editor, const TextKeyContext& context) {
    const std::string pasted = context.read_clipboard();
    if (!pasted.empty())
        editor.paste(context.is_one_line ? pasted.substr(0, pasted.find_first_of("\r\n")) : pasted);
}

void cut_to_clipboard(TextEditor& editor, const TextKeyContext& context) {
    editor.select(range_to_copy(editor));
    context.write_clipboard(std::string(editor.selected_text()));
    editor.paste("");
}

/// Returns the change that a key makes, which is empty if it makes none.
std::function<void()> change_for(TextEditor& editor, std::string_view key, const TextKeyContext& context) {
    const TextBuffer& buffer = editor.buffer();
    const auto is = [&](std::string_view keys) { return is_in_word_list(key, keys); };
    if (is("Backspace Shift+Backspace")) return [&] { editor.erase_to(backspace_target(editor)); };
    if (is("Ctrl+Backspace")) return [&] { editor.erase_to(buffer.before_word(editor.caret())); };
    if (is("Delete")) return [&] { editor.erase_to(buffer.after(editor.caret())); };
    if (is("Ctrl+Delete")) return [&] { editor.erase_to(buffer.after_word(editor.caret())); };
    if (is("Ctrl+X Shift+Delete")) return [&] { cut_to_clipboard(editor, context); };
    if (is("Ctrl+V Shift+Insert")) return [&] { paste_clipboard(editor, context); };
    if (is("Ctrl+Z")) return [&] { editor.undo(); };
    if (is("Ctrl+Y Ctrl+Shift+Z")) return [&] { editor.redo(); };
    if (context.is_one_line) return {};
    if (is("Enter Shift+Enter")) return [&] { editor.break_line(); };
    if (is("Tab")) return [&] { editor.indent(); };
    if (is("Shift+Tab")) return [&] { editor.unindent(); };
    return {};
}

}  // namespace

bool apply_text_key(TextEditor& editor, std::string_view key, const TextKeyContext& context) {
    if (apply_movement(editor, std::string(key), context)) return true;
    if (key == "Ctrl+A") {
        editor.select_all();
    } else if (key == "Ctrl+C" || key == "Ctrl+Insert") {
        context.write_clipboard(std::string(editor.buffer().view(range_to_copy(editor))));
    } else if (const auto change = change_for(editor, key, context)) {
        if (!context.is_read_only) change();
    } else {
        return false;
    }
    return true;
}

}  // namespace cleave
