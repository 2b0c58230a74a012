// These tests cover the shape of the code that runs in lanes. tests/compiler checks its pixels.

#include "unit/typed_stage.hpp"

namespace cleave {
namespace {

KernelCode code_of(const std::string& body, const std::string& before = {}) {
    return OneStage(stage_doing(body, before)).plan().launches.at(0).kernel().code;
}

/// Returns the kernel's text from the stage's first function on, which leaves out the engine's headers.
std::string own_code(const std::string& body, const std::string& before = {}) {
    const std::string source(code_of(body, before).source.text());
    return source.substr(source.find("// mine.cl:"));
}

TEST_CASE("only what differs between pixels becomes a vector") {
    const std::string code =
        own_code("const float gain = f * y; const int left = x - n; return gain * at(in, left, y) + x;");
    CHECK_THAT(code, says("float gain = f * (float)y;") && says("int left = x - n;") && says("at_lanes"));
    CHECK_THAT(code, !says("gather") && !says("Mask"));
    CHECK_THAT(own_code("return at(in, x / 2, y);"), says("at_gather"));
    CHECK_THAT(own_code("return at(in, n, y);"), says("at_pixel"));
}

TEST_CASE("a loop's counter stays a scalar inside a branch that differs between pixels") {
    CHECK_THAT(own_code("Pixel s = 0; if (x % 2) for (int i = 0; i < n; ++i) { s += at(in, x + i, y); if (s "
                        "> f) break; } return s;"),
               says("for (int i = 0; i < n; ++i)") && !says("gather"));
}

TEST_CASE("short loops are unrolled, within a budget") {
    const auto is_unrolled = [](const std::string& loop, const std::string& body = "s += at(in, x + i, y);") {
        return own_code("const int r = 2; Pixel s = 0;\n" + loop + body + " return s;", "#define MANY 100\n")
                   .find("unroll(full)") != std::string::npos;
    };
    CHECK(is_unrolled("for (int i = -1; i <= 1; ++i)"));
    CHECK(is_unrolled("for (int i = -r; i <= r; i++)"));
    CHECK(!is_unrolled("for (int i = 0; i < n; ++i)"));
    CHECK(!is_unrolled("for (int i = 0; i < MANY; ++i)"));
    CHECK(!is_unrolled("#pragma unroll 1\nfor (int i = 0; i < 3; ++i)"));
    CHECK(!is_unrolled("for (int i = 0; i < 9; ++i)", "s = sin(cos(exp(s + x)));"));
}

TEST_CASE("a large helper that is called from many places stays a function") {
    const std::string helper = "float heavy(float v) { return sin(cos(exp(log(tan(v))))); }\n";
    CHECK_THAT(own_code("return heavy(x);", helper),
               says("INLINE float16 heavy") && !says("NOT_INLINED float16 heavy"));
    CHECK_THAT(own_code("return heavy(heavy(heavy(heavy(heavy(heavy(x))))));", helper),
               says("NOT_INLINED float16 heavy"));
}

TEST_CASE("what cannot run in lanes is named, with its line") {
    const auto [body, words] = GENERATE(table<std::string, std::string>({
        {"return get_global_id(0);", "`get_global_id`"},
        {"volatile int v = x; return v;", "`volatile`"},
        {"float a = 0, b = 1; return *(x % 2 ? &a : &b);", "a choice of pointer"},
        {"float big[17000]; big[x] = f; return big[0];", "more than 16384 numbers"},
    }));
    const KernelCode code = code_of(body);
    CHECK(code.kind == KernelCode::Kind::PerPixel);
    REQUIRE(code.lanes_obstacle);
    CHECK_THAT(code.lanes_obstacle->text(), says("mine.cl:2:") && says(words));
}

TEST_CASE("a read at a multiple or a fraction of x is a shuffle, and not a gather") {
    const std::string place = GENERATE("2 * x + 1", "x / 2 + x % 2", "(x + 3) >> 2", "x + (x & 1)");
    CAPTURE(place);
    const OneStage stage("stage float mine(Image in, int x, int y) { return value_at(in, " + place +
                         ", y); }");
    const std::string source(stage.plan().launches[0].kernel().code.source.text());
    CHECK_THAT(source.substr(source.find("// mine.cl:1")), says("SHUFFLED(t"));
}

}  // namespace
}  // namespace cleave
