#pragma once

#include "reference/reference.hpp"

// Some of the library's filters, from their definitions, for one channel with no missing values.
namespace cleave::reference {

Picture gaussian(const Picture& in, double sigma);
Picture median(const Picture& in, int radius);
Picture dilate(const Picture& in, int radius);

}  // namespace cleave::reference
