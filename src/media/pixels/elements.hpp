#pragma once

#include <bit>
#include <optional>

#include "media/pixels/narrowing.hpp"

namespace cleave {

/// A way that arrays and TIFFs store one number.
struct ElementType {
    char kind;  ///< as NumPy has it: 'b'ool, 'i'nteger, 'u'nsigned or 'f'loat
    std::size_t bytes;
    float (*load)(const char*, std::endian, Narrowing&);
};

std::optional<ElementType> find_element_type(char kind, std::size_t bytes);

}  // namespace cleave
