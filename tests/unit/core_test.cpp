// These tests cover timing statistics, name suggestions, picture placement and the viewport.

#include "core/image/viewport.hpp"
#include "core/strings.hpp"
#include "core/timing/statistics.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

TEST_CASE("samples give the median and the nearest-rank p99 of the latest") {
    RecentSamples samples(200);
    CHECK(!samples.summary());
    samples.add(1000);
    CHECK(samples.summary()->p99 == 1000);
    for (int i = 200; i >= 1; --i) samples.add(i);
    CHECK(samples.summary()->median == 100.5);
    CHECK(samples.summary()->p99 == 198);
}

TEST_CASE("durations keep three figures across units") {
    CHECK(format_duration(0.00123) == "1.23 µs");
    CHECK(format_duration(0.9996) == "1.00 ms");
    CHECK(format_duration(16.66) == "16.7 ms");
    CHECK(format_duration(99.96) == "100 ms");
    CHECK(format_duration(2500) == "2.50 s");
}

TEST_CASE("an unknown name gets the nearest, or else the list") {
    const Strings names{"field", "series", "a"};
    CHECK(unknown_name("thing", "feild", names) == "unknown thing 'feild'; did you mean 'field'?");
    CHECK(unknown_name("thing", "b", names) == "unknown thing 'b'; choose from field, series, a");
    CHECK(find_name({"a", "A"}, "A") == 1U);
    CHECK(!find_name({"ab", "AB"}, "Ab"));
}

TEST_CASE("a picture is centred, and enlarged only by whole numbers") {
    const Rect area{100, 0, {900, 600}};
    CHECK(place_picture({400, 250}, area).size == Size{800, 500});
    CHECK(place_picture({400, 250}, area).x == 150);
    CHECK(place_picture({1800, 600}, area).size == Size{900, 300});
    CHECK(place_picture({900, 1}, area).size == Size{900, 100});
}

TEST_CASE("zooming keeps what is under the pointer there, and ends back at the fit") {
    Viewport viewport;
    viewport.set_picture({400, 300}, {100, 0, {800, 600}});
    const Rect pointer{333, 444, {1, 1}};
    const auto before = viewport.pixels_in(pointer);
    CHECK(before == Rect{116, 222, {1, 1}});
    viewport.zoom_by(6, pointer.x + 0.5, pointer.y + 0.5);
    CHECK(viewport.zoom() == 16);
    CHECK(viewport.pixels_in(pointer) == before);
    viewport.pan(-32, 16);
    CHECK(viewport.pixels_in(pointer) == Rect{118, 221, {1, 1}});
    viewport.pan(1e6, 1e6);
    CHECK(viewport.pixels_in(viewport.area()) == Rect{0, 0, {50, 38}});
    viewport.zoom_by(-20, 0, 0);
    CHECK(viewport.fits());
}

}  // namespace
}  // namespace cleave
