// These tests cover the parser of .cube colour tables.

#include "catalogue/cube_lut.hpp"

#include "support/catch.hpp"

using namespace cleave;

TEST_CASE("a .cube may have a shaper, a lattice, and a domain for each") {
    std::string text =
        "\xef\xbb\xbfTITLE \"a # b\"\r\nLUT_1D_SIZE 2\r\nLUT_3D_SIZE 2 # sides\r\n\r\n"
        "DOMAIN_MAX 1 2 3\r\nLUT_3D_INPUT_RANGE -1 4\r\n";
    for (int i = 0; i < 10; ++i) text += std::to_string(i) + "\t.5  1e1\r\n# between\r\n";
    const CubeLut cube = parse_cube(text, "a.cube");
    CHECK(cube.curves.size == 2);
    CHECK(cube.curves.high == std::array<float, 3>{1, 2, 3});
    CHECK(cube.lattice.size == 2);
    CHECK(cube.lattice.low == std::array<float, 3>{-1, -1, -1});
    REQUIRE(cube.entries.size() == 30);
    CHECK(std::vector(cube.entries.end() - 3, cube.entries.end()) == std::vector<float>{9, 0.5, 10});
}

TEST_CASE("a mistake in a .cube is refused with its line") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"", "1: it has no LUT_1D_SIZE or LUT_3D_SIZE"},
        {"0 0 0\n", "1: an entry comes before"},
        {"LUT_3D_SIZE 100000\n", "1: the size must be a whole number from 2 to 256"},
        {"LUT_1D_SIZE 1\n0 0 0\n", "1: the size must be a whole number from 2 to 65536"},
        {"LUT_3D_SIZE 2\n0 0 0\n", "2: it ends after 1 of its 8 entries"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n2 2 2\n", "4: it has more than the 2 entries"},
        {"LUT_1D_SIZE 2\n0 0\n", "2: there should be 3 number(s) here, not 2"},
        {"LUT_1D_SIZE 2\n0 0 0\n0,5 1 1\n", "3: '0,5' is not a number; a .cube has decimal points"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 nan 1e99\n", "3: 'nan' is not a number"},
        {"LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1\n", "4: its domain's minimum must be below"},
        {"LUT_2D_SIZE 2\n", "1: unknown keyword 'lut_2d_size'"},
    }));
    CHECK_THROWS_WITH(parse_cube(text, "a.cube"), says("a.cube:" + cause));
}
