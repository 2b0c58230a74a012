#pragma once

#include <concepts>

namespace cleave {

/// How many parts of that size it takes to cover `count`, which is not negative.
template <std::integral Count, std::integral Part>
constexpr auto parts_to_cover(Count count, Part part) {
    return (count + part - 1) / part;
}

template <std::integral Count, std::integral StageUse>
constexpr auto up_to_multiple(Count count, StageUse use) {
    return parts_to_cover(count, use) * use;
}

}  // namespace cleave
