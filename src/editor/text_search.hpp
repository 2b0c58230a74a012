#pragma once

#include <string_view>
#include <vector>

#include "editor/text_editor.hpp"

namespace cleave {

/// What to look for in a text.
struct TextSearch {
    std::string text;
    bool matches_case = false;  ///< Otherwise, the case of ASCII letters is ignored.
    bool whole_words = false;

    bool operator==(const TextSearch&) const = default;
};

/// Returns the matches in order. They do not overlap.
std::vector<TextRange> find_all(std::string_view text, const TextSearch& search);

/// Selects the first match that begins at or after `from`, or the last that begins before it. The search
/// wraps around the ends of the text.
void select_match(TextEditor& editor, const TextSearch& search, std::size_t from, bool backwards = false);

/// Replaces the selection if it is a match, and selects the next match.
void replace_match(TextEditor& editor, const TextSearch& search, std::string_view replacement);

/// Replaces every match in one step, and returns how many there were.
std::size_t replace_all(TextEditor& editor, const TextSearch& search, std::string_view replacement);

}  // namespace cleave
