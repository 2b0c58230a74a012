#include "media/image/ffmpeg_stills.hpp"

#include <cassert>

#include "media/colour/profile.hpp"
#include "media/image/jpeg_xl_header.hpp"
#include "media/image/png_chunks.hpp"
#include "media/image/stb_formats.hpp"
#include "media/pixels/byte_fields.hpp"
#include "media/video/ffmpeg.hpp"

namespace cleave {
namespace {

using namespace std::string_view_literals;

int byte_at(std::string_view head, std::size_t offset) {
    return number_at<std::uint8_t>(head, offset);
}

constexpr std::string_view jpeg_2000_box = "\0\0\0\x0cjP  "sv, jpeg_2000_codestream = "\xff\x4f\xff\x51";

/// Returns the content of a JPEG 2000's colour box: a method byte, two more bytes, and then a code or a
/// profile.
std::string_view jpeg_2000_colours(std::string_view head) {
    const std::size_t name = head.substr(0, head.find(jpeg_2000_codestream)).find("colr");
    if (name == std::string_view::npos || name < 4) return {};
    return head.substr(name + 4, number_at<std::uint32_t>(head, name - 4) - 8);
}

std::string_view jpeg_2000_profile(std::string_view head) {
    const std::string_view colours = jpeg_2000_colours(head);
    return colours.size() > 3 && colours[0] != 1 ? colours.substr(3) : "";
}

const char* unsupported_jpeg_2000_feature(std::string_view head) {
    constexpr std::uint32_t srgb = 16, grey = 17;
    if (const std::string_view colours = jpeg_2000_colours(head); byte_at(colours, 0) == 1) {
        const auto code = number_at<std::uint32_t>(colours, 3);
        if (code != srgb && code != grey) return "colours that are neither RGB nor grey";
    }
    const std::size_t start = head.find(jpeg_2000_codestream);
    if (start == std::string_view::npos) return nullptr;
    const std::size_t components = number_at<std::uint16_t>(head, start + 40);
    for (std::size_t at = start + 42; at < start + 42 + 3 * components && at + 3 <= head.size(); at += 3) {
        const int bits = (byte_at(head, at) & 0x7f) + 1;
        if (byte_at(head, at) >= 0x80) return "signed samples";
        if (bits != 8 && bits != 16 && (bits < 10 || bits > 16 || components == 2)) return "an unusual depth";
        if (byte_at(head, at + 1) != 1 || byte_at(head, at + 2) != 1) return "subsampled channels";
    }
    return nullptr;
}

const char* unsupported_dpx_feature(std::string_view head) {
    constexpr std::size_t orientation_at = 768, content_at = 800, bits_at = 803;
    constexpr int luma = 6, rgb = 50, rgba = 51;
    if (head.size() <= bits_at) return nullptr;
    const auto orientation = number_at<std::uint16_t>(head, orientation_at);
    if (orientation != 0 && orientation != 0xffff) return "its rows turned or mirrored";
    const int content = byte_at(head, content_at);
    if (content != luma && content != rgb && content != rgba) return "colours that are neither RGB nor grey";
    return byte_at(head, bits_at) > 16 ? "floats" : nullptr;
}

/// A still format that is decoded with FFmpeg. `converter` is the program to suggest when that is not
/// possible.
struct FfmpegStill {
    const char* name;
    const char* demuxer;
    bool (*matches)(std::string_view head);
    /// Returns a feature of the file that FFmpeg would decode wrongly, or null if there is none.
    const char* (*unsupported_feature)(std::string_view head) = nullptr;
    const char* converter = nullptr;
};

/// Add a format here only after comparing FFmpeg's pixels with those of another reader.
constexpr std::array<FfmpegStill, 8> ffmpeg_stills{{
    {"JPEG 2000", "j2k_pipe",
     [](std::string_view head) {
         const bool is_motion = head.substr(0, 24).ends_with("mjp2");
         return (head.starts_with(jpeg_2000_box) && !is_motion) || head.starts_with(jpeg_2000_codestream);
     },
     unsupported_jpeg_2000_feature, "opj_decompress"},
    {"JPEG XL", "jpegxl_pipe", is_jpeg_xl, unsupported_jpeg_xl_feature, "djxl"},
    {"DPX", "dpx_pipe",
     [](std::string_view head) { return head.starts_with("SDPX") || head.starts_with("XPDS"); },
     unsupported_dpx_feature, "oiiotool"},
    {"QOI", "qoi_pipe", [](std::string_view head) { return head.starts_with("qoif\0"sv); }},
    {"SGI", "sgi_pipe",
     [](std::string_view head) { return head.starts_with("\x01\xda") && byte_at(head, 2) <= 1; }},
    {"Sun raster", "sunrast_pipe",
     [](std::string_view head) { return head.starts_with("\x59\xa6\x6a\x95"); }},
    {"PCX", "pcx_pipe",
     [](std::string_view head) {
         return head.starts_with('\n') && byte_at(head, 1) <= 5 && byte_at(head, 2) == 1;
     }},
    // stb_image reads every other kind of BMP.
    {"run-length BMP", "bmp_pipe",
     [](std::string_view head) {
         const auto compression = number_at<std::uint32_t>(head, 30, std::endian::little);
         return head.starts_with("BM") && (compression == 1 || compression == 2);
     }},
}};

const FfmpegStill* find_ffmpeg_still(std::string_view head) {
    const auto* found =
        std::ranges::find_if(ffmpeg_stills, [&](const FfmpegStill& format) { return format.matches(head); });
    return found != ffmpeg_stills.end() ? found : nullptr;
}

/// FFmpeg invents the missing pixels of a truncated QOI file, so this checks for the end marker.
void require_qoi_ending(const InputFile& file) {
    constexpr std::string_view ending = "\0\0\0\0\0\0\0\1"sv;
    if (file.read(file.size() - std::min(file.size(), ending.size()), ending.size()) != ending)
        throw Error("it is a truncated QOI");
}

}  // namespace

bool is_ffmpeg_still(std::string_view head) {
    const FfmpegStill* format = find_ffmpeg_still(head);
    if (format == nullptr) return false;
    if (const char* unsupported_feature =
            format->unsupported_feature != nullptr ? format->unsupported_feature(head) : nullptr) {
        throw Error("it is a {} with {}, which FFmpeg would not return faithfully; convert it with {}",
                    format->name, unsupported_feature, format->converter);
    }
    return true;
}

DecodedImage decode_through_ffmpeg(const InputFile& file) {
    const std::string head = file.read(0, 1 << 20);
    const FfmpegStill* format = find_ffmpeg_still(head);
    assert(format != nullptr);
    if (!has_ffmpeg()) {
        throw Error(
            "it is a {} picture, which needs the ffmpeg program; on Debian or Ubuntu, run: sudo apt-get "
            "install ffmpeg",
            format->name);
    }
    if (format->demuxer == "qoi_pipe"sv) require_qoi_ending(file);
    Ffmpeg ffmpeg(
        "ffmpeg",
        {{"-max_pixels", std::to_string(max_pixels), "-f", format->demuxer},
         ffmpeg_input(file.descriptor()),
         {"-vf", "scale=flags=accurate_rnd+full_chroma_int,format=rgba|rgba64be|gray|gray16be"},
         {"-frames:v", "1", "-c:v", "png", "-compression_level", "0", "-f", "image2pipe", "pipe:1"}},
        {file.descriptor().get()});
    const std::string png = ffmpeg.output();
    ffmpeg.wait();
    if (const std::string error_message = ffmpeg.error_message(); png.empty() || !error_message.empty()) {
        throw Error("it is truncated, damaged, or an unsupported kind of {} ({})", format->name,
                    error_message.empty() ? "no reason given" : error_message);
    }
    DecodedImage decoded{copy_of(*decode_picture(png))};
    // FFmpeg only guesses the colour space of the other formats.
    if (format->demuxer == "jpegxl_pipe"sv) attach(decoded, png_attachments(png));
    const std::string_view profile = format->demuxer == "j2k_pipe"sv ? jpeg_2000_profile(head) : "";
    apply_profile(decoded, profile, profile.find("GRAY") == 16);
    return decoded;
}

void refuse_unlisted_still(std::string_view demuxer) {
    const bool is_pipe = demuxer.ends_with("_pipe");
    if (!is_pipe &&
        !is_in_word_list(demuxer, "image2 ico fits alias_pix brender_pix iff msp txd tty bin xbin adf idf"))
        return;
    throw Error(
        "FFmpeg takes it for a picture of the format '{}', which it is not known to return faithfully; save "
        "it as PNG or TIFF",
        demuxer.substr(0, is_pipe ? demuxer.rfind('_') : demuxer.size()));
}

}  // namespace cleave
