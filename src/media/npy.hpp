#pragma once

#include <string>
#include <string_view>

#include "core/image.hpp"

// NumPy's format for one array: a signature, a version, a Python dictionary as text, and the values.
namespace cleave {

bool is_npy(std::string_view bytes);

/// Versions 1 to 3; bool and every integer and float type; either byte order; C or Fortran order.
Image decode_npy(std::string_view bytes);

/// float32, HxW or HxWx4.
std::string encode_npy(const Image& image);

}  // namespace cleave
