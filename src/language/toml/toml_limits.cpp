#include "language/toml/toml_limits.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cleave {
namespace {

constexpr int max_key_parts = 16, max_toml_depth = 16, max_toml_tables = 16384;

/// Returns the offset just past the string that begins at `start`, in any of TOML's four kinds of quotes.
std::size_t end_of_toml_string(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::size_t quotes = text.substr(start).starts_with(std::string(3, quote)) ? 3 : 1;
    std::size_t at = start + quotes;
    while (at < text.size() && text.substr(at, quotes) != text.substr(start, quotes))
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    // A multi-line string may have extra quotes just before its closing three.
    return quotes == 1 ? at + 1 : text.find_first_not_of(quote, at);
}

}  // namespace

void require_toml_within_limits(std::string_view text, const std::string& file) {
    int dots = 0, depth = 0, tables = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        if (letter == '#' || letter == '"' || letter == '\'') {
            at = letter == '#' ? text.find('\n', at) : end_of_toml_string(text, at);
            continue;
        }
        if (letter == '.') ++dots;
        if (letter == '=' || (letter == ']' && depth <= 2)) tables += dots;
        if (letter == '{' || (letter == '[' && depth == 0)) ++tables;
        if (letter == '{' || letter == '[') ++depth;
        if (letter == '}' || letter == ']') --depth;
        if (std::string_view("=,[]{}\n").find(letter) != std::string_view::npos) dots = 0;

        const auto here = [&] {
            return SourceLocation{file, 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'))};
        };
        if (dots == max_key_parts) throw Error(here(), "a key may have at most {} parts", max_key_parts);
        if (depth > max_toml_depth)
            throw Error(here(), "brackets may be nested at most {} deep", max_toml_depth);
        if (tables > max_toml_tables)
            throw Error(here(), "a file may have at most {} tables and lists", max_toml_tables);
        ++at;
    }
}

}  // namespace cleave
