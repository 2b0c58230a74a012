#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "media/decoded_image.hpp"

namespace cleave {

/// Converts a file's numbers to float32, and records what the conversion loses.
class ToFloatConverter {
public:
    /// The value `missing` becomes NaN. Other values get the offset and scale in `numbers`.
    explicit ToFloatConverter(std::optional<double> missing, const StoredNumbers& numbers = {})
        : missing_(missing.value_or(NAN)), numbers_(numbers), inverse_scale_(1 / numbers.scale) {}

    template <typename Number>
    float operator()(Number stored) {
        constexpr int digits = std::numeric_limits<Number>::digits;
        constexpr bool is_wide = digits > std::numeric_limits<float>::digits;
        using ExactType =
            std::conditional_t<(digits > std::numeric_limits<double>::digits), long double, double>;
        using ComparisonType = std::conditional_t<is_wide, double, float>;
        if constexpr (is_wide) seen_.is_wide = true;
        if (static_cast<ComparisonType>(stored) == static_cast<ComparisonType>(missing_)) return NAN;
        const auto exact = static_cast<ExactType>(stored);
        if constexpr (is_wide || std::is_floating_point_v<Number>) {
            if (const auto value = static_cast<double>(stored); std::isfinite(value)) {
                include(value, std::is_integral_v<Number>);
                if (is_wide && static_cast<float>(stored) != exact) seen_.has_rounded = true;
                if (is_wide && --until_sample_ == 0) take_sample(value);
                if (is_wide && numbers_.modulus != 0)
                    return static_cast<float>(std::fmod(value, numbers_.modulus));
            }
        }
        return static_cast<float>((exact - numbers_.offset) * inverse_scale_);
    }

    /// Stores the offset, scale and statistics in the image's description, and adds a note if the values were
    /// shifted.
    void report(DecodedImage& decoded) const;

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
    NumberStatistics seen_;
    std::vector<double> sample_;  // An evenly spaced sample of the values that are wider than float32.
    std::size_t sample_step_ = 1, until_sample_ = 1;
};

/// Sets the image and its StoredNumbers by calling `decode`. If the values need an offset or a scale,
/// `decode` is called a second time.
void read_numbers(DecodedImage& decoded, const ReadOptions& options,
                  const std::function<Image(ToFloatConverter&)>& decode);

using ReadPlane = std::function<DecodedImage(std::size_t plane, const StoredNumbers&)>;

/// Returns the first of `count` planes, with an offset and scale that suit all of them. Choosing those may
/// require reading every plane. A lone plane also gets its `integers`, if its floats do not equal them.
DecodedImage read_first_of(std::size_t count, const ReadPlane& read);

}  // namespace cleave
