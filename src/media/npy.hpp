#pragma once

#include <string>
#include <string_view>

#include "media/reading.hpp"

// NumPy's format for one array: a signature, a version, a Python dictionary as text, and the values.
namespace cleave {

bool is_npy(std::string_view bytes);

/// Throws if the start of a file shows it to be unusable or too large.
void check_npy_header(std::string_view head);

/// Versions 1 to 3; bool and every integer and float type; either byte order; C or Fortran order.
Reading decode_npy(std::string_view bytes, const ReadOptions& options);

/// float32, HxW or HxWx4.
std::string encode_npy(const Image& image);

}  // namespace cleave
