#include "editor/text_search.hpp"

#include <algorithm>

#include "core/strings.hpp"

namespace cleave {

std::vector<TextRange> find_all(std::string_view text, const TextSearch& search) {
    if (search.text.empty()) return {};
    const std::string all = search.matches_case ? std::string(text) : lower_case(text),
                      sought = search.matches_case ? search.text : lower_case(search.text);
    std::vector<TextRange> matches;
    for (std::size_t at = all.find(sought); at != std::string::npos;) {
        const std::size_t end = at + sought.size();
        const bool is_match =
            !search.whole_words || ((at == 0 || !is_word_byte(all[at - 1])) && !is_word_byte(all[end]));
        if (is_match) matches.push_back({at, end});
        at = all.find(sought, is_match ? end : at + 1);
    }
    return matches;
}

void select_match(TextEditor& editor, const TextSearch& search, std::size_t from, bool backwards) {
    const std::vector<TextRange> matches = find_all(editor.text(), search);
    if (matches.empty()) return;
    const std::size_t next = std::ranges::lower_bound(matches, from, {}, &TextRange::begin) - matches.begin();
    editor.select(matches[(backwards ? next + matches.size() - 1 : next) % matches.size()]);
}

void replace_match(TextEditor& editor, const TextSearch& search, std::string_view replacement) {
    if (std::ranges::count(find_all(editor.text(), search), editor.selection()) > 0)
        editor.paste(replacement);
    select_match(editor, search, editor.selection().begin);
}

std::size_t replace_all(TextEditor& editor, const TextSearch& search, std::string_view replacement) {
    const std::vector<TextRange> matches = find_all(editor.text(), search);
    std::string changed;
    std::size_t copied = 0;
    for (const TextRange match : matches) {
        changed.append(editor.text(), copied, match.begin - copied).append(replacement);
        copied = match.end;
    }
    editor.set_text(changed.append(editor.text(), copied));
    return matches.size();
}

}  // namespace cleave
