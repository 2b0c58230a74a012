// These tests cover the search for loops that may never end.

#include "compiler/analysis/loops.hpp"

#include "unit/typed_stage.hpp"

namespace cleave {
namespace {

std::optional<SourceLocation> open_loop_in(const std::string& code) {
    const OneStage stage(
        stage_doing("int j, k, r, found; float sum, v, t, distance; again:;\n" + code + "\nreturn 0;"));
    const TypedPass typed = typed_pass(stage.graph, stage.graph.back(), stage.catalogue);
    REQUIRE(typed.is_valid());
    return first_unbounded_loop(*typed.module, typed.function.value());
}

TEST_CASE("a loop with a counter is not reported as open") {
    const std::string source =
        GENERATE("for (int i = -r; i <= r; ++i) sum += at(in, x, y + i);",
                 "for (int i = 0; i < min(n, 9) && value_at(in, x, i) < 1; i++, j += k) {}",
                 "for (float t = 1; t > 0; t -= 0.25f) {} // while (true)", "do { ++r; } while (0);");
    CAPTURE(source);
    CHECK(!open_loop_in(source));
}

TEST_CASE("a loop that may wait on a pixel is open, and its line is named") {
    const std::string loop =
        GENERATE("while (value_at(in, x, y) < 1) ++y;", "do ++y; while (value_at(in, x, y) < 1);",
                 "for (;;) {}", "for (n = 0; value_at(in, x, n) < 1; ++n) {}",
                 "for (n = 0; n < 9 || !found; ++n) {}", "for (v = 0; v < 1; ++y) v = value_at(in, x, y);",
                 "for (t = 0; t < 9; t += distance) {}", "goto again;");
    CAPTURE(loop);
    CHECK(open_loop_in(loop) == SourceLocation{"mine.cl", 3});
}

}  // namespace
}  // namespace cleave
