#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfTiledRgbaFile.h>

#include <map>

#include "files/image_files.hpp"
#include "media/colour/conversion.hpp"
#include "media/exr/exr.hpp"

using namespace cleave;

namespace {

using ExrChannels = std::map<std::string, Values>;

/// Returns a file written by the OpenEXR library, with one part for each header.
std::string exr_of_parts(std::vector<Imf::Header> headers, const std::vector<ExrChannels>& parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
        headers[i].setType(Imf::SCANLINEIMAGE);
        for (const auto& channel : parts[i]) headers[i].channels().insert(channel.first, {Imf::FLOAT});
    }
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Imf::FrameBuffer slices;
            for (const auto& [name, values] : parts[i])
                slices.insert(name, Imf::Slice::Make(Imf::FLOAT, values.data(), headers[i].dataWindow()));
            Imf::OutputPart part(file, static_cast<int>(i));
            part.setFrameBuffer(slices);
            part.writePixels(headers[i].dataWindow().size().y + 1);
        }
    }
    return stream.str();
}

std::string exr_with(const ExrChannels& channels, const Imf::Header& header = {1, 1}) {
    return exr_of_parts({header}, {channels});
}

std::string exr_choice(const std::string& file, const std::string& channel) {
    return as_text(decode_bytes(file, {.channel = channel}).image);
}

/// Decodes and re-encodes `bytes`, then opens the copy with the OpenEXR library and passes it to `look`.
template <typename Inspect>
void look_at_exr_copy(const std::string& bytes, int depth, const Inspect& look) {
    const DecodedImage decoded = decode_bytes(bytes);
    Imf::StdISStream stream;
    stream.str(encode_exr(decoded.image, {.depth = depth, .description = decoded.description}));
    Imf::RgbaInputFile file(stream);
    look(file);
}

}  // namespace

TEST_CASE("an EXR's channels make a picture by their names") {
    const auto [channels, expected, is_light] = GENERATE(table<ExrChannels, std::string, bool>({
        {{{"R", {-0.25f}}, {"G", {4}}, {"B", {1e30f}}}, "-0.25 4 1e+30 1", true},
        {{{"R", {1}}, {"G", {2}}, {"B", {3}}, {"A", {0.5f}}, {"Z", {9}}}, "2 4 6 0.5", true},
        {{{"R", {1}}, {"G", {2}}}, "1 2 0 1", true},
        {{{"Y", {0.05f}}}, "0.05", true},
        {{{"Y", {1}}, {"A", {0.25f}}}, "4 4 4 0.25", true},
        {{{"Z", {1500}}}, "1500", false},
        {{{"height.metres", {-7}}}, "-7", false},
        {{{"X", {1}}, {"Y", {2}}, {"Z", {3}}}, "1 2 3 1", false},
        {{{"View.Combined.R", {1}}, {"View.Combined.G", {2}}, {"View.AO.R", {5}}, {"View.AO.G", {5}}},
         "1 2 0 1",
         true},
    }));
    const DecodedImage decoded = decode_bytes(exr_with(channels));
    CHECK(as_text(decoded.image) == expected);
    CHECK(decoded.image.depth == 0);
    CHECK((decoded.description.colour.transfer == ColourSpace::Transfer::Linear) == is_light);
}

TEST_CASE("--channel picks an EXR's layer or channel") {
    const std::string file =
        exr_with({{"R", {1}}, {"G", {2}}, {"B", {3}}, {"Z", {4}}, {"diffuse.R", {5}}, {"diffuse.G", {6}}});
    CHECK(notes_of(decode_bytes(file)) ==
          "note: took its main picture; --channel picks another layer or channel\n");
    CHECK(exr_choice(file, "1") == "1");
    CHECK(exr_choice(file, "green") == "2");
    CHECK(exr_choice(file, "z") == "4");
    CHECK(exr_choice(file, "diffuse") == "5 6 0 1");
    CHECK(exr_choice(file, "diffuse.G") == "6");
    CHECK_THROWS_WITH(exr_choice(file, "gloss"), says("choose from 1 (R), 2 (G), 3 (B), 4 (diffuse)"));
    CHECK_THROWS_WITH(read_bytes(exr_with({{"rain", {1}}, {"wind", {2}}})),
                      says("--channel, such as rain, wind"));
}

