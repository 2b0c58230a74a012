#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace cleave {

/// A closed interval of numbers.
struct Range {
    static constexpr int member_count = 2;
    double low = 0;
    double high = 0;

    /// Returns an empty range, in which `low` is above `high`.
    static Range none() { return {HUGE_VAL, -HUGE_VAL}; }

    bool is_empty() const { return low > high; }
    void include(Range other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
    bool operator==(const Range&) const = default;
};

inline Range intersection(Range a, Range b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

/// Returns the range, or 0 to 0 if it is empty.
inline Range or_zero(Range range) {
    return range.is_empty() ? Range{} : range;
}

/// The least and greatest finite values of a picture.
struct ValueRanges {
    Range of_luminance = Range::none(), of_channels = Range::none();

    void include(const ValueRanges& other) {
        of_luminance.include(other.of_luminance);
        of_channels.include(other.of_channels);
    }
};

/// Returns the range from the least finite value to the greatest.
inline Range finite_range(std::span<const float> values) {
    Range range = Range::none();
    for (const float value : values)
        if (std::isfinite(value)) range.include({value, value});
    return range;
}

}  // namespace cleave
