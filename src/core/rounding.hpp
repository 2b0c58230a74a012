#pragma once

#include <concepts>

namespace cleave {

/// Divides and rounds up. `count` must not be negative.
template <std::integral Count, std::integral Part>
constexpr auto ceil_div(Count count, Part part) {
    return (count + part - 1) / part;
}

/// Rounds `count` up to a multiple of `factor`.
template <std::integral Count, std::integral Factor>
constexpr auto round_up_to_multiple(Count count, Factor factor) {
    return ceil_div(count, factor) * factor;
}

}  // namespace cleave
