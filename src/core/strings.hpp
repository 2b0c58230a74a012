#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

using Strings = std::vector<std::string>;

template <typename Items, typename NameOf>
Strings names_of(const Items& items, NameOf name_of) {
    Strings names;
    for (const auto& item : items) names.emplace_back(std::invoke(name_of, item));
    return names;
}

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

/// The pieces between any of the separators, without empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Whether it is one of `words`, which have spaces between them.
bool is_among(std::string_view word, std::string_view words);

/// The place of `name`: an exact match, else the only one that differs in letter case alone.
std::optional<std::size_t> find_name(const Strings& names, std::string_view name);

/// The likeliest meaning of a mistyped name, if any is close.
std::optional<std::string> nearest_name(const Strings& names, std::string_view name);

/// "unknown `what` 'name'", then the nearest name or else all of them.
std::string unknown_name(std::string_view what, std::string_view name, const Strings& names);

/// As find_name, but throws an Error that reads as unknown_name.
std::size_t require_name(const Strings& names, std::string_view name, std::string_view what);

}  // namespace cleave
