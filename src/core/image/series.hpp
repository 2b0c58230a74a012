#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cleave {

/// What a table's values are drawn against, and what its columns are called.
struct Series {
    enum class Scale : std::uint8_t {
        Number,
        Date,       ///< seconds since 1970
        DayOfYear,  ///< the same, for dates that have no year of their own
        TimeOfDay,  ///< seconds since the first midnight
        Duration,   ///< seconds, written as hours that may pass 24
    };

    std::string x_name, y_name;  ///< either may be empty
    Scale scale = Scale::Number;

    /// The rows that have an x, from the least x to the greatest, and the x of each. Both are empty if the
    /// rows are evenly spaced, in the file's order.
    std::vector<std::uint32_t> rows;
    std::vector<double> x;

    std::string error;  ///< why the x column cannot be read, which matters only if the series is drawn
};

}  // namespace cleave
