#include <fmt/format.h>

#include <cmath>

#include "files/image_files.hpp"
#include "platform/files.hpp"
#include "support/image_in.hpp"

using namespace cleave;
using namespace std::string_literals;

namespace {

std::string with_header(const std::string& dictionary, const std::string& data, char version = 1) {
    const std::string length = static_cast<char>(dictionary.size()) + std::string(version == 1 ? 1 : 3, '\0');
    return "\x93NUMPY"s + version + '\0' + length + dictionary + data;
}

std::string npy(const std::string& dtype, const std::string& shape, const std::string& data,
                bool fortran = false) {
    return with_header(fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", dtype,
                                   fortran ? "True" : "False", shape),
                       data);
}

}  // namespace

TEST_CASE("every real dtype loads, in either byte order") {
    const auto [code, big_endian, value] = GENERATE(table<std::string, std::string, float>({
        {"b1", "\1", 1.0f},
        {"i1", "\xfe", -2.0f},
        {"u1", "\xfe", 254.0f},
        {"i2", "\xff\xfe", -2.0f},
        {"u2", "\xff\xfe", 65534.0f},
        {"i4", "\xff\xff\xff\xfe", -2.0f},
        {"u4", "\x80\0\0\0"s, 0x1p31f},
        {"i8", "\xff\xff\xff\xff\xff\xff\xff\xfe", -2.0f},
        {"u8", "\x80\0\0\0\0\0\0\0"s, 0x1p63f},
        {"f2", "\xbe\0"s, -1.5f},
        {"f2", "\0\1"s, 0x1p-24f},
        {"f2", "\x7b\xff", 65504.0f},
        {"f2", "\xfc\0"s, -INFINITY},
        {"f4", "\xbf\xc0\0\0"s, -1.5f},
        {"f8", "\xbf\xf8\0\0\0\0\0\0"s, -1.5f},
    }));
    INFO(code);
    CHECK(read_bytes(npy(">" + code, "(1,)", big_endian)).values == Values{value});
    CHECK(read_bytes(npy("<" + code, "(1,)", {big_endian.rbegin(), big_endian.rend()})).values ==
          Values{value});
}

TEST_CASE("a float16 NaN stays missing") {
    CHECK(std::isnan(read_bytes(npy(">f2", "(1,)", "\x7e\1")).at(0, 0)));
}

TEST_CASE("an array's shape gives the size, and one channel keeps its values") {
    const auto [shape, width, height] = GENERATE(table<std::string, int, int>(
        {{"(6,)", 6, 1}, {"(2, 3)", 3, 2}, {"(2L, 3L)", 3, 2}, {"(3, 2, 1)", 2, 3}}));
    const Image image = read_bytes(npy("|u1", shape, "\1\2\3\4\5\6"));
    CHECK(image.size == Size{width, height});
    CHECK(image.channels == 1);
    CHECK(image.depth == 0);
    CHECK(image.values == Values{1, 2, 3, 4, 5, 6});
}

TEST_CASE("Fortran order is transposed") {
    CHECK(read_bytes(npy("|i1", "(2, 3)", "\1\4\2\5\3\6", true)).values == Values{1, 2, 3, 4, 5, 6});
    CHECK(read_bytes(npy("|i1", "(2, 2, 3)", "aAdDbBeEcCfF", true)).values ==
          Values{'a', 'b', 'c', 1, 'd', 'e', 'f', 1, 'A', 'B', 'C', 1, 'D', 'E', 'F', 1});
}

TEST_CASE("colour arrays of uint8 and uint16 are pictures, and others are not") {
    const Image bytes = read_bytes(npy("|u1", "(1, 1, 3)", "\1\2\3"));
    CHECK(bytes.depth == 8);
    CHECK(bytes.values == levels({1, 2, 3, 255}, 255));

    const Image words = read_bytes(npy("<u2", "(1, 1, 4)", "\1\0\2\0\3\0\0\1"s));
    CHECK(words.depth == 16);
    CHECK(words.values == levels({1, 2, 3, 256}, 65535));

    const Image grid = read_bytes(npy("<i2", "(1, 1, 4)", "\1\0\2\0\3\0\0\1"s));
    CHECK(grid.depth == 0);
    CHECK(grid.values == Values{1, 2, 3, 256});
}

TEST_CASE("a plane is found whatever the order of the axes") {
    const auto plane = [](const std::string& bytes, const ReadOptions& options) {
        return as_text(decode_bytes(bytes, options).image);
    };
    const std::string data = "\1\2\3\4\5\6\7\10\11\12\13\14";
    CHECK(plane(npy("|u1", "(2, 1, 6)", data), {.page = 2}) == "7 8 9 10 11 12");
    CHECK(plane(npy("|u1", "(2, 1, 6)", data, true), {.page = 2}) == "2 4 6 8 10 12");
    CHECK(plane(npy("|u1", "(2, 3, 2)", data), {.channel = "2"}) == "2 4 6/8 10 12");
    CHECK(plane(npy("|u1", "(2, 1, 3, 2)", data), {.channel = "1", .page = 2}) == "7 9 11");
    CHECK(plane(npy("|u1", "(2, 2, 3)", data), {.page = 3, .axes = "YXT"}) == "3 6/9 12");
    CHECK(plane(npy("|u1", "(2, 2, 3)", data), {.channel = "2", .axes = "cHW"}) == "7 8 9/10 11 12");
    CHECK(plane(npy("|u1", "(1, 3, 4)", data), {.channel = "4", .axes = "YXC"}) == "4 8 12");
    CHECK(plane(npy("|i1", "(3, 1, 2)", data), {.axes = "SYX"}) == "1 3 5 1 2 4 6 1");
}

