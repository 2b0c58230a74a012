#include <cfloat>
#include <cmath>

#include "files/image_files.hpp"
#include "media/frame_source.hpp"
#include "media/pixels/from_float.hpp"
#include "media/pixels/to_float.hpp"
#include "media/stack/stack.hpp"

using namespace cleave;

namespace {

/// Runs read_first_of on `planes`, each of which is one row of numbers.
template <typename Number>
DecodedImage first_of(const std::vector<std::vector<Number>>& planes) {
    return read_first_of(planes.size(), [&](std::size_t plane, const StoredNumbers& numbers) {
        ToFloatConverter narrow({}, numbers);
        DecodedImage decoded{{{static_cast<int>(planes[plane].size()), 1}}};
        for (const Number number : planes[plane]) decoded.image.values.push_back(narrow(number));
        narrow.report(decoded);
        return decoded;
    });
}

template <typename Number>
StoredNumbers numbers_of(const std::vector<Number>& values) {
    return first_of<Number>({values}).description.numbers;
}

}  // namespace

TEST_CASE("numbers that suit float32 are not shifted") {
    const auto values =
        GENERATE(std::vector{0.1, 0.2}, std::vector{293.15, 293.35}, std::vector{1e9 + 0.1},
                 std::vector{0.1 + 0.2, 0.3}, std::vector{0x1p30, 0x1p30 + 128}, std::vector{1e-300, 1.0},
                 std::vector{-1e29, 1e29}, std::vector{0.0, 0.0}, std::vector<double>{NAN, INFINITY});
    const StoredNumbers numbers = numbers_of(values);
    CHECK_FALSE(numbers.is_shifted());
    CHECK_FALSE(numbers.has_rounded_integers);
}

TEST_CASE("an offset keeps the variation that float32 would round away") {
    const DecodedImage decoded = first_of<double>({{-1e9 - 0.25, NAN, -1e9 - 0.75}});
    CHECK(as_text(decoded.image) == "0.5 nan 0");
    CHECK(decoded.description.numbers.offset == -1e9 - 0.75);
    CHECK(notes_of(decoded) == "note: to suit float32, kernels get its values less -1000000000.75\n");
}

TEST_CASE("whole numbers are kept apart while their span allows it") {
    CHECK(first_of<std::int32_t>({{20'000'001, 36'777'217}}).image.values == Values{0, 16'777'216});
    CHECK_FALSE(numbers_of<std::int32_t>({20'000'001, 36'777'217}).has_rounded_integers);
    CHECK(numbers_of<std::int32_t>({20'000'001, 36'777'218}).has_rounded_integers);
    CHECK(numbers_of<double>({0, 20'000'001}).has_rounded_integers);
    CHECK_FALSE(numbers_of<double>({0.5, 20'000'001}).has_rounded_integers);
}

TEST_CASE("a scale keeps sums finite and differences normal") {
    const auto values = GENERATE(std::vector{-3e38, 3e38}, std::vector{1e300, 3e300},
                                 std::vector{1e-40, 3e-40}, std::vector{-DBL_MAX, DBL_MAX},
                                 std::vector{1e-320, 3e-320}, std::vector<double>{-FLT_MAX, 0.001});
    const DecodedImage decoded = first_of<double>({values});
    const Values& floats = decoded.image.values;
    CHECK(std::isnormal((floats[1] - floats[0]) * (floats[1] - floats[0])));
    for (const int i : {0, 1})
        CHECK(decoded.description.numbers.stored(floats[i] / 2) == Approx(values[i] / 2).epsilon(1e-6));
}

TEST_CASE("values that no scale can hold together are not written back") {
    CHECK_THROWS_WITH(FromFloatConverter(numbers_of<double>({1e300, 1})), says("cannot come back"));
    CHECK_FALSE(numbers_of<float>({FLT_MAX, FLT_TRUE_MIN}).is_shifted());
}

TEST_CASE("one choice holds for every plane") {
    const std::size_t odd_one = GENERATE(range(1, 20));
    std::vector<std::vector<double>> planes(20, {1e9 + 0.5, 1e9 + 1});
    planes[odd_one][0] = 1e9 + 0.25;
    CHECK(first_of(planes).image.values == Values{0.25, 0.75});
    planes[odd_one][0] = 0.5;
    CHECK_FALSE(first_of(planes).description.numbers.is_shifted());
}

TEST_CASE("numbered tables share an offset") {
    const ScratchFolder folder;
    folder.write("1.csv", "1000000000.5\n1000000001\n");
    folder.write("2.csv", "1000000000.25\n1000000002\n");
    const OpenedMedia opened = open_media(folder / "%d.csv", {.header = 0});
    CHECK(as_text(opened.first.image) == "0.25/0.75");
    CHECK(as_text(opened.stack->read(1, 0)) == "0/1.75");
}

TEST_CASE("remarks on a grid speak in the file's numbers") {
    const auto notes = [](const std::string& text) { return notes_of(decode_bytes(text, {.header = 0})); };
    CHECK(notes("0.1\n0.2\n").empty());
    CHECK(notes("0.1\n0.1\n") == "note: every value is 0.1\n");
    CHECK(notes("nan\nnan\n") == "warning: every value is missing, so there is nothing to draw\n");
    CHECK_THAT(notes("20000001\n20000001\n"), says("every value is 20000001"));
    CHECK_THAT(notes("1\n2\n3\n4\n-1e40\n5\n6\n7\n8\n"),
               says("set min=1 and max=7, or use --missing=-1e+40"));
}
