#include "media/pixels/to_float.hpp"

#include <cfloat>

#include "core/error.hpp"
#include "media/pixels/central_range.hpp"

namespace cleave {
namespace {

/// Returns whether float32 has too few steps across `span`. A picture needs a few steps for each entry of a
/// colour table.
bool is_too_narrow_for_float(double span, double magnitude) {
    return span < 512 * FLT_EPSILON * magnitude;
}

/// Returns whether `span` is real variation. A span of a double's last few digits is only rounding error in a
/// constant.
bool is_variation(double span, double magnitude) {
    return span > 8 * DBL_EPSILON * magnitude;
}

/// Returns whether the middle 98% of the values do vary, but by too little for float32 to show.
bool has_narrow_bulk(std::vector<double> sample) {
    std::ranges::sort(sample);
    const auto bulk = central_range(sample);
    if (!bulk) return false;
    const std::size_t quarter = sample.size() / 4;
    const double magnitude = std::abs(sample[sample.size() / 2]);
    const double interquartile_range = sample[sample.size() - 1 - quarter] - sample[quarter];
    return is_too_narrow_for_float(bulk->high - bulk->low, magnitude) &&
           is_variation(interquartile_range, magnitude);
}

void choose_offset(StoredNumbers& numbers) {
    const NumberStatistics& seen = numbers.seen;
    if (!seen.has_rounded) return;
    const double largest = std::max(-seen.low, seen.high), span = seen.high - seen.low;
    // Above 2^53, each end of the span has itself been rounded by up to 2048.
    const bool keeps_integers = !seen.has_fractions && span <= 0x1p24 - (largest > 0x1p53 ? 4096 : 0);
    const bool keeps_variation = is_too_narrow_for_float(span, largest) && is_variation(span, largest);
    if (keeps_integers || keeps_variation) numbers.offset = seen.low;
    numbers.has_rounded_integers = !seen.has_fractions && !keeps_integers;
    numbers.outliers_hide_variation = seen.has_fractions && seen.has_narrow_bulk && !keeps_variation;
}

void choose_scale(StoredNumbers& numbers) {
    // If values are within 2^±100, their sum over the largest picture is finite and their differences are
    // normal floats. Within 2^±60, the same holds for their squares.
    constexpr int for_sums = 100, for_squares = 60, lowest_with_an_inverse = -1000;
    const NumberStatistics& seen = numbers.seen;
    const double largest = std::max(numbers.offset - seen.low, seen.high - numbers.offset);
    if (largest <= 0) return;
    const int top = std::ilogb(largest);
    if (top < -for_sums) numbers.scale = std::ldexp(1.0, std::max(top, lowest_with_an_inverse));
    if (top < for_sums) return;
    const double least = numbers.offset != 0 ? largest : seen.least;
    const double scale =
        std::ldexp(1.0, std::clamp(std::ilogb(least) + for_sums, top - for_sums, top - for_squares));
    const bool would_underflow = least / scale < FLT_MIN;
    if (would_underflow && largest <= FLT_MAX) return;
    numbers.scale = scale;
    numbers.has_underflowed = would_underflow;
}

StoredNumbers numbers_for(const NumberStatistics& seen) {
    StoredNumbers numbers{.seen = seen};
    choose_offset(numbers);
    choose_scale(numbers);
    return numbers;
}

/// Returns the file's own numbers if they are whole, fit 32 bits, and differ from the floats that were read.
/// Otherwise it returns null. A missing value becomes 0.
std::shared_ptr<const ExactIntegers> exact_integers(const DecodedImage& decoded, const ReadPlane& read) {
    const StoredNumbers& numbers = decoded.description.numbers;
    const NumberStatistics& seen = numbers.seen;
    const std::vector<float>& values = decoded.image.values;
    const bool fits_signed = seen.low >= -0x1p31 && seen.high < 0x1p31;
    const bool fits_unsigned = seen.low >= 0 && seen.high < 0x1p32;
    if (decoded.image.channels != 1 || !seen.has_rounded || seen.has_fractions ||
        !(fits_signed || fits_unsigned) ||
        std::ranges::any_of(values, [](float value) { return std::isinf(value); }))
        return nullptr;

    // A float is within 128 of such a number, so the number's remainder says which one it stands for.
    constexpr double modulus = 1024;
    const std::vector<float> remainders =
        numbers.has_rounded_integers ? read(0, {.modulus = modulus}).image.values : std::vector<float>{};
    ExactIntegers integers{std::vector<std::uint32_t>(values.size()), fits_signed};
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) continue;
        double number = numbers.stored(values[i]);
        if (i < remainders.size()) number -= std::remainder(number - remainders[i], modulus);
        integers.bits[i] = static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
    }
    return std::make_shared<const ExactIntegers>(std::move(integers));
}

}  // namespace

void ToFloatConverter::take_sample(double value) {
    // The step stays odd, so that the samples do not all come from one column of a grid.
    constexpr std::size_t most = 6000, thinning = 3;
    sample_.push_back(value);
    if (sample_.size() == most) {
        for (std::size_t i = 0; i < most / thinning; ++i) sample_[i] = sample_[i * thinning];
        sample_.resize(most / thinning);
        sample_step_ *= thinning;
    }
    until_sample_ = sample_step_;
}

void ToFloatConverter::report(DecodedImage& decoded) const {
    decoded.description.numbers = numbers_;
    decoded.description.numbers.seen = seen_;
    decoded.description.numbers.seen.has_narrow_bulk = seen_.has_rounded && has_narrow_bulk(sample_);
    if (!numbers_.is_shifted()) return;
    decoded.note(
        fmt::format("to suit float32, kernels get its values{}{}",
                    numbers_.offset != 0 ? fmt::format(" less {}", numbers_.offset) : "",
                    numbers_.scale != 1 ? fmt::format(" divided by 2^{}", std::ilogb(numbers_.scale)) : ""));
}

void read_numbers(DecodedImage& decoded, const ReadOptions& options,
                  const std::function<Image(ToFloatConverter&)>& decode) {
    const auto read = [&](std::size_t /*plane*/, const StoredNumbers& numbers) {
        ToFloatConverter to_float(options.missing, numbers);
        DecodedImage attempt = decoded;
        attempt.image = decode(to_float);
        to_float.report(attempt);
        return attempt;
    };
    decoded = options.numbers ? read(0, *options.numbers) : read_first_of(1, read);
}

DecodedImage read_first_of(std::size_t count, const ReadPlane& read) {
    DecodedImage first = read(0, {});
    if (first.image.depth != 0) return first;
    NumberStatistics seen = first.description.numbers.seen;
    const auto include_every = [&](std::size_t step) {
        for (std::size_t i = step; i < count; i += step) {
            try {
                seen = together(seen, read(count - i, {}).description.numbers.seen);
            } catch (const Error&) {
                continue;  // A bad plane is reported later, if it is ever needed.
            }
        }
    };
    // Leaving float32 data unshifted loses nothing, so a few planes are enough to make that decision.
    const std::size_t sampling_step = std::max<std::size_t>(1, count / 3);
    include_every(sampling_step);
    if (sampling_step > 1 && (seen.is_wide || numbers_for(seen).is_shifted())) include_every(1);

    const StoredNumbers numbers = numbers_for(seen);
    if (numbers.is_shifted()) first = read(0, numbers);
    first.description.numbers = numbers;
    if (count == 1 && !first.image.integers) first.image.integers = exact_integers(first, read);
    return first;
}

}  // namespace cleave
