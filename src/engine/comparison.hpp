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

/// As "identical", or "DIFFERS at (3, 4), channel 0: 0.5, not 0.25".
std::string in_words(const Difference& difference);

/// When pictures are compared. A simulation takes only a few steps, as chaos would part any two ways of
/// rounding.
inline constexpr FrameInputs checked_frame{.time = 1.5, .frame = 90, .steps = 4};

/// The worst difference of `actual` from the first picture. A value that lies between those of the
/// pictures counts as equal. Colour has the range 0..1 at least; one channel has its finite range.
Difference worst_difference(std::span<const Image> expected, const Image& actual);

/// Each pixel's worst difference, as a share of the range, in one channel.
Image differences(const Image& expected, const Image& actual);

/// The first pixel, in reading order, that disagrees; else as worst_difference.
Difference first_difference(std::span<const Image> expected, const Image& actual);

/// The picture of `reference`, and two more if that disagrees with `actual`, as compare_with describes.
std::vector<Image> pictures_to_allow(const Request& reference, const Image& actual, Engine& engine,
                                     const std::function<Image(const Request&)>& draw);

/// As worst_difference, from the picture of `reference`. Right beside a threshold or a table's step,
/// rounding may tip a pixel either way. So if the pictures disagree, `reference` is drawn again with its
/// numbers nudged down and up by a hair, and whatever lies between is allowed.
Difference compare_with(const Request& reference, const Image& actual, Engine& engine,
                        const std::function<Image(const Request&)>& draw);

/// The same at checked_frame, where `expected` is the picture of `reference`.
Difference compare_with(const Request& reference, const Image& expected, const Image& actual, Engine& engine);

/// The picture at checked_frame.
Image checked_picture(const Request& request, Engine& engine);

}  // namespace cleave
