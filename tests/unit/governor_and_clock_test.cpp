// These tests cover the governor and the clock that paces a simulation's steps.

#include <cmath>
#include <functional>
#include <random>

#include "catalogue/catalogue_files.hpp"
#include "player/governor.hpp"
#include "player/step_clock.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

/// A SimulatedDevice feeds frame times to a governor. Its work is the square of a setting that ranges from a
/// quarter to sixteen times the default.
struct SimulatedDevice {
    Governor governor{QualityBounds{1, {{{}, 64, 256, 4096}}}};
    std::mt19937 random{1};
    double seconds = 0, others_ms = 2;

    double kernels_ms(double usual_ms) const {
        const double quality = governor.quality().now;
        return usual_ms * std::pow(quality < 0 ? 16.0 : 256.0, quality);
    }

    /// Simulates a 60 Hz display, with 10% noise in the kernels' times. Returns how often the governor
    /// changed the quality.
    int run(double for_seconds, const std::function<double(double)>& usual_ms) {
        const int before = governor.changes();
        for (const double end = seconds + for_seconds; seconds < end;) {
            const double ms =
                kernels_ms(usual_ms(seconds)) * std::uniform_real_distribution(0.9, 1.1)(random);
            const double interval_ms = std::max(1000.0 / 60, ms + others_ms);
            seconds += interval_ms / 1000;
            governor.observe({ms, others_ms, interval_ms, seconds}, 60);
        }
        return governor.changes() - before;
    }

    int run(double for_seconds, double usual_ms) {
        return run(for_seconds, [=](double) { return usual_ms; });
    }
};

TEST_CASE("the governor fills a frame within seconds, and then stays put") {
    for (const double usual_ms : {0.1, 0.7, 3.0, 11.0, 14.5, 16.0, 40.0, 150.0}) {
        CAPTURE(usual_ms);
        SimulatedDevice device;
        device.run(6, usual_ms);
        CHECK(device.kernels_ms(usual_ms) + device.others_ms < 1000.0 / 60);
        CHECK(device.kernels_ms(usual_ms) > 7);
        CHECK(device.run(3600, usual_ms) <= 8);
    }
}

TEST_CASE("the governor keeps within its bounds") {
    SimulatedDevice strong, weak;
    strong.run(20, 0.001);
    weak.run(60, 1000);
    CHECK(strong.governor.quality().now == 1);
    CHECK(weak.governor.quality().now == -1);
}

TEST_CASE("a load that comes and goes does not make the governor oscillate") {
    const auto waves = [](double seconds) { return 9 + 6 * std::sin(seconds / 2); };
    SimulatedDevice device;
    device.run(600, waves);
    CHECK(device.run(3000, waves) <= 16);
}

TEST_CASE("the governor ignores a brief slowdown, and recovers from a long disturbance") {
    SimulatedDevice device;
    device.run(10, 3);
    const QualityLevel settled = device.governor.quality();
    device.run(0.1, 30);
    CHECK(device.run(10, 3) == 0);
    device.run(10, 12);
    CHECK(device.governor.quality().now < settled.now);
    CHECK(device.governor.quality().at_start == settled.at_start);
    device.run(200, 3);
    CHECK(device.kernels_ms(3) > 7);
}

TEST_CASE("a slow start does not keep the governor from climbing") {
    SimulatedDevice slow_drawing{.others_ms = 40}, slow_kernels;
    slow_drawing.run(2, 0.5);
    slow_drawing.others_ms = 2;
    slow_kernels.run(0.4, 14);
    for (SimulatedDevice* device : {&slow_drawing, &slow_kernels}) {
        device->run(4, 0.5);
        CHECK(device->kernels_ms(0.5) > 7);
    }
}

TEST_CASE("the governor does not spoil the picture where drawing is what is slow") {
    SimulatedDevice device{.others_ms = 30};
    CHECK(device.run(30, 2) == 0);
}

TEST_CASE(
    "a quality level changes only values that the user has not set, and restarts nothing once settled") {
    const Catalogue catalogue = load_catalogue().reading_with(
        [](const std::string& path) { return read_user_text(CLEAVE_FIXTURES "/" + path); });
    Request request{catalogue.open("governed.toml")};
    const auto values = [&](QualityLevel quality) {
        const Request governed = at_quality(request, quality, catalogue);
        return std::array{std::get<double>(*governed.chain.value_at({"start", "count"})),
                          std::get<double>(*governed.chain.value_at({"soften", "radius"})),
                          static_cast<double>(governed.sizing.bounds.width)};
    };
    CHECK(values({1, 1}) == std::array{1600.0, 16.0, 1920.0});
    CHECK(values({-1, 0.5}) == std::array{400.0, 1.0, 960.0});
    apply_setting(request.chain, "radius=3");
    CHECK(values({-1, -1}) == std::array{50.0, 3.0, 960.0});
    request.sizing.exact = {64, 64};
    CHECK(values({-1, -1}) == std::array{100.0, 3.0, 1920.0});
}

TEST_CASE("a simulation's speed does not depend on the display's rate") {
    for (const double hertz : {24.0, 30.0, 59.94, 60.0, 75.0, 144.0}) {
        CAPTURE(hertz);
        StepClock clock;
        std::int64_t steps = 0;
        for (int frame = 0; frame < 100 * hertz; ++frame) steps += clock.steps_after(1 / hertz, 60);
        CHECK(std::abs(steps - 6000) <= 1);
    }
}

TEST_CASE("jitter does not make steps uneven, nor a stall pile them up") {
    StepClock clock;
    clock.steps_after(0.5 / 60, 60);
    for (int frame = 0; frame < 100; ++frame)
        CHECK(clock.steps_after((frame % 2 == 0 ? 0.8 : 1.2) / 60, 60) == 1);
    CHECK(clock.steps_after(10, 60) <= 5);
}

}  // namespace
}  // namespace cleave
