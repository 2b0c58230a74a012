#pragma once

#include <imgui.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gui/code/code.hpp"

namespace cleave::ui {

/// An error or a warning, with its place in the text as that is now.
struct Problem {
    const Diagnostic& diagnostic;
    std::optional<TextRange>
        range;  ///< This is empty if it is about another file, or a line that has changed.

    bool is_error() const { return diagnostic.severity == Diagnostic::Severity::Error; }
};

/// An OpenTab is the editor's front tab during one frame, with all that the editor's parts need.
struct OpenTab {
    const PanelContent& content;
    LayoutState& layout;
    CodeState& state;
    const ChainFile& tab;
    SourceFile& file;
    TextEditor& editor;

    /// Returns the front tab, and chooses one first if necessary. It is empty if no file can be read.
    static std::optional<OpenTab> of(const PanelContent& content, LayoutState& layout);

    const TextBuffer& buffer() const { return editor.buffer(); }
    int caret_line() const { return buffer().line_of(editor.caret()); }
    bool is_chain() const { return is_chain_file(tab.path); }
    bool has_caret() const { return layout.focus == Focus::Code && state.find.focus == FindBar::Field::None; }

    const std::vector<SyntaxSpan>& spans() const;
    const std::vector<TextRange>& matches() const;
    /// Returns the names that the code can use at the caret.
    const std::vector<NameHelp>& names() const;
    const NameHelp* help_for(std::string_view name) const;
    /// Returns the kind of the span that the caret is in or just after, if there is one.
    std::optional<SyntaxSpan::Kind> kind_at_caret() const;

    /// Returns the problems of all the chain's files, errors first.
    std::vector<Problem> problems() const;
    /// Returns the chosen pixel's values by line, counted from 0. Lines that have changed since have none.
    std::map<int, const TracedLine*> traced_lines() const;

    /// Moves the caret to a problem, in whichever file that is.
    void go_to(const Problem& problem) const;
    /// Shows a variable as the picture or, if it is shown already, the result again.
    void toggle_picture_of(const TracedLine& line, const TracedVariable& variable) const;
    bool is_shown_as_picture(const TracedLine& line, const TracedVariable& variable) const;
};

// These are the parts of the editor.

/// Draws the text with its line numbers, problems and values, and handles the mouse in it.
void text_area(const OpenTab& open);
/// Draws the values of one line from `at`, where its text ends. They stay between `left` and `right`.
void values_beside(const OpenTab& open, const TracedLine& line, ImVec2 at, float left, float right);
/// Returns what a line cost for the chosen pixel, in words.
std::string cost_of(const TracedLine& line);
/// Returns the model's counts by line, counted from 1. It returns null unless they are about this very text.
const std::map<int, LineCounts>* counted_lines(const OpenTab& open);
/// Draws a line's three counts as small bars in that part of the margin.
void count_meters(const OpenTab& open, const LineCounts& line, ImVec2 low, ImVec2 high);
/// Writes a line's poor counts to the left of `right`, if its text leaves room. Returns where they start.
float poor_counts_beside(const LineCounts& line, ImVec2 line_end, float right);
/// Draws the line of help, the problems, the values of the caret's line, and what printf printed.
void code_console(const OpenTab& open, Actions& actions);
std::string console_text(const OpenTab& open);

void open_find_bar(const OpenTab& open, FindBar::Mode mode);
bool handle_find_key(const OpenTab& open, const Key& key);
void find_bar(const OpenTab& open);

/// Returns the names in the list of completions, which are none while it is closed.
std::vector<NameHelp> completions(const OpenTab& open);
/// Opens the list after a character has been typed, if that is part of a name.
void offer_completions(const OpenTab& open, bool is_asked_for);
bool handle_completion_key(const OpenTab& open, const Key& key);
/// Draws the list under the place where the word starts, or above it if there is no room.
void completion_list(const OpenTab& open, ImVec2 word_start, float line_height);

}  // namespace cleave::ui
