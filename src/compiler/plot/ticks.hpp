#pragma once

#include "core/image/series.hpp"
#include "core/range.hpp"

namespace cleave {

inline constexpr double day_s = 86400;

/// Round places along an axis, from the least to the greatest.
struct Ticks {
    struct Tick {
        double value;
        std::string label;
    };

    std::vector<Tick> all;
    std::string day;  ///< that all of them lie in, if their labels give only times
};

/// Those within `range`, about `least_step` apart or more. A range of one value has that as its tick.
Ticks ticks_of(Range range, double least_step, Series::Scale scale = Series::Scale::Number);

}  // namespace cleave
