#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/range.hpp"

namespace cleave {

/// Returns the range of the middle 98% of sorted values. At least one value is left out at each end. Returns
/// nothing if there are too few values to tell outliers from the rest.
template <typename Number>
std::optional<Range> central_range(const std::vector<Number>& sorted) {
    constexpr std::size_t fewest = 8;
    if (sorted.size() < fewest) return std::nullopt;
    const std::size_t tail = std::max<std::size_t>(1, sorted.size() / 100);
    return Range{sorted[tail], sorted[sorted.size() - 1 - tail]};
}

}  // namespace cleave
