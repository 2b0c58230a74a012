#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/frame_inputs.hpp"
#include "debugger/pixel_trace.hpp"
#include "editor/completion.hpp"
#include "editor/text_search.hpp"

namespace cleave::ui {

/// CodeAnalysis is what the editor has worked out about one text. Each part is made when it is first needed.
struct CodeAnalysis {
    std::string text;
    std::vector<SyntaxSpan> spans;
    std::vector<NameHelp> names;  ///< These are all that the text can use at `names_at`, its own first.
    std::optional<std::size_t> names_at;
    std::vector<TextRange> matches;  ///< These are the matches of `search`.
    TextSearch search;
};

/// The bar above the text, for finding, replacing, or going to a line.
struct FindBar {
    enum class Mode { Closed, Find, Replace, Line };
    enum class Field { None, Sought, Replacement };

    Mode mode = Mode::Closed;
    Field focus = Field::None;
    TextEditor sought, replacement, line;
    bool matches_case = false, whole_words = false;

    TextSearch search() const { return {sought.text(), matches_case, whole_words}; }
};

/// The list of completions. It is open while this exists and some name fits.
struct CompletionState {
    std::size_t word_start = 0, selected = 0;
    bool was_asked_for = false;  ///< Otherwise it opened by itself, and stays out of the way.
    bool was_browsed = false;    ///< Only then does Enter take a name, instead of starting a line.
};

/// CodeState is what the editor remembers between frames.
struct CodeState {
    /// How far a text is scrolled, in characters and lines.
    struct Scroll {
        float columns = 0, lines = 0;
    };

    bool shown = false;
    float width = 600;    ///< This is in design pixels.
    std::string current;  ///< This is the key of the tab in front.
    std::uint64_t last_request = 0;

    std::map<const TextEditor*, Scroll> scrolls;
    bool follows_caret = false;  ///< The text scrolls to the caret when it is next drawn.
    bool is_selecting = false;   ///< The mouse is dragging the caret.
    int page_lines = 20;

    CodeAnalysis analysis;
    std::vector<NameHelp> language_names, included_names;
    std::string includes;  ///< `included_names` come from these lines.
    FindBar find;
    std::optional<CompletionState> completion;
    std::string note;  ///< This replaces the line of help until the next key.

    std::string asks_to_discard;  ///< The user has asked to discard the unsaved file with this key.

    bool values_shown = true;
    Pointer pinned;                  ///< Values are shown for this place in the picture,
    std::optional<Pointer> pointed;  ///< unless the mouse points at another.
    bool has_chosen_pixel = false;   ///< Until then, the place is the middle, and is not marked.
    std::optional<ShownVariable> shown_variable;
    std::string shown_variable_text;  ///< The variable's line is a line of this text.
};

}  // namespace cleave::ui
