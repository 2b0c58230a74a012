#pragma once

#include <string>

#include "plan/buffer_layout.hpp"

// These functions choose among the macros and the conversions in kernels/engine/storage.h.

namespace cleave {

/// Returns the type of a buffer's elements in OpenCL C.
std::string element_type(const BufferLayout& layout);

/// Returns the number of elements that a buffer has for each pixel.
int elements_per_pixel(const BufferLayout& layout);

/// Returns how many 32-bit numbers a kernel needs to hold one pixel.
int words_per_pixel(Format format);

/// Returns the line that defines NAME_load, NAME_store and NAME_rounded for that layout, whatever its size.
/// With `in_lanes`, they get the suffix _lanes, and there is also NAME_gather_lanes.
std::string access_definition(std::string_view name, const BufferLayout& layout, bool in_lanes = false);

/// Returns the type of one pixel, or of sixteen in lanes.
std::string pixel_type(Format format, bool in_lanes);

/// Returns the expression that converts `pixel` from one format to another.
std::string converted_pixel(const std::string& pixel, Format from, Format to, bool in_lanes = false);

}  // namespace cleave
