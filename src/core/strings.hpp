#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

using Strings = std::vector<std::string>;

/// Returns the string that `name_of` gives for each item. `name_of` may be a function or a member pointer.
template <typename Items, typename NameOf>
Strings strings_of(const Items& items, NameOf name_of) {
    Strings names;
    for (const auto& item : items) names.emplace_back(std::invoke(name_of, item));
    return names;
}

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

/// Returns the non-empty pieces of `text`. Each character of `separators` ends a piece.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Returns whether `word` is in `words`, which is a space-separated list.
bool is_in_word_list(std::string_view word, std::string_view words);

/// Returns the index of `name`. Without an exact match, it accepts a single match that ignores letter case.
std::optional<std::size_t> find_name(const Strings& names, std::string_view name);

/// Returns the entry of `names` that is closest to a mistyped name, if any is close enough.
std::optional<std::string> nearest_name(const Strings& names, std::string_view name);

/// Returns the message "unknown `what` 'name'", followed by the closest name or else by a list of all names.
std::string unknown_name(std::string_view what, std::string_view name, const Strings& names);

/// Returns the index that find_name gives, or throws an Error with the message of unknown_name.
std::size_t require_name(const Strings& names, std::string_view name, std::string_view what);

}  // namespace cleave
