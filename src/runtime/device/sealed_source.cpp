#include "runtime/device/sealed_source.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "core/strings.hpp"
#include "embedded/embedded.hpp"

// Compilers disagree about where a comment or a string ends in malformed code, so this file does not parse
// either. Each word is checked together with the previous word, wherever the two are. Changing a word inside
// a comment is harmless.
namespace cleave {
namespace {

constexpr std::size_t not_found = std::string_view::npos;

/// Breaks up the trigraphs that could spell a directive, because only some compilers translate trigraphs.
std::string without_trigraphs(std::string text) {
    for (std::size_t at = text.find("??"); at != not_found; at = text.find("??", at + 1))
        if (is_in_word_list(std::string_view(text).substr(at + 2, 1), "= / < >")) text[at + 1] = ' ';
    return text;
}

/// Returns the length of the line continuation at the start of the text, or 0 if there is none. A
/// continuation is a backslash and a line ending, with any blanks between them.
std::size_t splice_length(std::string_view text) {
    const std::size_t end = text[0] == '\\' ? text.find_first_not_of(" \t\f\v", 1) : not_found;
    if (end == not_found || (text[end] != '\n' && text[end] != '\r')) return 0;
    return end + (is_in_word_list(text.substr(end, 2), "\r\n \n\r") ? 2 : 1);
}

/// Text with its continued lines joined, and the original offset of each character.
struct JoinedText {
    std::string text;
    std::vector<std::size_t> offsets;
};

JoinedText with_lines_joined(std::string_view text) {
    JoinedText joined;
    for (std::size_t at = 0; at < text.size();) {
        if (const std::size_t splice = splice_length(text.substr(at))) {
            at += splice;
        } else {
            joined.text += text[at];
            joined.offsets.push_back(at++);
        }
    }
    return joined;
}

bool is_name_character(char c) {
    return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

/// Returns the length of anything at the start of the text that a compiler might treat as a space, or else 0.
/// This covers control characters other than line endings, bytes beyond ASCII, and universal character names.
std::size_t space_length(std::string_view text) {
    if (text.starts_with("\\N{") || text.starts_with("\\u{")) {
        const auto is_inside = [](char c) { return is_name_character(c) || c == ' ' || c == '-'; };
        const auto end = static_cast<std::size_t>(std::find_if_not(text.begin() + 3, text.end(), is_inside) -
                                                  text.begin());
        return text.substr(end).starts_with('}') ? end + 1 : 0;
    }
    if (text.starts_with("\\u") || text.starts_with("\\U")) {
        const std::string_view digits = text.substr(2, text[1] == 'u' ? 4 : 8);
        return 2 + std::min(digits.find_first_not_of("0123456789abcdefABCDEF"), digits.size());
    }
    const auto code = static_cast<unsigned char>(text[0]);
    return (code <= ' ' || code > '~') && code != '\n' && code != '\r' ? 1 : 0;
}

/// Returns the text that must replace the word, or an empty string if the word may stay. The end of a comment
/// counts as any previous word, because the comment may hide the real one.
std::string_view replacement_for(std::string_view word, std::string_view before) {
    if (is_in_word_list(before, "# %: */") && is_in_word_list(word, "include include_next import embed"))
        return "error only a plain include of a quoted name may read a file:";
    // sealed.h disables these keywords with macros, which the source must not redefine.
    if (is_in_word_list(before, "define undef */") && is_in_word_list(word, "asm __asm __asm__"))
        return "no_assembly";
    // Clang compiles the text before this word as a module map, which can name files.
    return word == "endbuild" ? "no_module" : "";
}

}  // namespace

std::string sealed(std::string_view source) {
    const std::string plain = without_trigraphs(std::string(source));
    const JoinedText joined = with_lines_joined(plain);
    std::string result;
    std::size_t copied = 0;
    std::string_view before;
    for (std::size_t at = 0; at < joined.text.size();) {
        const std::string_view rest = std::string_view(joined.text).substr(at);
        if (const std::size_t space = space_length(rest)) {
            at += space;
            continue;
        }
        const auto name =
            static_cast<std::size_t>(std::ranges::find_if_not(rest, is_name_character) - rest.begin());
        const std::string_view word = rest.substr(0, name > 0                                           ? name
                                                     : rest.starts_with("%:") || rest.starts_with("*/") ? 2
                                                                                                        : 1);
        if (const std::string_view other = name > 0 ? replacement_for(word, before) : ""; !other.empty()) {
            result.append(plain, copied, joined.offsets[at] - copied).append(other);
            copied = joined.offsets[at + word.size() - 1] + 1;
        }
        before = word;
        at += word.size();
    }
    return std::string(embedded_files().at("kernels/engine/sealed.h")) + result.append(plain, copied);
}

}  // namespace cleave
