#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "media/reading.hpp"

namespace cleave {

/// Turns a file's numbers into float32, and keeps count of what that loses.
class Narrowing {
public:
    /// `missing` becomes NaN.
    explicit Narrowing(std::optional<double> missing) : missing_(missing.value_or(NAN)) {}

    template <typename Number>
    float operator()(Number stored) {
        const auto value = static_cast<float>(stored);
        if constexpr (std::numeric_limits<Number>::digits <= std::numeric_limits<float>::digits) {
            return value == static_cast<float>(missing_) ? NAN : value;
        } else {
            if (static_cast<double>(stored) == missing_) return NAN;
            const auto exact = static_cast<long double>(stored);
            if (std::isfinite(value)) {
                low_ = std::min(low_, exact);
                high_ = std::max(high_, exact);
                has_rounded_ = has_rounded_ || value != exact;
            } else if (std::isfinite(exact)) {
                ++overflows_;
            }
            return value;
        }
    }

    /// Warns of values too large for float32, and of variation too fine for it.
    void report(Reading& reading) const;

private:
    double missing_;
    long double low_ = std::numeric_limits<long double>::infinity(), high_ = -low_;
    bool has_rounded_ = false;
    std::size_t overflows_ = 0;
};

}  // namespace cleave
