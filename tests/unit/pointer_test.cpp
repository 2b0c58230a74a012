// These tests cover how mouse input is spread over frames.

#include "player/pointer_track.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

constexpr Pointer left_tap{0.25, 0.5, 1}, right_tap{0.75, 0.5, 1};

TEST_CASE("each tap gets a frame at its own place, with no motion from the one before") {
    PointerTrack track;
    track.follow({Pointer{0.5, 0.5}});
    track.after(1);
    track.follow({Pointer{0.5, 0.5}, {left_tap, right_tap}});
    CHECK(track.after(1) == left_tap);
    CHECK(track.after(1) == Pointer{0.25, 0.5});
    CHECK(track.after(1) == right_tap);
    CHECK(track.after(1).button == 0);
}

TEST_CASE("a drag has motion from where it was pressed") {
    PointerTrack track;
    track.follow({right_tap, {left_tap}});
    CHECK(track.after(0.5) == left_tap);
    CHECK(track.after(0.5) == Pointer{0.75, 0.5, 1, 1, 0});
}

TEST_CASE("a button that is first seen held has no motion, and is forgotten when let go") {
    PointerTrack track;
    track.follow({Pointer{0.25, 0.5}});
    track.after(1);
    track.follow({right_tap});
    CHECK(track.after(1) == right_tap);
    track.follow({right_tap, {left_tap}});
    track.release_buttons();
    CHECK(track.after(1) == Pointer{0.75, 0.5});
    CHECK(track.after(1) == Pointer{0.75, 0.5});
}

}  // namespace
}  // namespace cleave
