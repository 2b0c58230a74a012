#include <algorithm>
#include <filesystem>

#include "editor/number_to_slider.hpp"
#include "gui/code/open_tab.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/line_field.hpp"

// This file has the editor's keys and commands.
namespace cleave::ui {
namespace {

void switch_tab(const OpenTab& open, int places) {
    const std::vector<ChainFile>& tabs = open.content.code.tabs;
    open.state.current = tabs[(&open.tab - tabs.data() + tabs.size() + places) % tabs.size()].key;
}

void go_to_next_problem(const OpenTab& open) {
    const std::vector<Problem> problems = open.problems();
    const auto is_later = [&](const Problem& problem) {
        return problem.range && problem.range->begin > open.editor.caret();
    };
    const auto next = std::ranges::find_if(problems, is_later);
    if (problems.empty())
        open.state.note = "The code has no problems.";
    else
        open.go_to(next != problems.end() ? *next : problems[0]);
}

void make_slider(const OpenTab& open) {
    try {
        if (open.is_chain()) throw Error("A chain's values have sliders already.");
        open.state.note = fmt::format("{} is a slider now. Its comment gives its range.",
                                      turn_number_into_slider(open.editor));
    } catch (const Error& error) {
        open.state.note = error.what();
    }
}

/// Shows the variable under the caret, as the nearest line at or above the caret left it. Anywhere else, it
/// shows what the caret's line computes.
void show_variable_at_caret(const OpenTab& open) {
    const std::string_view word = open.buffer().view(open.buffer().word_at(open.editor.caret()));
    const auto lines = open.traced_lines();
    for (auto line = std::reverse_iterator(lines.upper_bound(open.caret_line())); line != lines.rend();
         ++line)
        for (const TracedVariable& variable : line->second->variables)
            if (variable.name == word) return open.toggle_picture_of(*line->second, variable);
    if (const auto own = lines.find(open.caret_line()); own != lines.end() && !own->second->variables.empty())
        return open.toggle_picture_of(*own->second, own->second->variables[0]);
    if (!std::exchange(open.state.shown_variable, std::nullopt))
        open.state.note = "Put the caret on a variable that has a value beside it.";
}

void move_pixel(const OpenTab& open, std::string_view key) {
    if (open.content.plan == nullptr) return;
    const Size size = open.content.plan->size;
    const double step = key.find("Shift") != std::string_view::npos ? 16 : 1;
    const auto move = [&](double& place, int pixels, std::string_view back, std::string_view on) {
        const double pixel = std::floor(place * pixels) + (key.ends_with(on)     ? step
                                                           : key.ends_with(back) ? -step
                                                                                 : 0);
        place = (std::clamp(pixel, 0.0, pixels - 1.0) + 0.5) / pixels;
    };
    open.state.has_chosen_pixel = true;
    move(open.state.pinned.x, size.width, "Left", "Right");
    move(open.state.pinned.y, size.height, "Up", "Down");
}

void save_under_new_name(const OpenTab& open) {
    const std::string path =
        open.file.is_built_in()
            ? (folder_for_new_files(open.content.pipeline) / ("my_" + open.file.name())).string()
            : open.tab.path;
    open.layout.code_form = {open.tab.key, path};
}

/// Closes the first of these that is there: the find bar, the variable's picture, the selection, the caret.
void step_back(const OpenTab& open) {
    if (std::exchange(open.state.find.mode, FindBar::Mode::Closed) != FindBar::Mode::Closed ||
        std::exchange(open.state.shown_variable, std::nullopt))
        return;
    if (open.editor.selection().empty()) open.layout.focus = Focus::Picture;
    open.editor.move_to(open.editor.caret());
}

/// Returns whether a key that the text has not taken may go on to the window's shortcuts.
bool works_while_typing(const Key& key) {
    const bool is_function_key = key.name.starts_with('F') || key.name.starts_with("Shift+F");
    return is_function_key || key.name.starts_with("Ctrl+") || key.name.starts_with("Alt+");
}

bool edit_text(const OpenTab& open, const Key& key) {
    TextKeyContext context = clipboard_context();
    context.page_lines = open.state.page_lines;
    context.is_read_only = open.tab.is_read_only;
    if (key.text.empty()) {
        if (!apply_text_key(open.editor, key.name, context)) return false;
        if (key.name != "Backspace") open.state.completion.reset();
        // Selecting everything leaves the view where it is.
        open.state.follows_caret = key.name != "Ctrl+A" && key.name != "Ctrl+C";
    } else if (!open.tab.is_read_only) {
        open.editor.type(key.text);
        offer_completions(open, false);
        open.state.follows_caret = true;
    }
    return true;
}

}  // namespace

void focus_code(LayoutState& layout) {
    layout.panels_shown = layout.code.shown = true;
    layout.source_shown = layout.help_shown = false;
    layout.focus = Focus::Code;
    layout.code.find.focus = FindBar::Field::None;
}

void follow_code_request(const PanelContent& content, LayoutState& layout) {
    if (std::exchange(layout.code.last_request, content.code.request.number) == content.code.request.number)
        return;
    layout.code.current = content.code.request.key;
    layout.code.follows_caret = true;
    if (layout.focus != Focus::Code) focus_code(layout);
}

bool handle_code_key(const Key& key, const PanelContent& content, LayoutState& layout, Actions& actions) {
    const auto open = OpenTab::of(content, layout);
    if (!open) return !key.text.empty();
    layout.code.note.clear();
    if (layout.code.find.focus != FindBar::Field::None
            ? handle_find_key(*open, key)
            : handle_completion_key(*open, key) || edit_text(*open, key))
        return true;
    if (key.name == "Escape") {
        // A banner's message is closed first, as it is anywhere else.
        if (content.message && content.message->kind != BannerMessage::Clash &&
            layout.code.find.mode == FindBar::Mode::Closed)
            return false;
        step_back(*open);
    } else if (key.name == "Ctrl+S") {
        actions.emplace_back(SaveCode{open->tab.key});
    } else if (key.name == "Ctrl+Shift+S" &&
               (!open->is_chain() || open->file.text_in_use() != open->editor.text())) {
        // A chain that runs is saved as a chain instead, which adjusts the paths in it.
        save_under_new_name(*open);
    } else {
        return !works_while_typing(key);
    }
    return true;
}

void perform_code_command(KeyCommand command, const std::string& key, const PanelContent& content,
                          LayoutState& layout, Actions& actions) {
    if (command == KeyCommand::CloseCode) {
        layout.code.shown = false;
        return;
    }
    focus_code(layout);
    const auto open = OpenTab::of(content, layout);
    if (!open) return;
    CodeState& state = layout.code;
    state.completion.reset();
    state.follows_caret = command != KeyCommand::MovePixel;
    const bool may_edit = !open->tab.is_read_only;
    switch (command) {
        case KeyCommand::Find: return open_find_bar(*open, FindBar::Mode::Find);
        case KeyCommand::Replace:
            return open_find_bar(*open, may_edit ? FindBar::Mode::Replace : FindBar::Mode::Find);
        case KeyCommand::GoToLine: return open_find_bar(*open, FindBar::Mode::Line);
        case KeyCommand::FindNext: {
            const TextRange found = open->editor.selection();
            return select_match(open->editor, state.find.search(), key == "F3" ? found.end : found.begin,
                                key != "F3");
        }
        case KeyCommand::NextProblem: return go_to_next_problem(*open);
        case KeyCommand::NextFile: return switch_tab(*open, key.ends_with("Up") ? -1 : 1);
        case KeyCommand::Complete: return may_edit ? offer_completions(*open, true) : void();
        case KeyCommand::Comment:
            return may_edit ? open->editor.toggle_comment(open->is_chain() ? "#" : "//") : void();
        case KeyCommand::MakeSlider: return may_edit ? make_slider(*open) : void();
        case KeyCommand::ShowVariable: return show_variable_at_caret(*open);
        case KeyCommand::MovePixel: return move_pixel(*open, key);
        case KeyCommand::CopyConsole: return ImGui::SetClipboardText(console_text(*open).c_str());
        case KeyCommand::Values: state.values_shown = !state.values_shown; return;
        case KeyCommand::DiscardCode:
            // Nothing can bring back a file that was never saved, so that takes a second answer.
            if (open->file.is_on_disk()) actions.emplace_back(DiscardCode{open->tab.key});
            state.asks_to_discard = open->file.is_on_disk() ? "" : open->tab.key;
            return;
        default: return;
    }
}

}  // namespace cleave::ui
