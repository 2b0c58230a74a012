#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace cleave {

/// Two pictures agree if no value differs by more than this fraction of their range.
inline constexpr double agreement_tolerance = 2.0 / 255;

/// The position and size of one difference between two pictures.
struct Difference {
    /// The difference as a fraction of the range. It is infinite if only one picture has NaN or an infinity.
    double share = 0;
    int x = 0, y = 0, channel = 0;
    float expected = 0, actual = 0;
    double tolerance = agreement_tolerance + 1e-6;

    bool agrees() const { return share <= tolerance; }
};

/// Returns text such as "identical" or "DIFFERS at (3, 4), channel 0: 0.5, not 0.25".
std::string in_words(const Difference& difference);

/// The frame at which pictures are compared. A simulation takes only a few steps, because a chaotic one soon
/// amplifies any difference in rounding.
inline constexpr FrameInputs checked_frame{.time = 1.5, .frame = 90, .steps = 4};

/// Returns the largest difference between `actual` and the first expected picture. A value that lies between
/// those of the expected pictures counts as equal. The range is that of the first picture's finite values,
/// and for colour it includes 0..1.
Difference worst_difference(std::span<const Image> expected, const Image& actual);

/// Returns a one-channel image of each pixel's largest difference, as a fraction of the range.
Image differences(const Image& expected, const Image& actual);

/// Returns the first difference, in reading order, that is too large. If there is none, returns the largest.
Difference first_difference(std::span<const Image> expected, const Image& actual);

/// Does the same for pictures of one shape that should be equal. Whole numbers must be. Floats may differ by
/// as much as another order of adding would cause, which is taken as 1e-5 of their range or of their greatest
/// size.
Difference first_inexact_value(const Image& expected, const Image& actual);

/// Returns the picture of `reference`. If that disagrees with `actual`, the two nudged pictures that
/// compare_with describes follow it.
std::vector<Image> acceptable_pictures(const Request& reference, const Image& actual, Engine& engine,
                                       const std::function<Image(const Request&)>& draw);

/// Returns the largest difference between `actual` and the picture of `reference`. Next to a threshold, or
/// between two entries of a table, rounding can send a pixel either way. So if the pictures disagree,
/// `reference` is drawn again with its parameters nudged slightly down and up, and any value in between is
/// accepted.
Difference compare_with(const Request& reference, const Image& actual, Engine& engine,
                        const std::function<Image(const Request&)>& draw);

/// Compares in the same way at checked_frame. `expected` is the picture of `reference`, already rendered.
Difference compare_with(const Request& reference, const Image& expected, const Image& actual, Engine& engine);

/// Returns the request's picture at checked_frame.
Image checked_picture(const Request& request, Engine& engine);

}  // namespace cleave
