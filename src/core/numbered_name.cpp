#include "core/numbered_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <regex>

namespace cleave {

NumberedName::NumberedName(const std::string& pattern) : before(pattern) {
    std::smatch match;
    // A bare %d that is followed by a letter, as in "100%done", is ordinary text.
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

std::map<int, std::string> NumberedName::files() const {
    if (!is_numbered()) return {};
    const std::string separators{'/', std::filesystem::path::preferred_separator};
    // The number may be part of a folder's name, so list the last folder that comes before the number.
    const std::string folder = before.substr(0, before.find_last_of(separators) + 1);
    const std::string below = after.substr(std::min(after.find_first_of(separators), after.size()));
    std::map<int, std::string> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const std::string path = fmt::format("{}{}{}", folder, entry.path().filename().string(), below);
        if (const auto number = number_in(path)) files[*number] = path;
    }
    return files;
}

}  // namespace cleave
