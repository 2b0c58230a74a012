#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace cleave {

/// A file name in which %d, or a padded form such as %04d, may stand for a number.
struct NumberedName {
    NumberedName() = default;
    explicit NumberedName(const std::string& pattern);

    bool is_numbered() const { return digits > 0; }

    /// Returns the name with the number filled in. A name that is not numbered is returned unchanged.
    std::string with(int number) const;

    /// Returns the number for which `with` gives that name, if there is one.
    std::optional<int> number_in(std::string_view name) const;

    /// Returns the existing files that match the pattern, keyed by their numbers.
    std::map<int, std::string> files() const;

    std::string before, after;
    int digits = 0;
};

}  // namespace cleave
