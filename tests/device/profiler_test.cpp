// These tests cover the instruments that measure on a device.

#include <algorithm>

#include "device/engine_fixture.hpp"
#include "profiler/heat_map.hpp"
#include "profiler/launch_analysis.hpp"
#include "profiler/measurement_worker.hpp"

namespace cleave {
namespace {

std::string known(const std::string& kernel) {
    return fmt::format("{}/known.cl:{}", CLEAVE_FIXTURES, kernel);
}

Image halves(Size size) {
    return {size, 1, 0, std::vector(size.area(), 0.5f)};
}

/// Returns the positions of the footprint's used pixels, measured from the corner of the picture.
std::vector<std::pair<int, int>> used_in(const Footprint& footprint) {
    std::vector<std::pair<int, int>> used;
    const Rect window = footprint.window;
    for (int i = 0; i < static_cast<int>(footprint.used.size()); ++i)
        if (footprint.used[i])
            used.emplace_back(window.x + i % window.size.width, window.y + i / window.size.width);
    return used;
}

TEST_CASE("kernels whose limit is known get that verdict", "[slow]") {
    struct KnownKernel {
        std::string kernel;
        Size size;
        std::string bound;
    };
    const auto [kernel, size, bound] =
        GENERATE(KnownKernel{"churn", {256, 256}, "arithmetic"}, KnownKernel{"move", {4096, 4096}, "memory"},
                 KnownKernel{"move", {1, 1}, "launches"});
    EngineFixture fixture;
    Request request = fixture.request(known(kernel), halves(size), std::nullopt);
    // A verdict depends on noisy times, so it only has to be right in three of five runs.
    Strings verdicts;
    while (verdicts.size() < 5 && std::ranges::count(verdicts, bound) < 3) {
        const auto analyses = analyse_launches(fixture.engine, request);
        const LaunchAnalysis& own = *std::ranges::find(analyses, Strings{kernel}, &LaunchAnalysis::stages);
        CHECK(own.bytes == 2.0 * sizeof(float) * static_cast<double>(size.area()));
        verdicts.push_back(own.bound);
    }
    CAPTURE(verdicts);
    CHECK(std::ranges::count(verdicts, bound) == 3);
}

TEST_CASE("a heat map shows where the work is") {
    EngineFixture fixture;
    const std::string stage = "costly_on_the_right";
    const HeatMap heat = measure_heat_map(
        fixture.engine, fixture.request(known(stage), halves({128, 64}), std::nullopt), stage, {});
    REQUIRE(heat.tiles.width >= 2);
    REQUIRE(heat.ms.size() == heat.tiles.area());
    for (std::size_t row = 0; row < heat.ms.size(); row += heat.tiles.width)
        CHECK(heat.ms[row + heat.tiles.width - 1] > heat.ms[row]);
}

TEST_CASE("a footprint is the pixels that were read") {
    EngineFixture fixture;
    const Image grid = reference::rough_grid({40, 20});
    using Places = std::vector<std::pair<int, int>>;
    SECTION("by a pixel stage, whose reads stop at the edge") {
        FootprintTracer tracer(fixture.engine, fixture.request(known("knight"), grid, std::nullopt), {});
        CHECK(used_in(tracer.trace(10, 5).front()) == Places{{12, 4}, {10, 5}});
        CHECK(used_in(tracer.trace(39, 0).front()) == Places{{39, 0}});
        CHECK(tracer.trace(40, 0).empty());
    }
    SECTION("by a plain kernel") {
        const auto footprints =
            FootprintTracer(fixture.engine, fixture.request(known("mirror"), grid, std::nullopt), {})
                .trace(15, 7);
        CHECK(used_in(footprints.front()) == Places{{15, 0}, {24, 7}});
        CHECK(footprints.front().method == Footprint::Method::Probed);
    }
    SECTION("through every stage, fused or not") {
        Request request = fixture.request("field", grid, Size{400, 200}, {"radius=2"});
        request.variant = GENERATE("split", "fused");
        const auto footprints = FootprintTracer(fixture.engine, request, {}).trace(200, 100);
        REQUIRE(strings_of(footprints, &Footprint::stage) ==
                Strings{"input", "cubic", "colormap", "average"});
        CHECK(footprints[0].bounds == Rect{18, 8, {4, 4}});
        CHECK(footprints[1].bounds == Rect{198, 98, {5, 5}});
        CHECK(footprints[2].count == 25);
        CHECK(footprints[3].bounds == Rect{200, 100, {1, 1}});
    }
}

TEST_CASE("a measurement worker still gives results after a cancel and after an error") {
    EngineFixture fixture;
    MeasurementWorker worker(fixture.pool, fixture.catalogue, fixture.executor.device(), nullptr);
    const Request request = fixture.request("field", reference::rough_grid({40, 20}), Size{400, 200});

    worker.begin({Instrument::Race, request});
    worker.cancel();
    CHECK_FALSE(worker.take().has_value());

    worker.begin({.instrument = Instrument::Groups, .request = request, .stage = "nowhere"});
    CHECK_THROWS_AS(worker.take(), Error);

    worker.begin({Instrument::Race, request});
    const auto race_results = std::get<RaceResults>(worker.take().value());
    CHECK(strings_of(race_results.entries, &RaceResults::Entry::variant) == Strings{"split", "fused"});
    CHECK(race_results.entries[1].differences.size == Size{96, 48});
}

}  // namespace
}  // namespace cleave
