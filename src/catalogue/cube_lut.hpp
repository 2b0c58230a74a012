#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

/// A colour lookup table from a .cube file, in Adobe's or Resolve's form. It has 1-D curves, a 3-D lattice,
/// or curves that are applied before a lattice. Resolve's video-range flags are already applied to the domain
/// and the entries.
struct CubeLut {
    /// The size and the input domain of the curves or of the lattice.
    struct Part {
        int size = 0;  ///< entries along each axis; 0 if the file has no such part
        std::array<float, 3> low{0, 0, 0}, high{1, 1, 1};
    };
    Part curves, lattice;
    /// RGB triples: first the curves, then the lattice with red changing fastest
    std::vector<float> entries;
};

/// Parses a .cube file. Every Error has a location.
CubeLut parse_cube(std::string_view text, const std::string& path);

}  // namespace cleave
