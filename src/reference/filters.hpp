// Declares reference versions of some of the library's filters. They are only for opaque pictures with no
// missing values.

#pragma once

#include "reference/reference.hpp"

namespace cleave::reference {

Picture gaussian(const Picture& in, double sigma);
Picture median(const Picture& in, int radius);
Picture dilate(const Picture& in, int radius);

/// Returns the mean of the whole picture as one pixel, as the `reduce` stage does.
Picture mean_of_all(const Picture& in);

/// Equalises the histogram of a one-channel picture. The bins cover the values from 0 to 1.
Picture equalize(const Picture& in, int bins);

}  // namespace cleave::reference
