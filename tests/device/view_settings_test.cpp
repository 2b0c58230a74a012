// These tests cover contrast, comparison, marks and the pixel inspector.

#include <cmath>
#include <numeric>

#include "device/engine_fixture.hpp"
#include "session/pixel_inspector.hpp"

namespace cleave {
namespace {

using Bytes = std::vector<long>;

struct ViewFixture : EngineFixture {
    explicit ViewFixture(const std::vector<float>& row, const std::string& pipeline = "copy")
        : wanted(request(pipeline, Image{{static_cast<int>(row.size()), 1}, 1, 0, row}, std::nullopt)) {
        wanted.sink = Sink::Rgba8Buffer;
    }

    /// Returns each displayed pixel as 0xRRGGBB.
    Bytes shown(const ViewSettings& settings) {
        wanted.view_settings = settings;
        const Image picture = render(wanted);
        Bytes pixels(picture.size.area());
        for (std::size_t i = 0; i < picture.values.size(); ++i)
            if (i % 4 != 3) pixels[i / 4] = pixels[i / 4] << 8 | std::lround(picture.values[i] * 255);
        return pixels;
    }

    Request wanted;
};

Bytes greys(Bytes levels) {
    for (long& level : levels) level *= 0x010101;
    return levels;
}

TEST_CASE("contrast stretches the view, and no more") {
    ViewFixture v({0.2f, 0.24f, 0.4f});
    CHECK(v.shown({}) == greys({51, 61, 102}));
    CHECK(v.shown({ViewSettings::Contrast::Automatic}) == greys({0, 51, 255}));
    CHECK(v.shown({ViewSettings::Contrast::Manual, {0.4, 0.2}}) == greys({255, 204, 0}));
    CHECK(v.engine.prepare(v.wanted)->run.empty_timings("", 1).kernels.size() == 1);
    v.wanted.sink = Sink::Native;
    CHECK(v.render(v.wanted).values == copy_of(*v.wanted.inputs[0].image).values);
    CHECK(ViewFixture({-100, 0, 400}).shown({}) == greys({0, 51, 255}));
}

TEST_CASE("the wipe and the difference, against the input or a snapshot") {
    ViewFixture v({0, 0.6f, 0.6f, 0}, "average");
    CHECK(v.shown({}) == greys({51, 102, 102, 51}));
    CHECK(v.shown({.comparison = ViewSettings::Comparison::Wipe}) == greys({0, 153, 102, 51}));
    CHECK(v.shown({.comparison = ViewSettings::Comparison::Difference, .gain = 4}) ==
          greys({204, 204, 204, 204}));
    const auto snapshot = ImageHandle(Image{{2, 1}, 1, 0, {0.2f, 0.4f}});
    CHECK(v.shown({.comparison = ViewSettings::Comparison::Difference,
                   .against = "",
                   .snapshot = snapshot,
                   .gain = 1}) == greys({0, 51, 0, 51}));
}

TEST_CASE("odd values are marked on request") {
    ViewFixture v({NAN, -INFINITY, -0.1f, 0, 1, 1.1f});
    CHECK(v.shown({.contrast = ViewSettings::Contrast::Manual, .marks = true}) ==
          Bytes{0xff00ff, 0xffff00, 0x0060ff, 0, 0xffffff, 0xff0000});
}

TEST_CASE("the inspector reads true values, and counts them") {
    EngineFixture fixture;
    Image grid = reference::rough_grid({70, 50});
    for (float& value : grid.values) value = 1000 + 50 * value;
    const auto [least, most] = std::ranges::minmax(grid.values);
    grid.values[std::ranges::find_if(
                    grid.values, [&, low = least, high = most](float v) { return v != low && v != high; }) -
                grid.values.begin()] = NAN;
    PixelInspector inspector(fixture.catalogue, fixture.executor, fixture.engine);
    const Request request = fixture.request("copy", grid, std::nullopt);
    inspector.set_request(request, *fixture.engine.prepare(request));
    const InspectionResult inspection = inspector.answer({Rect{68, 49, {9, 9}}, true, true}, {});
    CHECK(inspection.area == Rect{68, 49, {2, 1}});
    CHECK(inspection.values.values == std::vector{grid.at(68, 49), grid.at(69, 49)});
    CHECK(inspection.snapshot->size == grid.size);

    std::erase_if(grid.values, [](float value) { return std::isnan(value); });
    const Histogram& histogram = inspection.histogram.value();
    CHECK(histogram.range == Range{least, most});
    CHECK(histogram.excluded == 1);
    CHECK(std::abs(histogram.mean - std::accumulate(grid.values.begin(), grid.values.end(), 0.0) / 3499) <
          1e-3);
    const auto& counts = histogram.counts.at(0);
    const auto in_lower_half =
        std::ranges::count_if(grid.values, [middle = (least + most) / 2](float v) { return v < middle; });
    CHECK(std::accumulate(counts.begin(), counts.begin() + 64, std::uint64_t{0}) ==
          static_cast<std::uint64_t>(in_lower_half));
}

}  // namespace
}  // namespace cleave
