#include "media/video/timecode.hpp"
#include "media/video/video_codec.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

using Model = Planes::Model;

const ColourSpace hybrid_log_gamma{ColourSpace::Transfer::Hlg, ColourSpace::Primaries::Bt2020};

std::string stored_as(const VideoFormat& wanted, OutputFormat container, const VideoChoices& choices = {}) {
    const VideoFormat format = nearest_format(wanted, {{64, 48}, wanted.colour()}, container, choices);
    return format.codec + " " + pixel_format(format.planes);
}

TEST_CASE("a timecode advances, skipping the numbers that television drops") {
    CHECK(timecode_after("01:00:00:00", 0, 25) == "01:00:00:00");
    CHECK(timecode_after("01:00:59:20", 7, 23.976) == "01:01:00:03");
    CHECK(timecode_after("23:59:59:24", 1, 25) == "00:00:00:00");
    CHECK(timecode_after("00:00:59:29", 1, 29.97) == "00:01:00:00");
    CHECK(timecode_after("00:00:59;29", 1, 29.97) == "00:01:00;02");
    CHECK(timecode_after("00:09:59;29", 1, 29.97) == "00:10:00;00");
    CHECK(timecode_after("00:01:59;59", 1, 59.94) == "00:02:00;04");
    CHECK(timecode_after("00:00:00;00", 107892, 29.97) == "01:00:00;00");
    CHECK(timecode_after("noon", 1, 25).empty());
}

TEST_CASE("the default codec holds as much of the input as the container can") {
    using enum OutputFormat;
    CHECK(stored_as({.codec = "hevc"}, Mp4) == "h264 yuv420p");
    CHECK(stored_as({.codec = "vp9", .planes = {.bits = 10}}, Mp4) == "hevc yuv420p10le");
    CHECK(stored_as({.codec = "h264", .planes = {Model::Yuv422, 10}}, Mkv) == "h264 yuv422p10le");
    CHECK(stored_as({.codec = "dnxhd", .planes = {Model::Yuv422, 10}}, Mov) == "prores yuv422p10le");
    CHECK(
        stored_as({.codec = "prores", .planes = {.model = Model::Yuv422, .bits = 10, .is_interlaced = true}},
                  Mp4) == "h264 yuv422p10le");
    const VideoFormat animation{.codec = "qtrle", .planes = {Model::Rgb, 8, true}};
    CHECK(stored_as(animation, Mov) == "prores yuva444p10le");
    CHECK(stored_as(animation, Mkv) == "ffv1 gbrap");
    CHECK(stored_as(animation, Webm) == "vp9 yuva420p");
    CHECK(stored_as(animation, Mp4) == "h264 yuv444p");
    const VideoFormat scans{.planes = {Model::Rgb, 16}};
    CHECK(stored_as(scans, Mkv) == "h264 yuv420p");
    CHECK(stored_as(scans, Mkv, {.codec = "ffv1"}) == "ffv1 gbrp16le");
}

TEST_CASE("a choice of encoding is honoured or refused") {
    using enum OutputFormat;
    const VideoFormat master{.codec = "prores", .planes = {Model::Yuv422, 10}};
    CHECK(stored_as(master, Mov, {.chroma = "420", .depth = 8}) == "h264 yuv420p");
    CHECK(stored_as(master, Mkv, {.depth = 16}) == "ffv1 yuv422p16le");
    CHECK(stored_as({.codec = "ffv1"}, Mkv, {.quality = 50}) == "h264 yuv420p");
    CHECK_THROWS_WITH(require_possible(Mp4, {.depth = 16}), says("ffv1 needs .mkv"));
    CHECK_THROWS_WITH(require_possible(Mp4, {.codec = "prores"}), says("prores needs .mov or .mkv"));
    CHECK_THROWS_WITH(require_possible(Mov, {.codec = "prores", .depth = 8}), says("only 10 bits"));
    CHECK_THROWS_WITH(require_possible(Mov, {.codec = "prores", .chroma = "420"}), says("no --chroma 420"));
    CHECK_THROWS_WITH(require_possible(Mkv, {.codec = "ffv1", .quality = 9}), says("lossless"));
    CHECK_THROWS_WITH(require_possible(Mkv, {.codec = "h246"}), says("unknown codec"));
    CHECK_THROWS_WITH(require_possible(Mkv, {.depth = 32}), says("no floats"));
    CHECK_THROWS_WITH(require_possible(Gif, {.quality = 9}), says("a GIF has no choice"));
}

TEST_CASE("a video is in the result's colour space if it can be, and otherwise in sRGB") {
    const auto space = [](const VideoFormat& wanted, const ColourSpace& colour,
                          const VideoChoices& choices = {}) {
        return nearest_format(wanted, {{64, 48}, colour}, OutputFormat::Mp4, choices).colour();
    };
    VideoFormat camera{.codec = "hevc", .planes = {.bits = 10}};
    camera.set_colour(hybrid_log_gamma);
    CHECK(space(camera, hybrid_log_gamma) == hybrid_log_gamma);
    CHECK(space(camera, {}).is_srgb());
    CHECK(space(camera, hybrid_log_gamma, {.depth = 8}).is_srgb());
    camera.planes.bits = 8;
    CHECK(space(camera, hybrid_log_gamma) == hybrid_log_gamma);
    const VideoFormat pictures{.planes = {Model::Rgb, 16}};
    CHECK(space(pictures, hybrid_log_gamma) == hybrid_log_gamma);
    CHECK(space(pictures, {.transfer = ColourSpace::Transfer::Linear}).is_srgb());
    CHECK(space(pictures, {.profile = "some profile"}).is_srgb());
}

}  // namespace
}  // namespace cleave
