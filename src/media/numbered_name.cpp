#include "media/numbered_name.hpp"

#include <fmt/format.h>

#include <charconv>
#include <regex>

namespace cleave {

NumberedName::NumberedName(const std::string& pattern) : before(pattern) {
    std::smatch match;
    // A bare %d that runs on into a word, as in "100%done", is only text.
    if (!std::regex_search(pattern, match, std::regex("%(0([1-9])d|d(?![A-Za-z]))"))) return;
    before = match.prefix();
    after = match.suffix();
    digits = match[2].matched ? std::stoi(match[2]) : 1;
}

std::string NumberedName::with(int number) const {
    return is_numbered() ? fmt::format("{}{:0{}}{}", before, number, digits, after) : before;
}

std::optional<int> NumberedName::number_in(std::string_view name) const {
    if (!is_numbered() || !name.starts_with(before) || name.size() <= before.size() + after.size())
        return std::nullopt;
    int number = -1;
    std::from_chars(name.data() + before.size(), name.data() + name.size() - after.size(), number);
    if (number < 0 || with(number) != name) return std::nullopt;
    return number;
}

}  // namespace cleave
