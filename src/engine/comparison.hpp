#pragma once

#include <functional>

#include "engine/engine.hpp"

namespace cleave {

/// Pictures agree within this share of their range.
inline constexpr double agreement = 2.0 / 255;

struct Difference {
    double share = 0;  ///< of the range; infinite where only one picture has NaN or an infinity
    int x = 0, y = 0, channel = 0;
    float expected = 0, actual = 0;

    bool agrees() const { return share <= agreement + 1e-6; }
};

/// The worst difference of `actual` from the first picture. A value that lies between those of the
/// pictures counts as equal. Colour has the range 0..1 at least; one channel has its finite range.
Difference worst_difference(std::span<const Image> expected, const Image& actual);

/// As worst_difference, from the picture of `reference`. Right beside a threshold or a table's step,
/// rounding may tip a pixel either way. So if the pictures disagree, `reference` is drawn again with its
/// numbers nudged down and up by a hair, and whatever lies between is allowed.
Difference compare_with(const Request& reference, const Image& actual, Engine& engine,
                        const std::function<Image(const Request&)>& draw);

}  // namespace cleave