TEST_CASE("an EXR's U and V are data, and so is any layer if --axes says so") {
    const auto [channels, options, expected] = GENERATE(table<ExrChannels, ReadOptions, std::string>({
        {{{"U", {1}}, {"V", {2}}}, {}, "1 2"},
        {{{"wind.u", {1}}, {"wind.v", {2}}, {"wind.w", {3}}}, {}, "1 2 3"},
        {{{"Y", {9}}, {"flow.u", {1}}, {"flow.v", {2}}}, {.channel = "flow"}, "1 2"},
        {{{"X", {1}}, {"Y", {2}}, {"Z", {3}}, {"W", {4}}}, {.axes = "YXD"}, "1 2 3 4"},
        {{{"R", {1}}, {"G", {2}}, {"B", {3}}, {"A", {0.5f}}}, {.axes = "YXD"}, "1 2 3 0.5"},
    }));
    const DecodedImage decoded = decode_bytes(exr_with(channels), options);
    CHECK(decoded.image.is_data);
    CHECK(as_text(decoded.image) == expected);
    CHECK(decoded.description.colour == ColourSpace{});
    CHECK(notes_of(decoded).empty());
}

TEST_CASE("an EXR holds data as the floats X, Y, Z and W") {
    Imf::StdISStream stream;
    stream.str(encode_exr({{1, 1}, 4, 0, {1, 2, 3, 0}, true}, {}));
    const Imf::RgbaInputFile file(stream);
    for (const char* name : {"X", "Y", "Z", "W"}) CHECK(file.header().channels()[name].type == Imf::FLOAT);
}

TEST_CASE("an EXR's parts are layers") {
    std::vector<Imf::Header> headers(2, {1, 1});
    headers[0].setName("left");
    headers[1].setName("right");
    const std::string file = exr_of_parts(headers, {{{"R", {1}}, {"G", {2}}}, {{"R", {3}}, {"G", {4}}}});
    CHECK(exr_choice(file, "") == "1 2 0 1");
    CHECK(exr_choice(file, "right") == "3 4 0 1");
    CHECK(exr_choice(file, "right.G") == "4");
}

TEST_CASE("an EXR's picture is its display window") {
    const auto shown = [](const Imath::Box2i& data) {
        return as_text(read_bytes(exr_with({{"Y", {1, 2, 3, 4}}}, {Imath::Box2i({10, 10}, {12, 11}), data})));
    };
    CHECK(shown({{11, 10}, {12, 11}}) == "0 1 2/0 3 4");
    CHECK(shown({{9, 9}, {10, 10}}) == "4 0 0/0 0 0");
    CHECK(shown({{-9, 10}, {-8, 11}}) == "0 0 0/0 0 0");
}

TEST_CASE("half floats in tiles, or as luminance and chroma, are read") {
    const bool is_tiled = GENERATE(true, false);
    const std::vector<Imf::Rgba> pixels(40 * std::size_t{40}, {2.0f, 0.5f, 0.25f, 1.0f});
    Imf::StdOSStream stream;
    if (is_tiled) {
        Imf::TiledRgbaOutputFile file(stream, {40, 40}, Imf::WRITE_RGB, 16, 16, Imf::ONE_LEVEL);
        file.setFrameBuffer(pixels.data(), 1, 40);
        file.writeTiles(0, 2, 0, 2);
    } else {
        Imf::RgbaOutputFile file(stream, {40, 40}, Imf::WRITE_YC);
        file.setFrameBuffer(pixels.data(), 1, 40);
        file.writePixels(40);
    }
    const Image image = read_bytes(stream.str());
    for (int c = 0; c < 4; ++c)
        CHECK(image.at(35, 20, c) == Approx(Values{2, 0.5f, 0.25f, 1}[c]).epsilon(0.04));
}

