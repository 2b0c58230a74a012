#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "media/decoded_image.hpp"

namespace cleave {

/// Turns a file's numbers into float32, and keeps track of what that loses.
class Narrowing {
public:
    /// `missing` becomes NaN, and other values are shifted as `numbers` says.
    explicit Narrowing(std::optional<double> missing, const StoredNumbers& numbers = {})
        : missing_(missing.value_or(NAN)), numbers_(numbers), inverse_scale_(1 / numbers.scale) {}

    template <typename Number>
    float operator()(Number stored) {
        constexpr int digits = std::numeric_limits<Number>::digits;
        constexpr bool is_wide = digits > std::numeric_limits<float>::digits;
        using Exact = std::conditional_t<(digits > std::numeric_limits<double>::digits), long double, double>;
        using Compared = std::conditional_t<is_wide, double, float>;
        if constexpr (is_wide) seen_.is_wide = true;
        if (static_cast<Compared>(stored) == static_cast<Compared>(missing_)) return NAN;
        const auto exact = static_cast<Exact>(stored);
        if constexpr (is_wide || std::is_floating_point_v<Number>) {
            if (const auto value = static_cast<double>(stored); std::isfinite(value)) {
                include(value, std::is_integral_v<Number>);
                if (is_wide && static_cast<float>(stored) != exact) seen_.has_rounded = true;
                if (is_wide && --until_sample_ == 0) take_sample(value);
            }
        }
        return static_cast<float>((exact - numbers_.offset) * inverse_scale_);
    }

    /// Gives the reading its numbers, and notes any shift.
    void report(DecodedImage& reading) const;

private:
    void include(double value, bool is_integer) {
        const double magnitude = std::abs(value);
        seen_.low = std::min(seen_.low, value);
        seen_.high = std::max(seen_.high, value);
        if (magnitude > 0) seen_.least = std::min(seen_.least, magnitude);
        if (!is_integer && !seen_.has_fractions)
            seen_.has_fractions = magnitude > 0x1p53 || std::trunc(value) != value;
    }

    void take_sample(double value);

    double missing_;
    StoredNumbers numbers_;
    double inverse_scale_;
    SeenNumbers seen_;
    std::vector<double> sample_;  // every so many of the wide numbers
    std::size_t sample_step_ = 1, until_sample_ = 1;
};

/// Sets the reading's image and numbers from `decode`, which is called again if the numbers need a shift.
void read_numbers(DecodedImage& reading, const ReadOptions& options,
                  const std::function<Image(Narrowing&)>& decode);

using ReadPlane = std::function<DecodedImage(std::size_t plane, const StoredNumbers&)>;

/// The first of `count` planes, with numbers that suit them all. It may have to read every one.
DecodedImage read_first_of(std::size_t count, const ReadPlane& read);

}  // namespace cleave
