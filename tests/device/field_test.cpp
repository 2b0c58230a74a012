// These tests cover the `field` pipeline against the reference.

#include <cmath>
#include <random>

#include "device/engine_fixture.hpp"

namespace cleave {
namespace {

struct Case {
    Size from, to;
    int radius = 1;
    std::string map = "turbo";  // Neighbouring entries differ most in this table.
    double a = -0.5;
    Range limits{0.1, 0.9};
};

void check_field(EngineFixture& fixture, const Image& grid, const Case& c,
                 const Strings& shapes = shape_names()) {
    CAPTURE(c.from.width, c.from.height, c.to.width, c.to.height, c.radius, c.map, c.a);
    const Strings settings{fmt::format("radius={}", c.radius), "map=" + c.map, fmt::format("a={}", c.a),
                           fmt::format("min={}", c.limits.low), fmt::format("max={}", c.limits.high)};
    fixture.check_variants_and_shapes(
        fixture.request("field", grid, c.to, settings),
        reference::field(grid, {c.to, c.a, &fixture.catalogue.table(c.map), c.limits, c.radius}), rounding,
        shapes);
}

void check_field(EngineFixture& fixture, const Case& c, const Strings& shapes = shape_names()) {
    check_field(fixture, reference::rough_grid(c.from), c, shapes);
}

Image with_holes(Image grid) {
    for (std::size_t i = 5; i < grid.values.size(); i += 397) grid.values[i] = NAN;
    return grid;
}

TEST_CASE("field is right at every kind of size") {
    EngineFixture fixture;
    const std::vector<std::pair<Size, Size>> sizes{
        {{1, 1}, {1, 1}},       {{1, 1}, {37, 5}},       {{37, 23}, {1, 1}},      {{40, 1}, {133, 1}},
        {{1, 40}, {1, 133}},    {{40, 1}, {17, 9}},      {{1, 40}, {9, 17}},      {{2, 2}, {3, 3}},
        {{33, 17}, {33, 17}},   {{31, 19}, {93, 57}},    {{120, 91}, {481, 147}}, {{517, 31}, {1877, 75}},
        {{499, 70}, {500, 71}}, {{500, 71}, {499, 70}},  {{300, 200}, {100, 67}}, {{1500, 9}, {61, 40}},
        {{9, 700}, {50, 23}},   {{2600, 20}, {977, 11}}, {{3, 2}, {16411, 3}},    {{2, 3}, {3, 4099}}};
    for (const auto& [from, to] : sizes) check_field(fixture, {from, to});
}

TEST_CASE("field is right on both sides of 7/4, where AVX2 changes its way of reading") {
    EngineFixture fixture;
    for (const int width : {330, 349, 350, 351}) check_field(fixture, {{200, 9}, {width, 20}}, {"cpu"});
}

TEST_CASE("field is right at seeded random sizes and settings", "[slow]") {
    EngineFixture fixture;
    std::mt19937 random(2026);
    const auto graph_up_to = [&](int most) { return static_cast<int>(random() % most) + 1; };
    for (int i = 0; i < 25; ++i) {
        const Case c{{graph_up_to(200), graph_up_to(60)},
                     {graph_up_to(600), graph_up_to(90)},
                     graph_up_to(3) - 1,
                     i % 2 == 0 ? "turbo" : "twilight",
                     -graph_up_to(8) / 4.0};
        const Image grid = reference::rough_grid(c.from);
        check_field(fixture, i % 3 == 0 ? with_holes(grid) : grid, c);
    }
}

TEST_CASE("field is right at every radius", "[slow]") {
    EngineFixture fixture;
    const auto most = static_cast<int>(fixture.catalogue.stage("average")->parameters[0].bounds->high);
    for (int radius = 0; radius <= most; ++radius) {
        // The larger size gives the tuned kernels several tiles. It skips the generated kernels, which have
        // no tiles and cost radius² per pixel.
        check_field(fixture, {{130, 60}, {515, 215}, radius}, {"cpu", "cpu-portable", "gpu", "gpu-tall"});
        check_field(fixture, {{7, 5}, {19, 9}, radius});
    }
}

TEST_CASE("field is right with every map", "[slow]") {
    EngineFixture fixture;
    const auto stage = fixture.catalogue.stage("colormap");
    for (const std::string& map : stage->parameters[0].choices)
        for (const int radius : {0, 1}) check_field(fixture, {{60, 30}, {171, 53}, radius, map});
}

TEST_CASE("missing values are transparent, and leave no dark fringe") {
    EngineFixture fixture;
    for (const int radius : {0, 1, 3})
        for (const Size to : {Size{150, 90}, Size{450, 270}, Size{503, 101}, Size{50, 30}, Size{67, 41}})
            check_field(fixture, with_holes(reference::rough_grid({150, 90})), {{150, 90}, to, radius});
    check_field(fixture, Image{{4, 3}, 1, 0, std::vector<float>(12, NAN)}, {{4, 3}, {40, 30}});
}

TEST_CASE("limits may be equal, reversed, far from zero, or far inside the values") {
    EngineFixture fixture;
    for (const Range limits :
         {Range{0.5, 0.5}, Range{0.9, 0.1}, Range{0.5, 0.501}, Range{0, 1e-12}, Range{-1e6, 1e6}})
        check_field(fixture, {{30, 20}, {70, 50}, 0, "gray", -0.5, limits});
    Image heights = reference::rough_grid({30, 20});
    for (float& value : heights.values) value = 8000 + 100 * value;
    check_field(fixture, heights, {{30, 20}, {70, 50}, 1, "turbo", -0.5, {8000, 8100}});
}

TEST_CASE("small changes in large values are resampled to the nearest float") {
    EngineFixture fixture;
    Image pressures = reference::rough_grid({97, 41});
    for (float& value : pressures.values) value += 101325;
    constexpr double half_a_step = 0.501 / 128;  // Floats of this size are 1/128 apart.
    for (const Size size : {Size{601, 83}, Size{40, 19}, Size{200, 19}, Size{5, 3}}) {
        const reference::Picture resampled = reference::cubic(reference::Picture(pressures), size, -0.5);
        fixture.check_variants_and_shapes(fixture.request("cubic", pressures, size), {resampled, resampled},
                                          half_a_step);

        // Next to a missing value, the result is rounded once for each axis.
        const Image holed = with_holes(pressures);
        const reference::Picture with_gaps_left_out = reference::cubic(reference::Picture(holed), size, -0.5);
        fixture.check_variants_and_shapes(fixture.request("cubic", holed, size),
                                          {with_gaps_left_out, with_gaps_left_out}, 3 * half_a_step);
    }
}

TEST_CASE("an infinite or huge value changes only the pixels that it has weight in") {
    EngineFixture fixture;
    for (const Size size : {Size{90, 60}, Size{12, 8}}) {
        Image grid = reference::rough_grid({30, 20});
        grid.values[7 * 30 + 7] = 3e29f;
        grid.values[13 * 30 + 22] = INFINITY;
        const reference::Picture resampled = reference::cubic(reference::Picture(grid), size, -0.5);
        Request request = fixture.request("cubic", grid, size);
        for (const std::string& shape : fixture.supported_shapes()) {
            request.shape = shape_named(shape);
            const Image picture = fixture.render(request);
            for (std::size_t i = 0; i < picture.values.size(); ++i) {
                CAPTURE(shape, size.width, i);
                REQUIRE(picture.values[i] == Approx(resampled.values[i]).epsilon(1e-3).margin(1e-5));
            }
        }
    }
}

TEST_CASE("shrinking the longest row or column to a few samples stays accurate", "[slow]") {
    EngineFixture fixture;
    constexpr int samples = 1 << 24;
    for (const auto& [from, to] :
         {std::pair<Size, Size>{{samples, 1}, {3, 1}}, {{1, samples / 16}, {1, 1}}}) {
        Image ramp{from};
        for (std::size_t i = 0; i < from.area(); ++i)
            ramp.values.push_back(std::sqrt(static_cast<float>(i) / static_cast<float>(from.area())));
        const reference::Picture resampled = reference::cubic(reference::Picture(ramp), to, -0.5);
        fixture.check_variants_and_shapes(fixture.request("cubic", ramp, to), {resampled, resampled}, 2e-5,
                                          {"cpu", "cpu-generated", "gpu", "gpu-generated"});
    }
}

TEST_CASE("infinities take the ends of the table, and do not widen the range") {
    EngineFixture fixture;
    const Image grid{{5, 1}, 1, 0, {0, INFINITY, 0.3f, -INFINITY, 1}};
    const auto bounds =
        reference::colormap(reference::Picture(grid), fixture.catalogue.table("viridis"), {0, 1});
    fixture.check_variants_and_shapes(fixture.request("field", grid, grid.size, {"radius=0"}), bounds,
                                      rounding);
}

TEST_CASE("the tuned variants give the very same pixels") {
    EngineFixture fixture;
    for (const Size size : {Size{1877, 301}, Size{200, 77}}) {
        Request request =
            fixture.request("field", reference::rough_grid({517, 91}), size, {"map=turbo", "radius=0"});
        request.shape = shape_named("cpu");
        const Image split = fixture.render(request);
        request.variant = "fused";
        CHECK((fixture.render(request).values == split.values));
    }
}

TEST_CASE("each stage of field is right by itself") {
    EngineFixture fixture;
    const Image grid = with_holes(reference::rough_grid({97, 41}));
    for (const Size size : {Size{601, 83}, Size{40, 19}}) {
        const reference::Picture resampled = reference::cubic(reference::Picture(grid), size, -0.5);
        Request request = fixture.request("field", grid, size, {"min=0", "max=1"});
        request.stage = "cubic";
        fixture.check_variants_and_shapes(request, {resampled, resampled}, 5e-6);
        request.stage = "colormap";
        fixture.check_variants_and_shapes(
            request, reference::colormap(resampled, fixture.catalogue.table("viridis"), {0, 1}), rounding);
    }
}

TEST_CASE("the reference notices a picture that is off by one pixel") {
    EngineFixture fixture;
    const Image grid = reference::rough_grid({30, 20});
    Image picture = fixture.render(fixture.request("field", grid, Size{90, 60}, {"min=0", "max=1"}));
    const auto bounds = reference::field(grid, {{90, 60}, -0.5, &fixture.catalogue.table("viridis"), {0, 1}});
    REQUIRE(!reference::first_wrong(picture, bounds, rounding));
    std::rotate(picture.values.begin(), picture.values.begin() + 4, picture.values.end());
    CHECK(reference::first_wrong(picture, bounds, 2.0 / 255));
}

}  // namespace
}  // namespace cleave
