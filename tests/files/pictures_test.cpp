#include <stb_image_write.h>

#include <cmath>

#include "files/image_files.hpp"
#include "platform/files.hpp"
#include "support/image_in.hpp"

using namespace cleave;
using namespace std::string_literals;

namespace {

constexpr Size ramp_size{16, 12};

std::vector<std::uint8_t> ramp_rgb() {
    std::vector<std::uint8_t> rgb(3 * ramp_size.area());
    for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = static_cast<std::uint8_t>(i / 3 + 20 * (i % 3));
    return rgb;
}

/// Returns the ramp as encoded by stb_image_write, or by hand for PPM. HDR stores the same numbers, 0 to 255,
/// as floats.
std::string encoded_ramp(const std::string& format) {
    std::string bytes;
    const auto append = [](void* to, void* data, int count) {
        static_cast<std::string*>(to)->append(static_cast<char*>(data), count);
    };
    const auto [width, height] = ramp_size;
    const auto rgb = ramp_rgb();
    const Values floats(rgb.begin(), rgb.end());
    if (format == "png") stbi_write_png_to_func(append, &bytes, width, height, 3, rgb.data(), 0);
    if (format == "jpeg") stbi_write_jpg_to_func(append, &bytes, width, height, 3, rgb.data(), 100);
    if (format == "bmp") stbi_write_bmp_to_func(append, &bytes, width, height, 3, rgb.data());
    if (format == "tga") stbi_write_tga_to_func(append, &bytes, width, height, 3, rgb.data());
    if (format == "hdr") stbi_write_hdr_to_func(append, &bytes, width, height, 3, floats.data());
    if (format == "ppm") bytes = "P6 16 12 255\n" + std::string(rgb.begin(), rgb.end());
    return bytes;
}

Image through_png(const Image& image, int depth) {
    const ScratchFolder folder;
    write_image(folder / "out.PnG", image, {depth});
    return image_in(folder / "out.PnG");
}

}  // namespace

TEST_CASE("pictures load as stored, top row first, whatever their name") {
    const std::string format = GENERATE("png", "jpeg", "bmp", "tga", "hdr", "ppm");
    INFO(format);
    const Image image = read_bytes(encoded_ramp(format));
    REQUIRE(image.size == ramp_size);
    REQUIRE(image.channels == 4);
    CHECK(image.depth == (format == "hdr" ? 0 : 8));

    const auto rgb = ramp_rgb();
    const double scale = format == "hdr" ? 1 : 255;
    for (std::size_t i = 0; i < rgb.size(); ++i) {
        REQUIRE(image.values[i / 3 * 4 + i % 3] * scale == Approx(rgb[i]).margin(format == "jpeg" ? 3 : 0));
    }
    CHECK(image.at(5, 7, 3) == 1.0f);
}

TEST_CASE("a picture cut anywhere is refused") {
    const std::string format = GENERATE("png", "jpeg", "bmp", "tga", "hdr", "ppm");
    const std::string whole = encoded_ramp(format);
    for (std::size_t length = 1; length < whole.size(); ++length) {
        INFO(format << " cut to " << length << " of " << whole.size() << " bytes");
        const bool has_whole_header = length >= 128;
        REQUIRE_THROWS_WITH(read_bytes(whole.substr(0, length)),
                            says(has_whole_header ? "truncated" : "input: "));
    }
}

TEST_CASE("PGM and PPM are big-endian, and scaled by their stated maximum") {
    const Image deep = read_bytes("P5\n# made by hand\n2 1\n1023\n\1\2\3\xff");
    CHECK(deep.channels == 1);
    CHECK(deep.depth == 16);
    CHECK(deep.values == levels({258, 1023}, 1023));
    CHECK(read_bytes("P6 1 1 65535\n\0\1\1\0\xff\xff"s).values == levels({1, 256, 65535, 65535}, 65535));

    const Image starting_with_blanks = read_bytes("P5 3#comment\n1 100\n\n #");
    CHECK(starting_with_blanks.depth == 8);
    CHECK(starting_with_blanks.values == levels({'\n', ' ', '#'}, 100));
}

TEST_CASE("an unusable picture is refused with the cause") {
    const auto [bytes, cause] = GENERATE(table<std::string, std::string>({
        {"", "it is empty"},
        {"\1\7\7\7", "its format is unknown; cleave reads PNG, JPEG"},
        {"P5 0 1 255\n", "it has no pixels"},
        {"P5 1 1 0\nx", "its maximum value, 0, is not in 1..65535"},
        {"P5 one 1 255\nx", "it is damaged: a word stands where a whole number should be"},
        {"P5 99999 99999 255\n", "its size, 99999x99999, is over the limit"},
        {encoded_ramp("png").replace(16, 8, "\0\1\0\0\0\1\0\0"s), "its size, 65536x65536, is over the limit"},
        {encoded_ramp("tga").replace(12, 4, "\0\x50\0\x50"s), "its size, 20480x20480, is over the limit"},
        {encoded_ramp("png").replace(41, 2, "no"), "it is damaged, or an unsupported kind of PNG"},
    }));
    CHECK_THROWS_WITH(read_bytes(bytes), says("input: " + cause));
}

TEST_CASE("every level survives PNG") {
    const int depth = GENERATE(8, 16);
    const int channels = GENERATE(1, 4);
    Values stored(std::size_t{1} << depth);
    for (std::size_t i = 0; i < stored.size(); ++i) stored[i] = static_cast<float>(i);
    const Image image{{(1 << depth) / channels / 8, 8}, channels, depth, levels(stored, stored.back())};

    const Image loaded = through_png(image, depth);
    CHECK(loaded.size == image.size);
    CHECK(loaded.channels == channels);
    CHECK(loaded.depth == depth);
    CHECK(loaded.values == image.values);
}

TEST_CASE("PNG is clamped and rounded to nearest") {
    const Image image{{6, 1}, 1, 0, levels({-INFINITY, -9, 7.49f, 7.51f, 300, INFINITY}, 255)};
    CHECK(through_png(image, 8).values == levels({0, 0, 7, 8, 255, 255}, 255));
}

TEST_CASE("NaN is transparent in PNG") {
    const int depth = GENERATE(8, 16);
    CHECK(through_png({{2, 1}, 1, 0, {NAN, 1}}, depth).values == Values{0, 0, 0, 0, 1, 1, 1, 1});
    CHECK(through_png({{2, 1}, 4, 0, {1, NAN, 1, 1, 1, 0, 1, 0}}, depth).values ==
          Values{0, 0, 0, 0, 1, 0, 1, 0});
}

TEST_CASE("a PNG may be wider than libpng's default limit") {
    const Size size{1'000'001, 1};
    CHECK(through_png({size, 1, 0, Values(size.area())}, 8).size == size);
}

TEST_CASE("a refused write leaves the old file") {
    const ScratchFolder folder;
    const Image image{{1, 1}, 1, 0, {0}};
    CHECK_THROWS_WITH(write_image(folder.write("a.bmp", "old"), image), says("a.bmp: the name must end in"));
    CHECK_THROWS_WITH(write_image(folder.write("a.png", "old"), image, {12}), says("8 or 16 bits, not 12"));
    CHECK(read_file(folder / "a.bmp", 3) == "old");
    CHECK(read_file(folder / "a.png", 3) == "old");

    CHECK_NOTHROW(require_writable_image(folder / "b.PNG"));
    CHECK_THROWS_WITH(require_writable_image(folder / "png"), says("must end in .png, .tif"));
    CHECK_THROWS_WITH(require_writable_image(folder / "absent/b.npy"), says("does not exist"));
}
