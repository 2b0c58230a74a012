#pragma once

#include <cstddef>
#include <string>

#include "compiler/graph/units.hpp"
#include "core/image/image.hpp"

namespace cleave {

/// An array of at most this many pixels is small enough to be read as numbers.
inline constexpr std::size_t max_small_array = 512;

/// The values of one stage or input: all of them if it is small, and otherwise its top left corner.
struct ArrayExcerpt {
    std::string name;
    Size whole;
    Image values;
    Units units;

    /// Returns a value in the units of the input's file. An integer is exact.
    double at(int x, int y, int channel) const;

    /// Returns a value as text. A whole number has all its digits, and any other has four or more.
    std::string text_at(int x, int y, int channel) const;
};

/// Returns the size of the excerpt from an array of that size.
Size excerpt_size(Size whole);

}  // namespace cleave
