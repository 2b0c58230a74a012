#include <algorithm>
#include <cstdlib>

#include "gui/code/open_tab.hpp"
#include "gui/widgets/line_field.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

using Field = FindBar::Field;
using Mode = FindBar::Mode;

void close_find_bar(FindBar& bar) {
    bar.mode = Mode::Closed;
    bar.focus = Field::None;
}

void find_next(const OpenTab& open, bool backwards) {
    const TextRange found = open.editor.selection();
    select_match(open.editor, open.state.find.search(), backwards ? found.begin : found.end, backwards);
    open.state.follows_caret = true;
}

void replace_found(const OpenTab& open, bool all) {
    const FindBar& bar = open.state.find;
    if (open.tab.is_read_only) return;
    if (all)
        open.state.note =
            fmt::format("Replaced {}.", replace_all(open.editor, bar.search(), bar.replacement.text()));
    else
        replace_match(open.editor, bar.search(), bar.replacement.text());
    open.state.follows_caret = true;
}

void go_to_typed_line(const OpenTab& open) {
    const long line = std::strtol(open.state.find.line.text().c_str(), nullptr, 10);
    if (line > 0)
        open.editor.move_to(
            open.buffer()
                .indentation(static_cast<int>(std::min<long>(line, open.buffer().line_count())) - 1)
                .end);
    open.state.follows_caret = true;
    close_find_bar(open.state.find);
}

void find_field(const OpenTab& open, TextEditor& editor, Field field, std::string_view hint, float width) {
    FindBar& bar = open.state.find;
    if (!line_field(editor, hint, width, open.layout.focus == Focus::Code && bar.focus == field)) return;
    focus_code(open.layout);
    bar.focus = field;
}

bool find_button(std::string_view label, bool is_on, float width, std::string_view help) {
    ImGui::SameLine(0, px(4));
    const bool pressed = chip(label, is_on, width);
    tooltip(help);
    return pressed;
}

std::string match_count(const OpenTab& open) {
    const std::vector<TextRange>& matches = open.matches();
    if (open.state.find.sought.text().empty()) return {};
    const auto current = std::ranges::find(matches, open.editor.selection());
    return current == matches.end() ? fmt::format("{} found", matches.size())
                                    : fmt::format("{} of {}", current - matches.begin() + 1, matches.size());
}

}  // namespace

void open_find_bar(const OpenTab& open, Mode mode) {
    FindBar& bar = open.state.find;
    const std::string_view selected = open.editor.selected_text();
    if (mode != Mode::Line && !selected.empty() && selected.find('\n') == std::string_view::npos)
        bar.sought.set_text(selected);
    bar.mode = mode;
    bar.focus = Field::Sought;
    for (TextEditor* field : {&bar.sought, &bar.replacement, &bar.line}) field->select_all();
}

bool handle_find_key(const OpenTab& open, const Key& key) {
    FindBar& bar = open.state.find;
    const bool is_replacing = bar.focus == Field::Replacement;
    if (key.name == "Escape") {
        close_find_bar(bar);
    } else if (key.name.ends_with("Enter")) {
        if (bar.mode == Mode::Line)
            go_to_typed_line(open);
        else if (is_replacing)
            replace_found(open, key.name == "Ctrl+Enter");
        else
            find_next(open, key.name == "Shift+Enter");
    } else if (key.name.ends_with("Tab") && bar.mode == Mode::Replace) {
        bar.focus = is_replacing ? Field::Sought : Field::Replacement;
    } else if (bar.mode == Mode::Line || is_replacing) {
        return edit_line(is_replacing ? bar.replacement : bar.line, key);
    } else {
        const std::uint64_t before = bar.sought.revision();
        if (!edit_line(bar.sought, key)) return false;
        if (bar.sought.revision() != before)
            select_match(open.editor, bar.search(), open.editor.selection().begin);
        open.state.follows_caret = true;
    }
    return true;
}

void find_bar(const OpenTab& open) {
    FindBar& bar = open.state.find;
    if (bar.mode == Mode::Closed) return;
    const float small = px(28), count = px(76),
                width = std::max(px(60), ImGui::GetContentRegionAvail().x - 5 * (small + px(4)) - count);
    if (bar.mode == Mode::Line)
        return find_field(open, bar.line, Field::Sought,
                          fmt::format("Go to a line from 1 to {}", open.buffer().line_count()), width);

    find_field(open, bar.sought, Field::Sought, "Find", width);
    if (find_button("Aa", bar.matches_case, small, "Match the case of letters"))
        bar.matches_case = !bar.matches_case;
    if (find_button("W", bar.whole_words, small, "Match whole words")) bar.whole_words = !bar.whole_words;
    if (find_button("↑", false, small, "Shift+Enter: the match before")) find_next(open, true);
    if (find_button("↓", false, small, "Enter: the next match")) find_next(open, false);
    ImGui::SameLine(0, px(8));
    ImGui::AlignTextToFramePadding();
    text(shortened(match_count(open), count - px(8)), open.matches().empty() ? colour::warning : colour::dim);
    align_right(small);
    const ScopedId id("find");
    if (chip("×", false, small)) close_find_bar(bar);
    if (bar.mode != Mode::Replace) return;
    find_field(open, bar.replacement, Field::Replacement, "Replace with", width);
    if (find_button("Replace", false, px(72), "Enter: replace this match")) replace_found(open, false);
    if (find_button("All", false, px(48), "Ctrl+Enter: replace every match")) replace_found(open, true);
}

}  // namespace cleave::ui
