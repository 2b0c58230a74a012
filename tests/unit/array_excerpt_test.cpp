// These tests cover which of an array's numbers the window shows, and how it writes them.

#include "session/array_excerpt.hpp"

#include <cmath>

#include "support/catch.hpp"

namespace cleave {
namespace {

TEST_CASE("a small array is shown whole, and a large one by its corner") {
    CHECK(excerpt_size({16, 32}) == Size{16, 32});
    CHECK(excerpt_size({256, 64}) == Size{8, 4});
    CHECK(excerpt_size({513, 1}) == Size{32, 1});
    CHECK(excerpt_size({1, 513}) == Size{1, 4});
}

TEST_CASE("whole numbers are written in full, and others to four digits or more") {
    const auto text_of = [](float value) {
        return ArrayExcerpt{.values = {{1, 1}, 1, 0, {value}}}.text_at(0, 0, 0);
    };
    CHECK(text_of(123456) == "123456");
    CHECK(text_of(-0.0f) == "0");
    CHECK(text_of(1.0f / 3) == "0.3333");
    CHECK(text_of(12345.5f) == "12345.5");
    CHECK(text_of(1e30f) == "1e+30");
    CHECK(text_of(NAN) == "NaN");
    CHECK(text_of(-INFINITY) == "-inf");
}

TEST_CASE("an integer is written exactly, even if a float would round it") {
    ArrayExcerpt array{.values = {{2, 1}, 1, 0, {0, 0}}};
    array.values.integers = std::make_shared<ExactIntegers>(ExactIntegers{{16777217, 0xffffffff}, false});
    CHECK(array.text_at(0, 0, 0) == "16777217");
    CHECK(array.text_at(1, 0, 0) == "4294967295");
}

}  // namespace
}  // namespace cleave