TEST_CASE("a hidden colour is missing from its channel") {
    const std::string bytes = npy("|i1", "(1, 2, 4)", "\5\6\7\0\5\6\7\1"s);
    CHECK(as_text(decode_bytes(bytes, {.channel = "green"}).image) == "nan 6");
    CHECK(as_text(decode_bytes(bytes, {.channel = "alpha"}).image) == "0 1");
}

TEST_CASE("axes that cannot be an array's are refused") {
    const auto [axes, cause] = GENERATE(table<std::string, std::string>({
        {"YX", "a letter for each dimension of 2x1x2"},
        {"TZX", "which dimensions are Y and X"},
        {"YXX", "a letter of its own"},
        {"YX?", "a letter of its own"},
        {"YXS", "S is for 3 or 4 colours"},
    }));
    CHECK_THROWS_WITH(decode_bytes(npy("|u1", "(2, 1, 2)", "1234"), {.axes = axes}), says(cause));
}

TEST_CASE("every version loads, however the dictionary is spelt") {
    const std::string dictionary = R"({"shape":(2,),"fortran_order":False,"descr":"|u1"})";
    for (char version = 1; version <= 3; ++version) {
        CHECK(read_bytes(with_header(dictionary, "\7\6", version)).values == Values{7, 6});
    }
    CHECK_THROWS_WITH(read_bytes(with_header(dictionary, "\7\6", 4)), says("version 4"));
}

TEST_CASE("an unusable array is refused with the cause") {
    const auto [bytes, cause] = GENERATE(table<std::string, std::string>({
        {npy("<c8", "(1,)", "12345678"), "it holds complex numbers"},
        {npy("|O", "(1,)", "pickle"), "it holds Python objects"},
        {npy("<U1", "(1,)", "1234"), "its dtype, U1, is not a real number"},
        {with_header("{'descr': [('shape', '<f4')], 'fortran_order': False, 'shape': (1,)}", "1234"),
         "it is a structured array"},
        {npy("<f4", "()", "1234"), "its shape is ()"},
        {npy("|u1", "(0, 5, 5)", ""), "it has no pixels"},
        {npy("|u1", "(4294967296, 4294967296, 1, 5, 5)", ""), "it is over the limit of 1048576 planes"},
        {npy("|u1", "(3, 1, 5)", "0123456789"), "it is truncated by at least 5 bytes"},
        {npy("<f4", "(0, 5)", ""), "it has no pixels"},
        {npy("<f4", "(16777217,)", ""), "its size, 16777217x1, is over the limit"},
        {npy("<f4", "(16385, 16384)", ""), "its size, 16384x16385, is over the limit"},
        {npy("<f4", "(4294967296, 4294967296)", ""), "its size, 4294967296x4294967296, is over"},
        {npy("<f4", "(16384, 16384)", "1234"), "it is truncated"},
        {npy("<f4", "(-1,)", ""), "its .npy header is damaged"},
        {with_header("{'descr': '<f4'}", ""), "its .npy header is damaged"},
        {"PK\3\4 and so on", "it is a zip archive, as .npz files are"},
    }));
    CHECK_THROWS_WITH(read_bytes(bytes), says("input: " + cause));
}

TEST_CASE("an array cut anywhere is truncated") {
    const std::string whole = npy("<u2", "(2, 2)", "12345678");
    for (std::size_t length = 6; length < whole.size(); ++length) {
        CHECK_THROWS_WITH(read_bytes(whole.substr(0, length)), says("truncated"));
    }
}

TEST_CASE("an array is written as NumPy writes it") {
    const ScratchFolder folder;
    write_image(folder / "grid.NPY", {{2, 1}, 1, 8, {-1.5f, 2.0f}});
    CHECK(read_file(folder / "grid.NPY", 1000) ==
          "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2), }"s +
              std::string(58, ' ') + "\n\0\0\xc0\xbf\0\0\0\x40"s);
}

TEST_CASE("colour survives .npy unclamped") {
    const ScratchFolder folder;
    write_image(folder / "out.npy", {{1, 2}, 4, 0, {-3, 1e30f, INFINITY, 0.25f, NAN, 0, 0, 1}}, {16});
    const Image image = image_in(folder / "out.npy");
    REQUIRE(image.size == Size{1, 2});
    REQUIRE(image.channels == 4);
    CHECK(Values(image.values.begin(), image.values.begin() + 4) == Values{-3, 1e30f, INFINITY, 0.25f});
    CHECK(std::isnan(image.at(0, 1)));
}
