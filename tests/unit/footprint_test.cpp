// These tests cover the inference of how far a stage reads.

#include "unit/typed_stage.hpp"

namespace cleave {
namespace {

using Values = StageAnalyses::Values;

InputFootprint footprint_of(const OneStage& stage, Values values = Values::Current, std::size_t input = 0) {
    return StageAnalyses(stage.catalogue).footprints(stage.graph, stage.graph.back(), values).at(input);
}

TEST_CASE("a footprint follows loops, branches, helpers, structs and tables") {
    const std::string helpers =
        "typedef struct { int radius; float total; } Box;\nconstant int offsets[3] = {-4, 1, 6};\n"
        "void count(Box* box) { box->total += 1; }\nvoid grow(int* r) { *r += 20; }\n"
        "Pixel beside(Image in, int2 p, int d) { return at(in, p.x + d, p.y); }\n";
    const auto [body, across] = GENERATE(table<std::string, Range>({
        {"return at(in, x, y);", {0, 0}},
        {"return at(in, 2 + x - n, y) + at(in, x + 5, y);", {-1, 5}},
        {"Pixel s = 0; for (int d = -n; d <= n; ++d) s += at(in, x + d, y); return s;", {-3, 3}},
        {"Pixel s = 0; for (int u = x + n; u > x - 2; --u) s += at(in, u, y); return s;", {-1, 3}},
        {"Pixel s = 0; for (int i = 0; i < 49; ++i) s += at(in, x + i % 7 - n, y); return s;", {-3, 3}},
        {"Pixel s = 0; int i = 0; while (1) { if (i >= n) break; s += at(in, x - i, y); ++i; } return s;",
         {-2, 0}},
        {"Box b = {(int)(3 * f), 0}; count(&b); return at(in, x + b.radius, y);", {4, 4}},
        {"int r = 1; grow(&r); return at(in, x + r, y);", {21, 21}},
        {"return at(in, x + offsets[y % 3], y);", {-4, 6}},
        {"return beside(in, (int2)(x, y), at(in, x, y) > f ? -7 : 2);", {-7, 2}},
        {"switch (n) { case 3: x += 8; case 4: x += 1; break; default: x -= 50; } return at(in, x, y);",
         {9, 9}},
        {"return at(in, x + clamp((int)at(in, x, y), -5, 5), y);", {-5, 5}},
    }));
    CAPTURE(body);
    CHECK(footprint_of(OneStage(stage_doing(body, helpers))).across == Reach{across});
}

TEST_CASE("a footprint follows a change of scale") {
    const auto [body, across] = GENERATE(table<std::string, Reach>({
        {"return at(in, 2 * x - 1, y) + at(in, x + x + n, y);", {{-1, 3}, 2}},
        {"return at(in, (x + 1) << 2, y);", {{4, 4}, 4}},
        {"return at(in, x / 2, y);", {{-0.5, 0}, 0.5}},
        {"return at(in, (x - 1) / 2, y);", {{-1, 0}, 0.5}},  // -1 / 2 is 0
        {"return at(in, (x - 1) >> 1, y);", {{-1, -0.5}, 0.5}},
        {"return at(in, x / 4 * 4, y);", {{-3, 0}, 1}},
    }));
    CAPTURE(body);
    CHECK(footprint_of(OneStage(stage_doing(body))).across == across);
}

TEST_CASE("a footprint is unbounded where nothing can be proved") {
    const std::string body = GENERATE(
        "return at(in, (uchar)x, y);", "return at(in, x / 3, y);", "return at(in, x, y) + at(in, 2 * x, y);",
        "return at(in, 500 - x, y);", "return at(in, x * x, y);", "return at(in, y, x);",
        "return at(in, 0, y);", "return at(in, x + (int)at(in, x, y), y);",
        "return at(in, x + 2147483000, y);", "while (at(in, x, y) > f) ++x; return 0;",
        "int d = 0; again: if (++d < 99) goto again; return at(in, x + d, y);",
        "int2 d = 0; ((int*)&d)[y & 1] = 1 << 30; return at(in, x + d.y, y);",
        "union { int i; float v; } u = {0}; u.v = f; return at(in, x + u.i, y);",
        "int d = 0; frexp(f, &d); return at(in, x + d, y);");
    CAPTURE(body);
    CHECK(!footprint_of(OneStage(stage_doing(body))).across.is_bounded());
}

TEST_CASE("each input has a footprint of its own, in both directions") {
    const OneStage stage(
        "//@ reach = 0\nstage float mine(Image a, Image b, Image c, int x, int y) {\n"
        "return at(a, x - 1, y + 4) + at(b, x, y); }");
    CHECK(footprint_of(stage).across.offsets == Range{-1, -1});
    CHECK(footprint_of(stage).down.offsets == Range{4, 4});
    CHECK(footprint_of(stage, Values::Any, 1).is_pointwise());
    CHECK(footprint_of(stage, Values::Any, 2).across.is_empty());
}

TEST_CASE("a value that can change stands for all that it can be") {
    OneStage stage(stage_doing("return at(in, x + n, y);"));
    CHECK(footprint_of(stage, Values::Any).across.offsets == Range{0, 9});
    stage.graph.back().values()[0] = Swing{{2}, {7}};
    CHECK(footprint_of(stage).across.offsets == Range{2, 7});
    CHECK(footprint_of(stage, Values::Default).across.offsets == Range{3, 3});
}

TEST_CASE("the footprints of the library's filters") {
    CHECK(footprint_of(OneStage("", "median")).across.offsets == Range{-1, 1});
    CHECK(footprint_of(OneStage("", "gaussian")).down.offsets == Range{-8, 8});
    CHECK(footprint_of(OneStage("", "convolve")).across.offsets == Range{-1, 1});
    for (const std::string name : {"levels", "hue", "threshold", "colormap", "blend", "lut", "dither"})
        CHECK(footprint_of(OneStage("", name), Values::Any).is_pointwise());
}

}  // namespace
}  // namespace cleave
