#include "session/array_excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleave {

double ArrayExcerpt::at(int x, int y, int channel) const {
    if (values.integers)
        return static_cast<double>(values.integers->at(static_cast<std::size_t>(y) * values.size.width + x));
    const float held = values.at(x, y, channel);
    return channel == 3 && !values.is_data ? held : units.true_value(held);
}

std::string ArrayExcerpt::text_at(int x, int y, int channel) const {
    const double value = at(x, y, channel), size = std::abs(value);
    if (std::isnan(value)) return "NaN";
    if (value == 0) return "0";
    if (value == std::round(value) && size < 1e10) return fmt::format("{:.0f}", value);
    return size >= 1000 && size < 1e7 ? fmt::format("{:.1f}", value) : fmt::format("{:.4g}", value);
}

Size excerpt_size(Size whole) {
    constexpr int max_rows = 4, max_columns = 8;
    if (whole.area() <= max_small_array) return whole;
    const int rows = std::min(whole.height, max_rows);
    return {std::min(whole.width, max_rows * max_columns / rows), rows};
}

}  // namespace cleave
