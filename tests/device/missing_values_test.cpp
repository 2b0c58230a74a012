// These tests cover how stages treat missing values and transparent pixels.

#include <algorithm>
#include <cmath>
#include <random>

#include "device/engine_fixture.hpp"
#include "runtime/pixel_statistics.hpp"

namespace cleave {
namespace {

template <typename Test>
Image with_gaps(Image grid, Test is_missing) {
    for (int y = 0; y < grid.size.height; ++y)
        for (int x = 0; x < grid.size.width; ++x)
            if (is_missing(x, y))
                std::fill_n(&grid.values[(static_cast<std::size_t>(y) * grid.size.width + x) * grid.channels],
                            grid.channels, NAN);
    return grid;
}

/// Returns the grid with missing values in specks, a line, a hole, and most of one corner.
Image ragged(const Image& grid) {
    std::minstd_rand random;
    const auto [width, height] = grid.size;
    return with_gaps(grid, [&, width = width, height = height](int x, int y) {
        const bool is_sparse = 3 * x < width && 2 * y < height;
        return random() % 100 < (is_sparse ? 80 : 3) || x == 2 * width / 5 + 1 ||
               std::hypot((x + 0.5) / width - 0.7, (y + 0.5) / height - 0.6) < 0.25;
    });
}

/// Returns a disc of noise from 0.25 to 0.75. The pixels around it are transparent, and their noise is
/// multiplied by `hidden`.
Image cutout(Size size, float hidden) {
    Image picture{size, 4, 8};
    std::minstd_rand random;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const bool shows = std::hypot((x + 0.5) / size.width - 0.5, (y + 0.5) / size.height - 0.5) < 0.35;
            for (int c = 0; c < 3; ++c) {
                const float noise = 0.25f + static_cast<float>(random() % 1001) / 2000;
                picture.values.push_back(shows ? noise : hidden * noise);
            }
            picture.values.push_back(shows ? 1 : 0);
        }
    }
    return picture;
}

/// Returns the request's picture in every variant and shape.
std::vector<Image> in_variants_and_shapes(EngineFixture& fixture, Request request,
                                          const Strings& shapes = shape_names()) {
    std::vector<Image> pictures;
    for (const std::string& shape : fixture.supported_shapes(shapes)) {
        for (const Variant& variant : request.chain.variants) {
            request.shape = shape_named(shape);
            request.variant = variant.name;
            pictures.push_back(fixture.render(request));
        }
    }
    return pictures;
}

int pixels_with_alpha(const Image& picture, float alpha) {
    int count = 0;
    for (std::size_t i = 3; i < picture.values.size(); i += 4) count += picture.values[i] == alpha ? 1 : 0;
    return count;
}

TEST_CASE("gaps: cubic leaves them out at every kind of ratio") {
    EngineFixture fixture;
    const std::vector<std::pair<Size, Size>> sizes{
        {{31, 19}, {31, 19}},  {{31, 19}, {124, 57}}, {{131, 9}, {517, 80}},
        {{100, 41}, {99, 40}}, {{96, 48}, {24, 12}},  {{300, 7}, {41, 20}},
        {{7, 300}, {20, 41}},  {{150, 140}, {5, 4}},  {{900, 1}, {13, 1}}};
    for (const auto& [from, to] : sizes) {
        for (const double a : {-0.5, -2.0}) {
            CAPTURE(from.width, from.height, to.width, to.height, a);
            const Image grid = ragged(reference::rough_grid(from));
            const reference::Picture right = reference::cubic(reference::Picture(grid), to, a);
            fixture.check_variants_and_shapes(fixture.request("cubic", grid, to, {fmt::format("a={}", a)}),
                                              {right, right}, 2e-5);
            for (const double value : right.values) REQUIRE(!(std::abs(value - 0.5) > 0.5 - a / 2));
        }
    }
}

TEST_CASE("gaps: a line of values keeps its size through the whole of field", "[slow]") {
    EngineFixture fixture;
    const Image line = with_gaps(reference::rough_grid({12, 12}), [](int, int y) { return y != 5; });
    for (const int radius : {0, 1, 4}) {
        const Request request =
            fixture.request("field", line, Size{120, 120}, {fmt::format("radius={}", radius)});
        for (const Image& picture : in_variants_and_shapes(fixture, request)) {
            CHECK(pixels_with_alpha(picture, 1) == 1200);
            CHECK(pixels_with_alpha(picture, 0) == 120 * 120 - 1200);
        }
    }
}

