#pragma once

#include <cmath>
#include <span>
#include <string_view>

#include "core/range.hpp"
#include "language/typed/types.hpp"

// This is interval arithmetic for OpenCL C's numbers. Each result holds every value that a device could
// compute.
namespace cleave {

/// The numbers `scale * axis + n` for every n in a range, where `axis` is the pixel's x, its y, or 0. A float
/// whose range is infinite may also be NaN.
struct Interval {
    enum class Axis { None, X, Y };

    static constexpr int member_count = 3;
    Range offsets{-HUGE_VAL, HUGE_VAL};
    Axis axis = Axis::None;
    double scale = 1;

    static Interval exactly(double value) { return {{value, value}}; }
    static Interval any(typed::Scalar scalar) { return {limits_of(scalar)}; }

    /// Returns the range of the values over all the pixels of any picture.
    Range values() const;
    bool moves_with(const Interval& other) const { return axis == other.axis && scale == other.scale; }
    bool is_finite() const { return std::isfinite(offsets.low) && std::isfinite(offsets.high); }
    bool operator==(const Interval&) const = default;
};

Interval hull(const Interval& a, const Interval& b);

/// Returns the hull with no bound on each side where `next` is outside `before`, so that a loop's analysis
/// ends.
Interval widened(const Interval& before, const Interval& next);

Interval converted(const Interval& value, typed::Scalar from, typed::Scalar to);
Interval apply_operator(std::string_view operation, const Interval& a, const Interval& b,
                        typed::Scalar result);
Interval apply_function(std::string_view name, std::span<const Interval> arguments, typed::Scalar result);

/// Returns the part of an integer's interval in which `value comparison bound` can hold. It may be empty.
Interval restricted(Interval value, std::string_view comparison, const Interval& bound);

}  // namespace cleave
