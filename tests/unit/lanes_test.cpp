// These tests cover which stages may run in vector lanes, and which loops are unrolled.

#include "compiler/analysis/lanes.hpp"

#include "compiler/codegen/instantiation.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

Pass pass_with(const std::string& body, const std::string& before = {}) {
    std::string text =
        before + "\nstage Pixel mine(Image in, int x, int y, int n, float f) {\n" + body + "\n}\n";
    return load_stage("mine.cl", "", [&](const std::string& /*path*/) { return text; }, {}).last();
}

bool is_alike(const std::string& body, const std::string& before = {}, Format pixel = Format::Float) {
    return is_lane_safe(pass_with(body, before), pixel);
}

TEST_CASE("stages that treat all pixels alike run in lanes") {
    for (const std::string body :
         {"return at(in, x, y);", "return sqrt(fabs(at(in, x - 2 * n, y / 2))) * (float)n + cos(f);",
          "Pixel s = 0; for (int d = -n; d <= n; ++d) s += at(in, x + d, y); return s / (2 * n + 1);",
          "const Pixel p = at(in, x, y); return (p > f) ? 1.0f : 0.0f;",
          "if (n > y) return 0.5; else return n < 2 && f > 0 ? at(in, x, y) : -at(in, x, y);"}) {
        CAPTURE(body);
        CHECK(is_alike(body));
    }
    CHECK(is_alike("return w[1][n] * left(in, x + N, y);",
                   "#define N 2\nconstant float w[2][2] = {{1, 2}, {3, 4}};\n"
                   "Pixel left(Image in, int x, int y) { return at(in, x - 1, y); }"));
    CHECK(is_alike("float4 s = (float4)(0.0f); return s + colour_at(in, x, y);", "", Format::Float4));
}

TEST_CASE("stages that tell pixels apart, or would not build on vectors, do not") {
    for (const std::string body : {"return x * at(in, x, y);",
                                   "return at(in, 2 * x, y);",
                                   "return at(in, x / 2, y);",
                                   "return at(in, x + 1 & 7, y);",
                                   "return at(in, x + f, y);",
                                   "return at(in, x - 1.5f, y);",
                                   "return at(in, x, x);",
                                   "return at(in, n, y);",
                                   "return at(in, x + x, y);",
                                   "int i = x; return at(in, i, y);",
                                   "if (x < n) return 0; return at(in, x, y);",
                                   "x += 1; return at(in, x, y);",
                                   "float v = at(in, x, y); return v;",
                                   "float v; v = at(in, x, y); return v;",
                                   "float v; Pixel p = v = at(in, x, y); return p;",
                                   "Pixel p = at(in, x, y); if (p > f) p = 0; return p;",
                                   "return at(in, x, y) > f;",
                                   "return (at(in, x, y) > f) * 2;",
                                   "return at(in, x, y) > f ? 1 : 0;",
                                   "return 0.5 * at(in, x, y);",
                                   "return (int)at(in, x, y);",
                                   "return (int)(at(in, x, y) * 4);",
                                   "return (int)-at(in, x, y);",
                                   "return isnan(at(in, x, y));",
                                   "return length(at(in, x, y));",
                                   "return value_at(in, 0, 0);",
                                   "return at(in, x, y) + get_global_id(0);",
                                   "float t[2] = {at(in, x, y), 0}; return t[n];",
                                   "Pixel p = at(in, x, y), q = 0; return p > f ? (q = 1.0f) : q;",
                                   "Pixel p = at(in, x, y); return p > f ? p * ++n : p;",
                                   "Pixel p = at(in, x, y); return at(in, x, y + p);"}) {
        CAPTURE(body);
        CHECK(!is_alike(body));
    }
    CHECK(!is_alike("return twice(at(in, x, y));", "float twice(float v) { return 2 * v; }"));
    CHECK(!is_alike("return read(in, x, y);", "Pixel read(Image in, int i, int y) { return at(in, i, y); }"));
    CHECK(!is_alike("return HERE;", "#define HERE x"));
    for (const std::string body :
         {"return at(in, x, y).wzyx;", "Pixel p = at(in, x, y); return p * p.w;",
          "Pixel p = at(in, x, y); return p[0];", "return at(in, x, y)[0];",
          "return (float4)(1, 0, 0, 1) * at(in, x, y);", "return (Pixel)(1, 0, 0, 1);",
          "Pixel p = {1, 0, 0, 1}; return p;", "return normalize(at(in, x, y));"}) {
        CAPTURE(body);
        CHECK(!is_alike(body, "", Format::Float4));
    }
}

TEST_CASE("the library's filters run in lanes") {
    const Catalogue catalogue = catalogue_with_chain();
    for (const std::string name :
         {"gaussian", "median", "sobel", "laplacian", "unsharp", "bilateral", "erode", "dilate", "convolve",
          "threshold", "levels", "hue", "blend", "bloom", "average"}) {
        const auto stage = catalogue.stage(name);
        for (const auto& pass : stage->passes) {
            CAPTURE(name, pass->name);
            CHECK(is_lane_safe(*pass, Format::Float));
            CHECK(is_lane_safe(*pass, Format::Float4));
        }
    }
}

TEST_CASE("only short loops with constant bounds, and no pragma of their own, are unrolled") {
    const auto is_unrolled = [](const std::string& loop) {
        const Pass pass = pass_with("const int r = 2;\n" + loop + " f += i;\nreturn f;", "#define MANY 100");
        return instantiate(pass, "_1", Format::Float, false).find("_Pragma") != std::string::npos;
    };
    CHECK(is_unrolled("for (int i = -1; i <= 1; ++i)"));
    CHECK(is_unrolled("for (int i = -r; i <= r; i++)"));
    CHECK(!is_unrolled("for (int i = 0; i < n; ++i)"));
    CHECK(!is_unrolled("for (int i = 0; i < 2 * n; ++i)"));
    CHECK(!is_unrolled("for (int i = 0; i < MANY; ++i)"));
    CHECK(!is_unrolled("#pragma unroll 1\nfor (int i = 0; i < 3; ++i)"));
}

}  // namespace
}  // namespace cleave
