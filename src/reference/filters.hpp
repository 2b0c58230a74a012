#pragma once

#include "reference/reference.hpp"

// Some of the library's filters, from their definitions, for opaque pictures with no missing values.
namespace cleave::reference {

Picture gaussian(const Picture& in, double sigma);
Picture median(const Picture& in, int radius);
Picture dilate(const Picture& in, int radius);

/// One pixel, as from `reduce`.
Picture mean_of_all(const Picture& in);

/// Of one channel, with bins from 0 to 1.
Picture equalize(const Picture& in, int bins);

}  // namespace cleave::reference
