#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace cleave {

/// A fast lookup table for a smooth function such as a power, accurate to about one part in a million. The
/// table is indexed by a float's leading bits, so it is as precise in the shadows as in the highlights.
class FastCurve {
public:
    /// `exact` is called only with values of 0 or more. Negative values use f(-x) = -f(x).
    explicit FastCurve(std::function<double(double)> exact) : exact_(std::move(exact)) {
        for (std::uint32_t bits = lowest; bits <= highest; bits += step)
            table_.push_back(static_cast<float>(exact_(std::bit_cast<float>(bits))));
    }

    float operator()(float value) const {
        const std::uint32_t place = std::bit_cast<std::uint32_t>(value) - lowest;
        if (place >= highest - lowest) return beyond_table(value);
        const float* entry = &table_[place / step];
        return entry[0] + (entry[1] - entry[0]) * (static_cast<float>(place % step) / step);
    }

private:
    static constexpr std::uint32_t lowest = std::bit_cast<std::uint32_t>(0x1p-20f),
                                   highest = std::bit_cast<std::uint32_t>(0x1p6f), step = 1 << 14;

    float beyond_table(float value) const {
        if (value < 0) return -(*this)(-value);
        return value >= 0 ? static_cast<float>(exact_(value)) : value;
    }

    std::function<double(double)> exact_;
    std::vector<float> table_;
};

}  // namespace cleave