TEST_CASE("an EXR is written premultiplied, and keeps light that has no alpha") {
    const ExrChannels flame{{"R", {1, 3}}, {"G", {0, 0}}, {"B", {0, 0}}, {"A", {0.25f, 0}}};
    const int depth = GENERATE(16, 32);
    look_at_exr_copy(exr_with(flame, {2, 1}), depth, [&](Imf::RgbaInputFile& file) {
        CHECK(file.header().channels()["R"].type == (depth == 16 ? Imf::HALF : Imf::FLOAT));
        std::vector<Imf::Rgba> pixels(2);
        file.setFrameBuffer(pixels.data(), 1, 2);
        file.readPixels(0);
        CHECK(Values{pixels[0].r, pixels[0].a, pixels[1].r, pixels[1].a} == Values{1, 0.25f, 3, 0});
    });
    const Image hidden{{1, 1}, 4, 0, {1, 1, 1, 0}};
    CHECK(as_text(read_bytes(encode_exr(hidden, {32}))) == "0 0 0 0");
    CHECK_THROWS_WITH(encode_exr({{1, 1}, 1, 0, {70000}}, {16}), says("70000 is beyond the 65504"));
}

TEST_CASE("an EXR's chromaticities say what its colours are, and are kept") {
    // The last number is the red component of pure red in linear BT.709, from the standards' own matrices.
    const auto [stated, red] = GENERATE(table<Imf::Chromaticities, double>({
        {{{0.708f, 0.292f}, {0.170f, 0.797f}, {0.131f, 0.046f}, {0.3127f, 0.3290f}}, 1.6605},
        {{{0.7347f, 0.2653f}, {0, 1}, {0.0001f, -0.077f}, {0.32168f, 0.33767f}}, 2.5217},
        {{{0.64f, 0.33f}, {0.21f, 0.71f}, {0.15f, 0.06f}, {0.3127f, 0.3290f}}, 1.3984},
    }));
    Imf::Header header(1, 1);
    Imf::addChromaticities(header, stated);
    const std::string bytes = exr_with({{"R", {8}}, {"G", {0}}, {"B", {0}}}, header);
    DecodedImage decoded = decode_bytes(bytes);
    CHECK(as_text(decoded.image) == "8 0 0 1");
    convert_colour(decoded.image, decoded.description.colour, {ColourSpace::Transfer::Linear});
    CHECK(decoded.image.values[0] / 8 == Approx(red).margin(0.002));

    look_at_exr_copy(bytes, 32, [wanted = stated](const Imf::RgbaInputFile& file) {
        const Imf::Chromaticities& kept = Imf::chromaticities(file.header());
        CHECK((kept.green - wanted.green).length() < 2e-4);
        CHECK((kept.blue - wanted.blue).length() < 2e-4);
        CHECK((kept.white - wanted.white).length() < 2e-4);
    });
}

TEST_CASE("an EXR's owner, date and resolution are kept") {
    Imf::Header header(1, 1);
    Imf::addOwner(header, "A. Painter");
    Imf::addCapDate(header, "2020:02:03 04:05:06");
    Imf::addXDensity(header, 300);
    look_at_exr_copy(exr_with({{"Y", {1}}}, header), 32, [](const Imf::RgbaInputFile& file) {
        CHECK(Imf::owner(file.header()) == "A. Painter");
        CHECK(Imf::capDate(file.header()) == "2020:02:03 04:05:06");
        CHECK(Imf::xDensity(file.header()) == Approx(300));
    });
}

TEST_CASE("an EXR that is cut short, or claims too much, is refused") {
    const std::string whole = exr_with({{"Y", Values(6, 1)}}, {3, 2});
    for (std::size_t length = 4; length < whole.size(); length += 7)
        REQUIRE_THROWS_WITH(read_bytes(whole.substr(0, length)),
                            says("truncated, damaged, or an unsupported kind of OpenEXR"));

    std::string huge = whole;
    huge.replace(whole.find("dataWindow") + 29, 8, std::string("\xff\xff\0\0\xff\xff\0\0", 8));
    CHECK_THROWS_WITH(read_bytes(huge), says("65536x65536, is over the limit"));
}
