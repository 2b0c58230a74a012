#include <cmath>
#include <numeric>

#include "files/image_files.hpp"
#include "media/frame_source.hpp"
#include "media/stack/stack.hpp"
#include "media/stack/stack_writer.hpp"

using namespace cleave;

namespace {

/// Returns 3x2 pixels of data that count up from `first`.
Image counting_data(int channels, float first = 1) {
    Image image{.size = {3, 2}, .channels = channels, .is_data = true};
    image.values.resize(image.size.area() * channels);
    std::iota(image.values.begin(), image.values.end(), first);
    return image;
}

/// Returns a .npy file of little-endian numbers.
template <typename Number>
std::string array_of(const std::string& dtype, const std::string& shape, const std::vector<Number>& numbers) {
    const std::string dictionary =
        fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({})}}", dtype, shape);
    return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(dictionary.size()) + '\0' + dictionary +
           std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
}

using Integers = std::vector<std::int64_t>;

Image row_of_integers(const Integers& numbers, bool is_signed) {
    Image image{{static_cast<int>(numbers.size()), 1}};
    ExactIntegers exact{{}, is_signed};
    for (const std::int64_t number : numbers) {
        image.values.push_back(static_cast<float>(number));
        exact.bits.push_back(static_cast<std::uint32_t>(number));
    }
    image.integers = std::make_shared<const ExactIntegers>(std::move(exact));
    return image;
}

Integers integers_of(const Image& image) {
    Integers numbers;
    for (std::size_t i = 0; image.integers && i < image.values.size(); ++i)
        numbers.push_back(image.integers->at(i));
    return numbers;
}

}  // namespace

TEST_CASE("data survives every format that holds it, whatever the depth and colour space") {
    const std::string name = GENERATE("data.npy", "data.tif", "data.exr");
    const int channels = GENERATE(2, 3, 4);
    CAPTURE(name, channels);
    Image data = counting_data(channels, -7.1f);
    // These would hide or scale the other channels if the last were taken for alpha.
    data.values[channels - 1] = 0;
    data.values.back() = NAN;
    const ScratchFolder folder;
    write_image(folder / name, data, {.description = {.colour = {ColourSpace::Transfer::Linear}}});

    const DecodedImage back =
        read_still(folder / name, {.axes = name == "data.npy" && channels > 2 ? "HWD" : ""});
    CHECK(back.image.is_data);
    CHECK(back.image.channels == channels);
    CHECK(back.image.depth == 0);
    CHECK(as_text(back.image) == as_text(data));
    CHECK(back.description.colour == ColourSpace{});
    CHECK(notes_of(back) == fmt::format("note: 1 of {} values are missing\n", 6 * channels));
}

TEST_CASE("--channel picks one of data's numbers, and --missing applies to them all") {
    const std::string name = GENERATE("data.npy", "data.tif", "data.exr");
    const ScratchFolder folder;
    write_image(folder / name, counting_data(2));
    for (const char* choice : {"2", "y"}) {
        const Image one = read_still(folder / name, {.channel = choice}).image;
        CHECK_FALSE(one.is_data);
        CHECK(as_text(one) == "2 4 6/8 10 12");
    }
    CHECK(as_text(read_still(folder / name, {.missing = 4}).image) == "1 2 3 nan 5 6/7 8 9 10 11 12");
}

