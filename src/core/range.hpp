#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace cleave {

struct Range {
    double low = 0;
    double high = 0;

    /// With no value in it yet, so `low` is above `high`.
    static Range none() { return {HUGE_VAL, -HUGE_VAL}; }

    bool is_empty() const { return low > high; }
    void include(Range other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
    bool operator==(const Range&) const = default;
};

/// From the least finite value to the greatest.
inline Range finite_range(std::span<const float> values) {
    Range range = Range::none();
    for (const float value : values)
        if (std::isfinite(value)) range.include({value, value});
    return range;
}

}  // namespace cleave
