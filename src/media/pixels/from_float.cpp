#include "media/pixels/from_float.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/error.hpp"

namespace cleave {
namespace {

template <typename Number>
void store_number(Number number, void* place) {
    std::memcpy(place, &number, sizeof number);
}

template <typename Integer>
void store_nearest(long double number, void* place) {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(number) || number < Limits::min() || number > Limits::max())
        throw Error(
            "whole numbers beyond 2^53 need 64-bit integers, which cannot hold the result's {}; subtract "
            "the least value from the input first",
            static_cast<double>(number));
    store_number(static_cast<Integer>(number), place);
}

}  // namespace

FromFloatConverter::FromFloatConverter(const StoredNumbers& numbers, const Image& example)
    : numbers_(example.integers ? StoredNumbers{} : numbers), has_alpha_(!example.is_data) {
    if (example.integers) {
        kind_ = example.integers->is_signed ? 'i' : 'u';
        return;
    }
    const NumberStatistics& seen = numbers.seen;
    const double largest = std::max(-seen.low, seen.high);
    if (numbers.has_underflowed)
        throw Error(
            "float32 cannot hold the input's {:g} beside its {:g}, so its values cannot come back; if "
            "either stands for no data, name it with --missing",
            seen.least, largest);
    if (numbers.offset != 0 && !seen.has_fractions && !numbers.has_rounded_integers && largest >= 0x1p53)
        kind_ = seen.high >= 0x1p63 ? 'u' : 'i';
}

void FromFloatConverter::store(const void* sample, std::size_t channel, void* place) const {
    if (!numbers_.is_shifted()) {
        std::memcpy(place, sample, sizeof(float));
        return;
    }
    float value = 0;
    std::memcpy(&value, sample, sizeof value);
    const bool is_alpha = has_alpha_ && channel == 3;
    if (kind_ == 'f') return store_number(is_alpha ? value : numbers_.stored(value), place);
    const long double whole = static_cast<long double>(is_alpha ? 0 : numbers_.offset) + std::round(value);
    if (kind_ == 'u') return store_nearest<std::uint64_t>(whole, place);
    store_nearest<std::int64_t>(whole, place);
}

}  // namespace cleave
