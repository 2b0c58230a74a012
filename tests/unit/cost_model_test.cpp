// These tests cover where the cost model puts a pass's result.

#include "support/catch.hpp"
#include "unit/typed_stage.hpp"

namespace cleave {
namespace {

Placement placement_of_first(const std::string& value, const std::string& reads) {
    const Plan plan =
        OneStage("stage float first(Image in, int x, int y) { float v = value_at(in, x, y); " + value +
                 " return v; }\nstage float second(Image first, int x, int y) { return " + reads + "; }")
            .plan();
    return plan.launches.size() > 1 ? Placement::Stored
                                    : plan.launches[0].kernel().inner_pictures.at(0).placement;
}

TEST_CASE("a picture is inlined if it is read once, local if it is read nearby, and else stored") {
    const std::string light = "v = exp(v);", neighbours = "at(first, x - 1, y - 1) + at(first, x + 1, y + 1)";
    CHECK(placement_of_first(light, "at(first, x, y)") == Placement::Inline);
    CHECK(placement_of_first(light, "at(first, x + 5, y - 2)") == Placement::Inline);
    CHECK(placement_of_first(light, neighbours) == Placement::Local);
    CHECK(placement_of_first(light, "at(first, y, x)") == Placement::Stored);
    CHECK(placement_of_first(light, "at(first, x, y - 900) + at(first, x, y + 900)") == Placement::Stored);
}

TEST_CASE("a costly picture is stored, since work-groups would repeat a part of it") {
    const std::string heavy = "for (int i = 0; i < 99; ++i) v = pow(sin(v), v) + exp(v) + cos(v) + log(v);";
    CHECK(placement_of_first(heavy, "at(first, x, y - 8) + at(first, x, y + 8)") == Placement::Stored);
}

TEST_CASE("a chain of halvings is not inlined whole, though it reads each pixel once or never") {
    std::string source = "stage float p0(Image in, int x, int y) { return value_at(in, x, y); }\n";
    for (int i = 1; i < 10; ++i)
        source += fmt::format(
            "//@ p{1}.size = [\"ceil(input_width / 2)\", \"ceil(input_height / 2)\"]\n"
            "stage float p{1}(Image p{0}, int x, int y) {{ return at(p{0}, 2 * x, 2 * y) + at(p{0}, 2 * x + "
            "1, 2 * y + 1); }}\n",
            i - 1, i);
    const std::string value = GENERATE("at(p9, x, y)", "p9.width");
    const OneStage stage(source + "stage float last(Image p9, int x, int y) { return " + value + "; }");
    CodeCache code(stage.catalogue);
    const Plan plan = make_plan(stage.graph, automatic_variant(), {.shape = shape_named("gpu")}, code);
    for (const Launch& launch : plan.launches) CHECK(launch.kernel().inner_pictures.size() <= 3);
}

TEST_CASE("a GPU keeps no tile that a slider's range would make far larger than the result's") {
    const auto launches = [](const std::string& range) {
        const OneStage stage(
            "stage float first(Image in, int x, int y) { return 2 * value_at(in, x, y); }\n"
            "stage float second(Image first, int x, int y, int r /* = 1 " +
            range +
            " */) {\n"
            "    return at(first, x, y - r) + at(first, x, y + r);\n}");
        CodeCache code(stage.catalogue);
        return make_plan(stage.graph, automatic_variant(), {.shape = shape_named("gpu")}, code)
            .launches.size();
    };
    CHECK(launches("[0, 2]") == 1);
    CHECK(launches("[0, 32]") == 2);
}

}  // namespace
}  // namespace cleave
