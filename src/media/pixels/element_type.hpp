#pragma once

#include <bit>
#include <optional>

#include "media/pixels/to_float.hpp"

namespace cleave {

/// A numeric type that arrays and TIFFs use, with the function that loads one value as a float.
struct ElementType {
    char kind;  ///< NumPy's code: 'b' (bool), 'i' (signed), 'u' (unsigned) or 'f' (float).
    std::size_t bytes;
    float (*load)(const char*, std::endian, ToFloatConverter&);
};

std::optional<ElementType> find_element_type(char kind, std::size_t bytes);

}  // namespace cleave
