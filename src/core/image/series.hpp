#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace cleave {

/// Describes the x axis that a table's values are plotted against, and the names of both columns.
struct Series {
    enum class Scale : std::uint8_t {
        Number,
        Date,       ///< seconds since 1970
        DayOfYear,  ///< seconds since 1970, for dates that were written without a year
        TimeOfDay,  ///< seconds since the first midnight
        Duration,   ///< seconds, shown as hours that may exceed 24
    };

    std::string x_name, y_name;  ///< either may be empty
    Scale scale = Scale::Number;

    /// The rows that have an x value, sorted by it, and the x value of each. Both lists are empty if the rows
    /// are evenly spaced and in the file's order.
    std::vector<std::uint32_t> rows;
    std::vector<double> x;

    /// Says why the x column could not be read. The error matters only if the series is drawn.
    std::optional<Error> error;
};

}  // namespace cleave
