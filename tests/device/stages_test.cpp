// These tests cover built-in stages and kernel helpers against the reference.

#include <cmath>
#include <numbers>

#include "device/engine_fixture.hpp"
#include "engine/comparison.hpp"

namespace cleave {
namespace {

/// Returns a picture with every level of alpha, and with fully transparent patches.
Image translucent_picture(Size size) {
    Image picture = copy_of(*test_picture(size).image);
    for (std::size_t i = 0; i < size.area(); ++i)
        picture.values[4 * i + 3] = i % size.width < 9 ? 0 : static_cast<float>(i * 37 % 256) / 255;
    for (float& value : picture.values) value = std::round(value * 255) / 255;
    return picture;
}

TEST_CASE("series blends each colour with the next") {
    EngineFixture fixture;
    for (const auto& [samples, width] : {std::pair{1, 1}, {1, 50}, {50, 1}, {96, 1001}, {5000, 333}}) {
        CAPTURE(samples, width);
        const Image series = reference::rough_grid({samples, 1});
        const auto colours =
            reference::colormap(reference::cubic(reference::Picture(series), {width, 1}, -0.5),
                                fixture.catalogue.table("viridis"), {0, 1});
        Request request = fixture.request("series", series, Size{width, 40}, {"min=0", "max=1"});
        request.stage = "average";
        fixture.check_variants_and_shapes(
            request, {reference::mean(colours.low, 0, 1, 0, 0), reference::mean(colours.high, 0, 1, 0, 0)},
            rounding);
    }
}

TEST_CASE("series draws its curve at the values' heights, over its colours, with gaps for NaN") {
    EngineFixture fixture;
    constexpr Size size{200, 100};
    Image ramp{{size.width, 1}};
    for (int x = 0; x < size.width; ++x) ramp.values.push_back(x / 20 == 7 ? NAN : static_cast<float>(x));
    Request request = fixture.request("series", ramp, size, {"map=gray", "min=-200", "axes=off"});
    for (const std::string& shape : fixture.supported_shapes()) {
        for (const std::string variant : {"split", "fused"}) {
            CAPTURE(shape, variant);
            request.shape = shape_named(shape);
            request.variant = variant;
            const Image plot = fixture.render(request);
            for (const int x : {10, 60, 120, 190}) {
                const auto curve = static_cast<int>(81 - 72.0 * x / 199);  // The plot spans rows 9 to 81.
                CHECK(plot.at(x, 95) == Approx((x + 200.5) / 399).margin(2.0 / 255));
                CHECK(plot.at(x, curve) > plot.at(x, 95));
                CHECK(plot.at(x, curve - 4) < 0.2);
                CHECK(plot.at(x, curve + 4) < plot.at(x, 95));
            }
            for (int y = 0; y < 90; ++y) CHECK(plot.at(150, y) < 0.2);
            CHECK(plot.at(150, 95, 3) == 0);
        }
    }
}

TEST_CASE("the curve is thicker in a larger plot") {
    EngineFixture fixture;
    const auto thickness = [&](int height) {
        const Image level{{2, 1}, 1, 0, {1, 1}};
        const Image plot = fixture.render(
            fixture.request("series", level, Size{64, height}, {"map=gray", "min=0", "max=1"}));
        int rows = 0;
        for (int y = 0; y < height * 8 / 10; ++y) rows += static_cast<int>(plot.at(32, y) > 0.7);
        return rows;
    };
    CHECK(thickness(400) == Approx(3).margin(1));
    CHECK(thickness(1440) == Approx(6).margin(1));
    CHECK(thickness(2880) == Approx(12).margin(1));
}

TEST_CASE("cubic on colour is right at every kind of ratio, with missing values") {
    EngineFixture fixture;
    const std::vector<std::pair<Size, Size>> sizes{
        {{1, 1}, {1, 1}},        {{1, 1}, {37, 5}},      {{33, 17}, {33, 17}},   {{31, 19}, {93, 57}},
        {{517, 31}, {1001, 75}}, {{1500, 9}, {500, 40}}, {{2600, 20}, {977, 7}}, {{5000, 2}, {3, 2}},
        {{2, 3000}, {3, 2}},     {{2047, 2}, {8, 1}}};
    for (const auto& [from, to] : sizes) {
        CAPTURE(from.width, from.height, to.width, to.height);
        Image picture = copy_of(*test_picture(from).image);
        for (std::size_t i = 0; i < from.area(); ++i)
            picture.values[4 * i + 3] = 1 - static_cast<float>(i * 37 % 256) / 512;
        if (from.height > 10 && from.width > 10) picture.values[4 * (from.area() / 2)] = NAN;
        const reference::Picture resized = reference::cubic(reference::Picture(picture), to, -0.5);
        fixture.check_variants_and_shapes(fixture.request("cubic", picture, to), {resized, resized}, 1e-5,
                                          {"cpu", "gpu"});
    }
}

TEST_CASE("average and cubic weight colour by alpha") {
    EngineFixture fixture;
    const Image picture = translucent_picture({53, 31});
    const reference::Picture exact(picture);
    for (const int r : {1, 4}) {
        const reference::Picture mean = reference::mean(exact, -r, r, -r, r);
        fixture.check_variants_and_shapes(
            fixture.request("average", picture, std::nullopt, {fmt::format("radius={}", r)}), {mean, mean},
            1e-5);
        // If the picture is rounded first, it keeps its alpha and the hand-tuned kernels run.
        const reference::Picture kept = reference::mean_keeping_alpha(exact, r);
        fixture.check_variants_and_shapes(fixture.request(CLEAVE_FIXTURES "/rounded_average.toml", picture,
                                                          std::nullopt, {fmt::format("radius={}", r)}),
                                          {kept, kept}, rounding);
    }
    const Image opaque = copy_of(*test_picture({53, 31}).image);
    for (const Size size : {Size{120, 45}, Size{20, 11}}) {
        const reference::Picture resized = reference::cubic(reference::Picture(opaque), size, -0.5);
        fixture.check_variants_and_shapes(fixture.request("cubic", opaque, size), {resized, resized}, 1e-5);
    }
    Image edge{{4, 1}, 4, 8, {1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0}};
    const Image enlarged = fixture.render(fixture.request("cubic", edge, Size{16, 1}));
    // The green of the transparent pixels must not leak into the result.
    for (int x = 0; x < 16; ++x) CHECK(enlarged.at(x, 0, 1) == 0);
}

TEST_CASE("a chain of users' stages gives one picture however it is cut") {
    EngineFixture fixture;
    Request request = fixture.request(CLEAVE_FIXTURES "/diamond.toml", copy_of(*test_picture({45, 23}).image),
                                      std::nullopt);
    const reference::Picture in(copy_of(*request.inputs[0].image));
    reference::Picture expected(in.size, 1);
    for (int y = 0; y < in.size.height; ++y) {
        for (int x = 0; x < in.size.width; ++x) {
            const auto grey = [&](int at_x, int at_y) {
                return 0.299 * in.at(at_x, at_y, 0) + 0.587 * in.at(at_x, at_y, 1) +
                       0.114 * in.at(at_x, at_y, 2);
            };
            const int once = std::min(x + 2, in.size.width - 1);
            expected.put(x, y) = 3 * (grey(once - 1, y + 2) - grey(x - 1, y + 1));
        }
    }
    const Strings stage_names = strings_of(request.chain.stages, &StageUse::name);
    for (unsigned cuts = 0; cuts < 1U << (stage_names.size() - 1); ++cuts) {
        std::vector<Strings> runs(1);
        for (std::size_t i = 0; i < stage_names.size(); ++i) {
            runs.back().push_back(stage_names[i]);
            if ((cuts >> i & 1) != 0) runs.emplace_back();
        }
        request.chain.variants.push_back({fmt::format("cuts {:b}", cuts), "", runs});
    }
    fixture.check_variants_and_shapes(request, {expected, expected}, 1e-5, {"cpu", "gpu"});
}

TEST_CASE("the sine helper is as close as it says") {
    EngineFixture fixture;
    Image turns{{2001, 1}};
    reference::Picture expected(turns.size, 1);
    for (int x = 0; x < turns.size.width; ++x) {
        turns.values.push_back(static_cast<float>(x - 1000) / 333);
        expected.put(x, 0) = std::sin(2 * std::numbers::pi * turns.values.back());
    }
    fixture.check_variants_and_shapes(
        fixture.request(CLEAVE_FIXTURES "/helpers.cl:sine_of", turns, std::nullopt), {expected, expected},
        2e-5, {"cpu", "gpu"});
}

TEST_CASE("exponential and power are as close as they say") {
    EngineFixture fixture;
    Image values{{2001, 1}};
    for (int x = 0; x < values.size.width; ++x) values.values.push_back(static_cast<float>(x - 1000) / 12.5f);
    for (const std::string& shape : Strings{"cpu", "gpu"}) {
        const auto results = [&](const std::string& function) {
            Request request = fixture.request(CLEAVE_FIXTURES "/maths.cl:" + function, values, std::nullopt);
            request.shape = shape_named(shape);
            return fixture.render(request).values;
        };
        const std::vector<float> exponentials = results("exponential_of"), powers = results("power_of");
        for (std::size_t i = 0; i < values.values.size(); ++i) {
            const double v = values.values[i];
            CAPTURE(shape, v);
            REQUIRE(exponentials[i] == Approx(std::exp(v)).epsilon(1e-6).scale(0));
            REQUIRE(powers[i] == Approx(v > 0 ? std::pow(v, 2.25) : 0).epsilon(3e-6).scale(0));
        }
    }
}

TEST_CASE("saturate takes a Pixel, and keep_alpha undoes what arithmetic does to alpha") {
    EngineFixture fixture;
    const Image picture{{2, 1}, 4, 0, {0.1f, 0.3f, 0.9f, 0.25f, -1, NAN, 0.5f, 0.75f}};
    const reference::Picture expected(Image{{2, 1}, 4, 0, {0.2f, 0.6f, 1, 0.25f, 0, 0, 1, 0.75f}});
    fixture.check_variants_and_shapes(
        fixture.request(CLEAVE_FIXTURES "/maths.cl:doubled", picture, std::nullopt), {expected, expected}, 0,
        {"cpu", "gpu"});
}

TEST_CASE("the animations move, and keep to the range that they declare") {
    EngineFixture fixture;
    for (const std::string& name : Strings{"currents", "packets"}) {
        Request request{fixture.catalogue.open(name)};
        request.sizing.exact = {240, 135};
        const auto prepared = fixture.engine.prepare(request);
        const Range declared = *prepared->graph.back().pass().range;
        std::vector<float> last;
        for (int second = 0; second < 200; ++second) {
            const Image frame = prepared->run.render({static_cast<float>(second)});
            const auto [low, high] = std::ranges::minmax(frame.values);
            CAPTURE(name, second, low, high);
            REQUIRE((low >= declared.low - 1e-4 && high <= declared.high + 1e-4 && high - low > 0.5));
            REQUIRE((std::exchange(last, frame.values) != frame.values));
        }
    }
}

TEST_CASE("comparing pictures allows a table's step, and nothing else") {
    EngineFixture fixture;
    Request request = fixture.request("field", Image{{2, 1}, 1, 0, {32.0f / 256, 0.3f}}, Size{2, 1},
                                      {"map=turbo", "radius=0", "min=0", "max=1"});
    const auto draw = [&](const Request& wanted) { return fixture.render(wanted); };
    const auto with_entry = [&](int x, int entry) {
        Image picture = draw(request);
        for (int c = 0; c < 3; ++c)
            picture.values[4 * x + c] =
                static_cast<float>(fixture.catalogue.table("turbo")[entry] >> 8 * c & 255) / 255;
        return picture;
    };
    REQUIRE(!worst_difference(std::vector{draw(request)}, with_entry(0, 31)).agrees());
    CHECK(compare_with(request, with_entry(0, 31), fixture.engine, draw).agrees());
    CHECK(!compare_with(request, with_entry(0, 30), fixture.engine, draw).agrees());
    CHECK(compare_with(request, with_entry(1, 74), fixture.engine, draw).x == 1);
}

}  // namespace
}  // namespace cleave
