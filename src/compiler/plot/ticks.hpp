#pragma once

#include <string>
#include <vector>

#include "core/image/series.hpp"
#include "core/range.hpp"

namespace cleave {

inline constexpr double day_s = 86400;

/// The labelled round values along an axis, in ascending order.
struct Ticks {
    /// One value on the axis, and its label.
    struct Tick {
        double value;
        std::string label;
    };

    std::vector<Tick> all;
    std::string day;  ///< the date of all the ticks, if their labels give only times
};

/// Returns the ticks within `range`, at least about `min_step` apart. A range of one value has that value as
/// its only tick.
Ticks ticks_of(Range range, double min_step, Series::Scale scale = Series::Scale::Number);

}  // namespace cleave