TEST_CASE("the axis of data may be anywhere, and its integers are numbers") {
    const std::vector<std::uint8_t> bytes{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const auto [shape, axes, page, expected] = GENERATE(table<std::string, std::string, int, std::string>({
        {"2, 3, 2", "", 1, "1 2 3 4 5 6/7 8 9 10 11 12"},
        {"2, 1, 3, 2", "", 2, "7 8 9 10 11 12"},
        {"1, 3, 4", "hwd", 1, "1 2 3 4 5 6 7 8 9 10 11 12"},
        {"3, 2, 2", "DHW", 1, "1 5 9 2 6 10/3 7 11 4 8 12"},
        {"2, 3, 1, 2", "NDHW", 2, "7 9 11 8 10 12"},
        {"2, 3, 1, 2", "DNHW", 2, "3 9 4 10"},
    }));
    const Image image = decode_bytes(array_of("u1", shape, bytes), {.page = page, .axes = axes}).image;
    CHECK(image.is_data);
    CHECK(image.depth == 0);
    CHECK(as_text(image) == expected);
}

TEST_CASE("axes that cannot be data's are refused") {
    const std::string array = array_of("u1", "3, 5, 1, 3", std::vector<std::uint8_t>(45));
    CHECK_THROWS_WITH(decode_bytes(array, {.axes = "NDHW"}),
                      says("there are 5; C is for separate channels, and Z"));
    CHECK_THROWS_WITH(decode_bytes(array, {.axes = "DHWS"}), says("both data (D) and colours (S)"));
    CHECK_THROWS_WITH(decode_bytes(array, {.axes = "DHWD"}), says("a letter of its own"));
}

TEST_CASE("one shift covers every channel of data, and writing undoes it") {
    const std::vector<double> numbers{1e9 + 0.5, 1e9 + 1, 1e9 + 2, 1e9 + 0.25};
    const DecodedImage decoded = decode_bytes(array_of("f8", "1, 1, 4", numbers), {.axes = "HWD"});
    CHECK(decoded.description.numbers.offset == 1e9 + 0.25);
    CHECK(as_text(decoded.image) == "0.25 0.75 1.75 0");

    const std::string name = GENERATE("wide.npy", "wide.tif");
    const ScratchFolder folder;
    write_image(folder / name, decoded.image, {.description = decoded.description});
    const DecodedImage back = read_still(folder / name, {.axes = "HWD"});
    CHECK(back.description.numbers.offset == 1e9 + 0.25);
    CHECK(back.image.values == decoded.image.values);
}

TEST_CASE("a stack of data gives frames of data") {
    const std::string name = GENERATE("stack.npy", "stack.tif");
    const ScratchFolder folder;
    StackWriter writer(folder / name, {.axes = {{'T', 2}, {'Y'}, {'X'}}}, {});
    for (const float first : {1.0f, 21.0f}) writer.add_frame(std::vector{counting_data(2, first)});
    writer.finish();

    const OpenedMedia opened = open_media(folder / name);
    REQUIRE(opened.frame_source);
    CHECK(opened.frame_source->frames == 2);
    CHECK(opened.frame_source->packing.is_data);
    CHECK(opened.frame_source->packing.channels == 2);
    CHECK(opened.stack->layout.channels() == 1);
    CHECK(opened.stack->read(1, 0).values == counting_data(2, 21).values);
}

TEST_CASE("a TIFF's bands that have become data each get a page") {
    const ScratchFolder folder;
    StackWriter writer(folder / "bands.tif",
                       {.axes = {{'Y'}, {'X'}, {'C', 2}}, .has_named_axes = true, .has_bands = true}, {});
    writer.add_frame(std::vector{counting_data(3), counting_data(3, 31)});
    writer.finish();
    const Image second = read_still(folder / "bands.tif", {.channel = "2"}).image;
    CHECK(second.is_data);
    CHECK(second.values == counting_data(3, 31).values);
}

TEST_CASE("numbered files must all hold the same kind of data") {
    const ScratchFolder folder;
    write_image(folder / "0.exr", counting_data(4));
    write_image(folder / "1.exr", counting_data(4, 2));
    write_image(folder / "2.exr", counting_data(3));
    write_image(folder / "3.exr", {{3, 2}, 4, 0, Values(24, 1)});
    const OpenedMedia opened = open_media(folder / "%d.exr");
    CHECK(opened.stack->read(1, 0).values == counting_data(4, 2).values);
    CHECK_THROWS_WITH(opened.stack->read(2, 0),
                      says("2.exr: it has 3 channels of data, and the first frame 4"));
    CHECK_THROWS_WITH(opened.stack->read(3, 0),
                      says("3.exr: it has colour, and the first frame 4 channels of data"));
}

TEST_CASE("a format that would spoil data refuses it") {
    const ScratchFolder folder;
    for (const char* name : {"a.pfm", "a.hdr", "a.png", "a.jpg"})
        CHECK_THROWS_WITH(write_image(folder / name, counting_data(2)),
                          says("cannot hold 2 channels of data"));
    CHECK_THROWS_WITH(write_image(folder / "a.exr", counting_data(2), {16}),
                      says("half floats would round its data"));
    CHECK(folder.names().empty());
}

TEST_CASE("integers are written and read exactly") {
    const auto [name, is_signed] = GENERATE(table<std::string, bool>(
        {{"a.npy", true}, {"a.npy", false}, {"a.tif", true}, {"a.tif", false}, {"a.exr", false}}));
    // The fourth number of each has the bits of a signalling NaN.
    const Integers numbers = is_signed ? Integers{INT32_MIN, -16'777'217, -1, 0x7f800001, INT32_MAX}
                                       : Integers{0, 1, 16'777'217, 0xff800001, UINT32_MAX};
    const ScratchFolder folder;
    write_image(folder / name, row_of_integers(numbers, is_signed),
                {.description = {.numbers = {.offset = 5}}});
    const DecodedImage back = read_still(folder / name);
    CHECK(integers_of(back.image) == numbers);
    CHECK(back.image.values == row_of_integers(numbers, is_signed).values);
    CHECK(back.description.colour == ColourSpace{});
}

TEST_CASE("a stack of integers is exact even if its planes are stored out of order") {
    const std::string name = GENERATE("ids.npy", "ids.tif");
    const auto plane = [](std::int64_t frame, std::int64_t channel) {
        return Integers{-frame, 2'000'000'001 + 10 * frame + channel};
    };
    const ScratchFolder folder;
    StackWriter writer(folder / name, {.axes = {{'C', 2}, {'T', 2}, {'Y'}, {'X'}}, .has_named_axes = true},
                       {});
    for (const int frame : {0, 1})
        writer.add_frame(
            std::vector{row_of_integers(plane(frame, 0), true), row_of_integers(plane(frame, 1), true)});
    writer.finish();
    for (const int frame : {0, 1}) {
        for (const int channel : {0, 1}) {
            const ReadOptions options{
                .channel = std::to_string(channel + 1), .page = frame + 1, .axes = "CTYX"};
            CHECK(integers_of(read_still(folder / name, options).image) == plane(frame, channel));
        }
    }
}

TEST_CASE("integers become floats only if none is rounded") {
    const std::string name = GENERATE("a.exr", "a.pfm");
    const ScratchFolder folder;
    write_image(folder / name, row_of_integers({-3, 1 << 30}, true));
    CHECK(read_still(folder / name).image.values == Values{-3, 0x1p30f});
    CHECK_THROWS_WITH(write_image(folder / name, row_of_integers({-3, 16'777'217}, true)), says("16777217"));
}

TEST_CASE("a grid has its integers if floats would change them and they fit 32 bits") {
    const auto read = [](const Integers& numbers, const ReadOptions& options = {}) {
        return decode_bytes(array_of("i8", "1, 2", numbers), options).image;
    };
    const Image shifted = read({20'000'001, 20'000'004});
    CHECK(shifted.values == Values{0, 3});
    CHECK(integers_of(shifted) == Integers{20'000'001, 20'000'004});
    CHECK(integers_of(read({-(1LL << 40), 4'000'000'001}, {.missing = -0x1p40})) ==
          Integers{0, 4'000'000'001});
    CHECK(integers_of(read_bytes("0,2000000001\n-2000000001,7\n")) ==
          Integers{0, 2'000'000'001, -2'000'000'001, 7});
    CHECK_FALSE(read({-5, 70'000}).integers);
    CHECK_FALSE(read({-1, 4'000'000'001}).integers);
    CHECK_FALSE(read({0, 5'000'000'001}).integers);
    CHECK_FALSE(read_bytes(array_of<double>("f8", "1, 2", {0.5, 2'000'000'001})).integers);
}
