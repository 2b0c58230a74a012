#include "runtime/device/sealed_source.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "core/strings.hpp"
#include "embedded/embedded.hpp"

// Compilers differ over where a comment or a string ends in malformed code, so nothing here relies on that.
// A word is judged by the one before it, wherever they stand, and a change within a comment does no harm.
namespace cleave {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Only some compilers read trigraphs, so those that could spell a directive are broken up.
std::string without_trigraphs(std::string text) {
    for (std::size_t at = text.find("??"); at != nowhere; at = text.find("??", at + 1))
        if (is_among(std::string_view(text).substr(at + 2, 1), "= / < >")) text[at + 1] = ' ';
    return text;
}

/// Of a backslash and the end of its line, with any blanks between them; 0 if the text starts otherwise.
std::size_t splice_length(std::string_view text) {
    const std::size_t end = text[0] == '\\' ? text.find_first_not_of(" \t\f\v", 1) : nowhere;
    if (end == nowhere || (text[end] != '\n' && text[end] != '\r')) return 0;
    return end + (is_among(text.substr(end, 2), "\r\n \n\r") ? 2 : 1);
}

/// Text with its continued lines joined, and where each character was.
struct Joined {
    std::string text;
    std::vector<std::size_t> places;
};

Joined with_lines_joined(std::string_view text) {
    Joined joined;
    for (std::size_t at = 0; at < text.size();) {
        if (const std::size_t splice = splice_length(text.substr(at))) {
            at += splice;
        } else {
            joined.text += text[at];
            joined.places.push_back(at++);
        }
    }
    return joined;
}

bool is_name_character(char c) {
    return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

/// Of what a compiler might take for a space: any control character but a line's end, anything beyond ASCII,
/// or a universal character name. 0 if the text starts otherwise.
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

/// What must stand in the word's place; empty if it may stay. A comment before it may hide any other word.
std::string_view replacement_for(std::string_view word, std::string_view before) {
    if (is_among(before, "# %: */") && is_among(word, "include include_next import embed"))
        return "error only a plain include of a quoted name may read a file:";
    // sealed.h has made these harmless, and that must not be undone.
    if (is_among(before, "define undef */") && is_among(word, "asm __asm __asm__")) return "no_assembly";
    // Clang compiles what lies before this word as a module's map, which names files.
    return word == "endbuild" ? "no_module" : "";
}

}  // namespace

std::string sealed(std::string_view source) {
    const std::string plain = without_trigraphs(std::string(source));
    const Joined joined = with_lines_joined(plain);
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
            result.append(plain, copied, joined.places[at] - copied).append(other);
            copied = joined.places[at + word.size() - 1] + 1;
        }
        before = word;
        at += word.size();
    }
    return std::string(embedded_files().at("kernels/engine/sealed.h")) + result.append(plain, copied);
}

}  // namespace cleave
