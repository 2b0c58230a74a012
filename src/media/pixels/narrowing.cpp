#include "media/pixels/narrowing.hpp"

#include <cfloat>

#include "core/error.hpp"

namespace cleave {
namespace {

SeenNumbers together(const SeenNumbers& a, const SeenNumbers& b) {
    return {.low = std::min(a.low, b.low),
            .high = std::max(a.high, b.high),
            .least = std::min(a.least, b.least),
            .is_wide = a.is_wide || b.is_wide,
            .has_rounded = a.has_rounded || b.has_rounded,
            .has_fractions = a.has_fractions || b.has_fractions,
            .has_narrow_bulk = a.has_narrow_bulk || b.has_narrow_bulk};
}

/// A picture needs a few steps for each entry of a colour table.
bool is_too_narrow_for_float(double span, double magnitude) {
    return span < 512 * FLT_EPSILON * magnitude;
}

/// A span of a double's last few digits is only the error of whatever computed a constant.
bool is_variation(double span, double magnitude) {
    return span > 8 * DBL_EPSILON * magnitude;
}

/// The bulk is all but the lowest and the highest hundredth, and at least one value at each end.
bool has_narrow_bulk(std::vector<double> sample) {
    constexpr std::size_t fewest = 8;
    if (sample.size() < fewest) return false;
    std::ranges::sort(sample);
    const auto span_without = [&](std::size_t tail) {
        return sample[sample.size() - 1 - tail] - sample[tail];
    };
    const double magnitude = std::abs(sample[sample.size() / 2]);
    return is_too_narrow_for_float(span_without(std::max<std::size_t>(1, sample.size() / 100)), magnitude) &&
           is_variation(span_without(sample.size() / 4), magnitude);
}

void choose_offset(StoredNumbers& numbers) {
    const SeenNumbers& seen = numbers.seen;
    if (!seen.has_rounded) return;
    const double largest = std::max(-seen.low, seen.high), span = seen.high - seen.low;
    // Beyond 2^53 the ends of the span have themselves been rounded, by up to 2048 each.
    const bool keeps_integers = !seen.has_fractions && span <= 0x1p24 - (largest > 0x1p53 ? 4096 : 0);
    const bool keeps_variation = is_too_narrow_for_float(span, largest) && is_variation(span, largest);
    if (keeps_integers || keeps_variation) numbers.offset = seen.low;
    numbers.has_rounded_integers = !seen.has_fractions && !keeps_integers;
    numbers.has_flattened = seen.has_fractions && seen.has_narrow_bulk && !keeps_variation;
}

void choose_scale(StoredNumbers& numbers) {
    // Within 2^±100, the sum of the largest picture's values is finite, and their differences are normal.
    // Within 2^±60, so are their squares.
    constexpr int for_sums = 100, for_squares = 60, lowest_with_an_inverse = -1000;
    const SeenNumbers& seen = numbers.seen;
    const double largest = std::max(numbers.offset - seen.low, seen.high - numbers.offset);
    if (largest <= 0) return;
    const int top = std::ilogb(largest);
    if (top < -for_sums) numbers.scale = std::ldexp(1.0, std::max(top, lowest_with_an_inverse));
    if (top < for_sums) return;
    const double least = numbers.offset != 0 ? largest : seen.least;
    const double scale =
        std::ldexp(1.0, std::clamp(std::ilogb(least) + for_sums, top - for_sums, top - for_squares));
    const bool would_vanish = least / scale < FLT_MIN;
    if (would_vanish && largest <= FLT_MAX) return;
    numbers.scale = scale;
    numbers.has_vanished = would_vanish;
}

StoredNumbers numbers_for(const SeenNumbers& seen) {
    StoredNumbers numbers{.seen = seen};
    choose_offset(numbers);
    choose_scale(numbers);
    return numbers;
}

void set_numbers(DecodedImage& reading, StoredNumbers numbers) {
    numbers.is_deep = reading.description.numbers.is_deep;
    reading.description.numbers = numbers;
}

}  // namespace

void Narrowing::take_sample(double value) {
    // The step stays odd, so that it does not keep to one column of a grid.
    constexpr std::size_t most = 6000, thinning = 3;
    sample_.push_back(value);
    if (sample_.size() == most) {
        for (std::size_t i = 0; i < most / thinning; ++i) sample_[i] = sample_[i * thinning];
        sample_.resize(most / thinning);
        sample_step_ *= thinning;
    }
    until_sample_ = sample_step_;
}

void Narrowing::report(DecodedImage& reading) const {
    set_numbers(reading, numbers_);
    reading.description.numbers.seen = seen_;
    reading.description.numbers.seen.has_narrow_bulk = seen_.has_rounded && has_narrow_bulk(sample_);
    if (!numbers_.is_shifted()) return;
    reading.note(
        fmt::format("to suit float32, kernels get its values{}{}",
                    numbers_.offset != 0 ? fmt::format(" less {}", numbers_.offset) : "",
                    numbers_.scale != 1 ? fmt::format(" divided by 2^{}", std::ilogb(numbers_.scale)) : ""));
}

void read_numbers(DecodedImage& reading, const ReadOptions& options,
                  const std::function<Image(Narrowing&)>& decode) {
    const auto read = [&](std::size_t /*plane*/, const StoredNumbers& numbers) {
        Narrowing narrow(options.missing, numbers);
        DecodedImage attempt = reading;
        attempt.image = decode(narrow);
        narrow.report(attempt);
        return attempt;
    };
    reading = options.numbers ? read(0, *options.numbers) : read_first_of(1, read);
}

DecodedImage read_first_of(std::size_t count, const ReadPlane& read) {
    DecodedImage first = read(0, {});
    if (first.image.depth != 0) return first;
    SeenNumbers seen = first.description.numbers.seen;
    const auto include_every = [&](std::size_t step) {
        for (std::size_t i = step; i < count; i += step) {
            try {
                seen = together(seen, read(count - i, {}).description.numbers.seen);
            } catch (const Error&) {
                continue;  // a bad plane is reported if it is ever wanted
            }
        }
    };
    // Leaving float32 as it is loses nothing, so a few of its planes are enough to decide on that.
    const std::size_t sampling_step = std::max<std::size_t>(1, count / 3);
    include_every(sampling_step);
    if (sampling_step > 1 && (seen.is_wide || numbers_for(seen).is_shifted())) include_every(1);

    const StoredNumbers numbers = numbers_for(seen);
    if (numbers.is_shifted()) first = read(0, numbers);
    set_numbers(first, numbers);
    return first;
}

}  // namespace cleave
