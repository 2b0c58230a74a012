#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

/// A colour table from a .cube file, as Adobe and Resolve write them: curves, a lattice, or curves that
/// shape the input of a lattice. Resolve's video-range flags are folded into the domain and the entries.
struct CubeLut {
    struct Part {
        int size = 0;  ///< entries along each axis; 0 if the file has no such part
        std::array<float, 3> low{0, 0, 0}, high{1, 1, 1};
    };
    Part curves, lattice;
    std::vector<float> entries;  ///< RGB: those of the curves, then the lattice's, with red changing fastest
};

/// Every Error begins "file:line".
CubeLut parse_cube(std::string_view text, const std::string& path);

}  // namespace cleave
