#include "media/image/pnm_header.hpp"

#include <charconv>

#include "core/strings.hpp"
#include "media/decoding.hpp"
#include "media/table/table.hpp"

namespace cleave {
namespace {

constexpr std::string_view blanks_or_comment = "# \t\n\v\f\r", pnm_blanks = blanks_or_comment.substr(1);

void skip_pnm_comment(std::string_view& rest) {
    if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

bool is_all_digits(std::string_view word) {
    return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::optional<char> pnm_kind(std::string_view head) {
    if (!head.starts_with('P') || head.find_first_of(blanks_or_comment) != 2) return std::nullopt;
    const char kind = head[1];
    if (std::string_view("1234567Ff").find(kind) == std::string_view::npos) return std::nullopt;
    if (!is_table(head)) return kind;

    // Pixel data can look like text, and a table's column can be called P1 or PF.
    std::string_view rest = head.substr(2);
    const std::string_view width = take_pnm_word(rest), height = take_pnm_word(rest);
    if (kind == '7') return is_in_word_list(width, "WIDTH HEIGHT DEPTH") ? std::optional(kind) : std::nullopt;
    if (kind == '5' || kind == '6') return width.starts_with('P') ? std::nullopt : std::optional(kind);
    if (!is_all_digits(width) || !is_all_digits(height)) return std::nullopt;
    const bool is_one_line =
        std::string_view(width.end(), height.begin()).find('\n') == std::string_view::npos;
    return is_one_line || kind == '2' || kind == '3' ? std::optional(kind) : std::nullopt;
}

std::string_view take_pnm_word(std::string_view& rest) {
    do {
        skip_pnm_comment(rest);
        rest.remove_prefix(std::min(rest.find_first_not_of(pnm_blanks), rest.size()));
    } while (rest.starts_with('#'));
    const std::string_view word = rest.substr(0, rest.find_first_of(blanks_or_comment));
    rest.remove_prefix(word.size());
    skip_pnm_comment(rest);
    if (!rest.empty()) rest.remove_prefix(1);
    return word;
}

std::uint64_t take_pnm_number(std::string_view& rest) {
    const std::string_view word = take_pnm_word(rest);
    require_bytes(1, word.size());
    std::uint64_t number = 0;
    if (!is_all_digits(word) ||
        std::from_chars(word.data(), word.data() + word.size(), number).ec != std::errc{})
        throw Error("it is damaged: a word stands where a whole number should be");
    return number;
}

}  // namespace cleave
