#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace cleave {

/// A file's name in which %d, or %04d with any width, may stand for a number.
struct NumberedName {
    NumberedName() = default;
    explicit NumberedName(const std::string& pattern);

    bool is_numbered() const { return digits > 0; }

    /// The name itself if it is not numbered.
    std::string with(int number) const;

    /// The number for which `with` gives that name, if any.
    std::optional<int> number_in(std::string_view name) const;

    /// The files that have such a name, by their numbers.
    std::map<int, std::string> files() const;

    std::string before, after;
    int digits = 0;
};

}  // namespace cleave