TEST_CASE("gaps: shrinking keeps a hole's size, a thin line and sparse samples, and passes over specks",
          "[slow]") {
    EngineFixture fixture;
    const auto shown = [&](auto is_missing) {
        const Image grid = with_gaps(reference::rough_grid({64, 64}), is_missing);
        const auto pictures = in_variants_and_shapes(fixture, fixture.request("field", grid, Size{8, 8}));
        for (const Image& picture : pictures)
            CHECK(pixels_with_alpha(picture, 1) == pixels_with_alpha(pictures[0], 1));
        return pixels_with_alpha(pictures[0], 1);
    };
    CHECK(shown([](int x, int y) { return x % 11 == 5 && y % 11 == 5; }) == 64);
    CHECK(shown([](int x, int y) { return x == 36 || y == 20; }) == 64);
    CHECK(shown([](int x, int y) { return x % 3 != 0 || y % 3 != 0; }) == 64);
    for (int start = 8; start < 16; ++start) {
        CAPTURE(start);
        CHECK(shown([&](int, int y) { return y != start; }) == 8);
        CHECK(shown([&](int x, int y) { return std::min(x, y) >= start && std::max(x, y) < start + 24; }) ==
              64 - 9);
    }
}

TEST_CASE("gaps: cubic gives sane colours at the edge of a cutout, and around missing colour") {
    EngineFixture fixture;
    for (const auto& [from, to] :
         {std::pair<Size, Size>{{32, 32}, {100, 90}}, {{90, 70}, {23, 17}}, {{150, 140}, {5, 4}}}) {
        for (const Image& picture : {cutout(from, 9), ragged(copy_of(*test_picture(from).image))}) {
            CAPTURE(from.width, std::isnan(picture.at(from.width * 7 / 10, from.height * 6 / 10)));
            const reference::Picture right = reference::cubic(reference::Picture(picture), to, -0.5);
            fixture.check_variants_and_shapes(fixture.request("cubic", picture, to), {right, right}, 1e-4,
                                              {"cpu", "gpu"});
        }
        for (const Image& resized :
             in_variants_and_shapes(fixture, fixture.request("cubic", cutout(from, 9), to), {"cpu", "gpu"}))
            for (std::size_t i = 0; i < resized.values.size(); ++i)
                if (i % 4 != 3 && resized.values[i | 3] > 0)
                    REQUIRE(resized.values[i] == Approx(0.5).margin(0.4));
    }
}

TEST_CASE("gaps: hidden colour is left out of a range and a histogram") {
    EngineFixture fixture;
    const Image picture = cutout({32, 32}, 9);
    const DeviceImage image = fixture.executor.allocate({picture.size, Format::Float4});
    fixture.executor.upload(picture, image);
    const ValueRanges extremes = measure_ranges(fixture.executor, fixture.catalogue, image);
    CHECK(extremes.of_luminance.high <= 0.75);
    CHECK(extremes.of_channels.high == Approx(0.75).margin(0.01));
    CHECK(measure_histogram(fixture.executor, fixture.catalogue, image).excluded ==
          std::uint64_t{3} * pixels_with_alpha(picture, 0));
}

TEST_CASE("gaps: no built-in stage shows hidden colour, or makes a hidden corner visible", "[slow]") {
    EngineFixture fixture;
    const Size size{40, 36};
    for (const std::string& name : fixture.catalogue.stage_names()) {
        const auto stage = fixture.catalogue.stage(name);
        const std::size_t inputs = stage->inputs.size() - stage->input_defaults.size();
        if (inputs == 0 || name == "plot") continue;  // `plot` draws one channel on an opaque background.
        if (name == "prefix_sum") continue;           // A hidden pixel adds 0, and still has a sum.
        if (name == "vectors") continue;              // It reads only data, which has no alpha.
        const auto result_of = [&](float hidden, const std::string& shape) {
            Request request{with_inputs(fixture.catalogue.open(name), inputs)};
            request.inputs.assign(inputs, {"input", ImageHandle(cutout(size, hidden))});
            request.shape = shape_named(shape);
            return fixture.render(request);
        };
        for (const std::string& shape : fixture.supported_shapes({"cpu", "gpu"})) {
            CAPTURE(name, shape);
            const Image dark = result_of(0, shape), bright = result_of(9, shape);
            const auto is_hidden = [&](std::size_t i) {
                return dark.channels == 4 ? dark.values[i | 3] == 0 && bright.values[i | 3] == 0
                                          : std::isnan(dark.values[i]) && std::isnan(bright.values[i]);
            };
            for (std::size_t i = 0; i < dark.values.size(); ++i)
                REQUIRE((is_hidden(i) || dark.values[i] == bright.values[i]));
            // A hidden pixel is background to `label`, and moves with its neighbours in `flow`.
            CHECK((dark.size != size || is_hidden(0) || name == "label" || name == "flow"));
            CHECK(!is_hidden(static_cast<std::size_t>(dark.channels) *
                             (dark.size.height / 2 * dark.size.width + dark.size.width / 2)));
        }
    }
}

}  // namespace
}  // namespace cleave
