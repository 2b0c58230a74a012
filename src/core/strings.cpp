#include "core/strings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns how many insertions, deletions, substitutions and swaps of adjacent letters turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size()][b.size()];
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        pieces.push_back(text.substr(start, text.find_first_of(separators, start) - start));
        start = text.find_first_not_of(separators, start + pieces.back().size());
    }
    return pieces;
}

bool is_in_word_list(std::string_view word, std::string_view words) {
    for (auto at = words.find(word); at < words.size() && !word.empty(); at = words.find(word, at + 1))
        if ((at == 0 || words[at - 1] == ' ') &&
            (at + word.size() == words.size() || words[at + word.size()] == ' '))
            return true;
    return false;
}

std::optional<std::size_t> find_name(const Strings& names, std::string_view name) {
    if (const auto exact = std::ranges::find(names, name); exact != names.end()) return exact - names.begin();
    const auto matches_ignoring_case = [&](const std::string& other) {
        return lower_case(other) == lower_case(name);
    };
    if (std::ranges::count_if(names, matches_ignoring_case) != 1) return std::nullopt;
    return std::ranges::find_if(names, matches_ignoring_case) - names.begin();
}

std::optional<std::string> nearest_name(const Strings& names, std::string_view name) {
    const std::string typed = lower_case(name.substr(0, 100));
    std::optional<std::string> nearest;
    std::size_t least = std::min(typed.size(), std::max<std::size_t>(2, typed.size() / 3) + 1);
    for (const std::string& other : names) {
        const std::size_t distance = edit_distance(typed, lower_case(other.substr(0, 100)));
        if (distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

std::string unknown_name(std::string_view what, std::string_view name, const Strings& names) {
    const std::string unknown = fmt::format("unknown {} '{}'", what, name);
    if (const auto nearest = nearest_name(names, name))
        return fmt::format("{}; did you mean '{}'?", unknown, *nearest);
    if (names.empty()) return unknown + "; there are none";
    return fmt::format("{}; choose from {}", unknown, fmt::join(names, ", "));
}

std::size_t require_name(const Strings& names, std::string_view name, std::string_view what) {
    if (const auto index = find_name(names, name)) return *index;
    throw Error("{}", unknown_name(what, name, names));
}

}  // namespace cleave
