#include "catalogue/cube_lut.hpp"
#include "fuzz/fuzzing.hpp"

void fuzz(std::string_view bytes) {
    const cleave::CubeLut cube = cleave::parse_cube(bytes, "a.cube");
    const std::size_t side = cube.lattice.size;
    require(cube.entries.size() == 3 * (cube.curves.size + side * side * side));
}
