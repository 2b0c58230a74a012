#include "media/video/video_codec.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/error.hpp"

namespace cleave {
namespace {

using Model = Planes::Model;

/// An output codec and what it supports. `has_fields` means that it can store interlaced video.
struct VideoCodec {
    std::string_view name, containers, chromas;
    int least_bits, most_bits;
    bool has_alpha, has_fields;
};

/// If two codecs suit equally well, the earlier one is chosen.
constexpr std::array<VideoCodec, 5> video_codecs{{
    {"h264", ".mp4 .mov .mkv", "420 422 444", 8, 10, false, true},
    {"hevc", ".mp4 .mov .mkv", "420 422 444", 8, 12, false, false},
    {"ffv1", ".mkv", "420 422 444 rgb", 8, 16, true, true},
    {"prores", ".mov .mkv", "422 444", 10, 10, true, true},
    {"vp9", ".webm .mkv", "420 422 444", 8, 12, true, false},
}};

/// These are ffprobe's names, in the order of the encoder's profile numbers.
constexpr std::array<std::string_view, 6> prores_profiles{"Proxy", "LT", "Standard", "HQ", "4444", "XQ"};

std::string_view container_extension(OutputFormat container) {
    return container == OutputFormat::Mp4   ? ".mp4"
           : container == OutputFormat::Mov ? ".mov"
           : container == OutputFormat::Mkv ? ".mkv"
                                            : ".webm";
}

/// Returns why the codec cannot satisfy the choices, or an empty string if it can.
std::string unmet_choice(const VideoCodec& codec, const VideoChoices& choices) {
    if (choices.depth && (*choices.depth < codec.least_bits || *choices.depth > codec.most_bits))
        return fmt::format("{} has {} {} bits a sample, not {}", codec.name,
                           codec.least_bits == codec.most_bits ? "only" : "at most", codec.most_bits,
                           *choices.depth);
    if (!choices.chroma.empty() && !is_in_word_list(choices.chroma, codec.chromas))
        return fmt::format("{} has no --chroma {}", codec.name, choices.chroma);
    if (choices.quality && codec.name == "ffv1") return "ffv1 is lossless, and so has no --quality";
    return "";
}

/// Returns the codecs that fit the container and the choices. Throws if there are none.
std::vector<VideoCodec> possible_codecs(OutputFormat container, const VideoChoices& choices) {
    if (choices.depth == 32) throw Error("a video holds no floats; write numbered .tif or .npy files");
    const std::string_view extension = container_extension(container);
    std::vector<VideoCodec> codecs(video_codecs.begin(), video_codecs.end());
    if (!choices.codec.empty())
        codecs = {video_codecs.at(
            require_name(strings_of(video_codecs, &VideoCodec::name), choices.codec, "codec"))};
    Strings reasons;
    std::vector<VideoCodec> possible;
    for (const VideoCodec& codec : codecs) {
        const std::string why_not = unmet_choice(codec, choices);
        const bool fits = is_in_word_list(extension, codec.containers);
        if (fits && why_not.empty()) possible.push_back(codec);
        if (fits && !why_not.empty()) reasons.push_back(why_not);
        if (!fits && (why_not.empty() || !choices.codec.empty()))
            reasons.push_back(
                fmt::format("{} needs {}", codec.name, fmt::join(split(codec.containers, " "), " or ")));
    }
    if (possible.empty()) throw Error("{}", fmt::join(reasons, "; "));
    return possible;
}

VideoCodec best_codec(const std::vector<VideoCodec>& codecs, const VideoFormat& wanted, int bits, Size size) {
    const Planes& planes = wanted.planes;
    // cleave does not encode these high-depth editing codecs, so it uses ProRes, which also suits editing.
    const std::string own =
        bits > 8 && is_in_word_list(wanted.codec, "dnxhd cfhd v210") ? "prores" : wanted.codec;
    return std::ranges::max(codecs, {}, [&](const VideoCodec& codec) {
        const bool is_hevc = codec.name == "hevc";
        // This is x265's minimum size.
        return std::tuple(!is_hevc || std::min(size.width, size.height) >= 16,
                          codec.name == own && is_in_word_list(own, "prores ffv1"),
                          planes.has_alpha && codec.has_alpha, planes.is_interlaced && codec.has_fields,
                          std::min(bits, codec.most_bits),
                          // Little hardware can play H.264 above 8 bits.
                          is_hevc && bits > 8 && own != "h264");
    });
}

Model model_for(const VideoCodec& codec, const VideoFormat& wanted, bool is_grey, const std::string& chroma) {
    if (chroma == "rgb") return Model::Rgb;
    if (!chroma.empty())
        return chroma == "420" ? Model::Yuv420 : chroma == "422" ? Model::Yuv422 : Model::Yuv444;
    const Planes& planes = wanted.planes;
    if (codec.name == "ffv1" && planes.is_yuv()) return planes.model;
    if (codec.name == "ffv1") return is_grey && !planes.has_alpha ? Model::Grey : Model::Rgb;
    // Inputs that were not video get 4:2:0, which every player supports.
    const Model model = wanted.codec.empty() || planes.model == Model::Grey
                            ? Model::Yuv420
                            : std::min(planes.model, Model::Yuv444);
    if (codec.name == "prores") return planes.has_alpha ? Model::Yuv444 : std::max(model, Model::Yuv422);
    return planes.has_alpha ? Model::Yuv420 : model;
}

bool is_hdr_space(const ColourSpace& space) {
    return space.profile.empty() &&
           (space.transfer == ColourSpace::Transfer::Hlg || space.transfer == ColourSpace::Transfer::Pq);
}

/// Returns the bit depth to aim for in a lossy codec.
int lossy_bits(const VideoFormat& wanted, const ColourSpace& colour) {
    if (wanted.codec.empty()) return is_hdr_space(colour) ? 10 : 8;
    return wanted.planes.bits;
}

Planes planes_for(const VideoCodec& codec, VideoFormat wanted, const OutputFrameTraits& result,
                  const VideoChoices& choices) {
    const bool is_lossless = codec.name == "ffv1";
    Planes& planes = wanted.planes;
    const int bits = is_lossless ? planes.bits : lossy_bits(wanted, result.colour);
    planes.bits = choices.depth.value_or(std::clamp(bits, codec.least_bits, codec.most_bits));
    planes.has_alpha = codec.has_alpha && (planes.has_alpha || result.is_transparent);
    if (codec.name == "prores" && choices.chroma == "422") planes.has_alpha = false;
    if (codec.name == "vp9") {  // VP9 supports alpha only with 8-bit 4:2:0.
        const bool must_be_richer = choices.depth.value_or(is_hdr_space(result.colour) ? 10 : 8) > 8 ||
                                    is_in_word_list(choices.chroma, "422 444");
        if (must_be_richer) planes.has_alpha = false;
        if (planes.has_alpha) planes.bits = 8;
    }
    const Model model = model_for(codec, wanted, result.is_grey, choices.chroma);
    const bool keeps_full_range = planes.is_yuv() && planes.is_full_range && codec.name != "prores";
    planes.model = model;
    planes.is_full_range = keeps_full_range || !planes.is_yuv();
    if (is_lossless && planes.is_yuv() && planes.has_alpha && planes.bits == 12) {
        if (choices.depth) throw Error("ffv1 has no 12-bit YUV with alpha; use --depth 16");
        planes.bits = 16;
    }
    planes.is_interlaced = planes.is_interlaced && codec.has_fields;
    planes.is_reversible = is_lossless;
    return planes;
}

bool holds_colour(const VideoFormat& original, int bits, const ColourSpace& space) {
    if (space == original.colour() && !original.codec.empty() && bits >= original.planes.bits) return true;
    return space.profile.empty() && space.transfer != ColourSpace::Transfer::Linear &&
           (!is_hdr_space(space) || bits > 8);
}

int prores_profile(const VideoFormat& format, std::optional<int> quality) {
    const auto own = std::ranges::find(prores_profiles, format.profile) - prores_profiles.begin();
    if (format.planes.model == Model::Yuv444) return (quality ? *quality > 90 : own == 5) ? 5 : 4;
    return quality ? (*quality - 1) / 25 : static_cast<int>(std::min<std::ptrdiff_t>(own, 3));
}

/// Converts a quality to the encoder's constant rate factor, where lower is better.
long rate_factor(std::optional<int> quality, int best, int worst) {
    constexpr int usual_quality = 80;
    return std::lround(best + (worst - best) * (100 - quality.value_or(usual_quality)) / 99.0);
}

/// Returns the HDR10 encoder parameters. x264 and x265 name them differently, so the caller passes the names.
Strings hdr10_parameters(const VideoFormat& format, std::string_view display, std::string_view levels) {
    Strings parameters;
    if (!format.mastering_display.empty())
        parameters.push_back(fmt::format("{}={}", display, format.mastering_display));
    if (!format.light_levels.empty()) parameters.push_back(fmt::format("{}={}", levels, format.light_levels));
    return parameters;
}

}  // namespace

void require_possible(OutputFormat container, const VideoChoices& choices) {
    if (container != OutputFormat::Gif) {
        possible_codecs(container, choices);
    } else if (!choices.codec.empty() || !choices.chroma.empty() || choices.quality) {
        throw Error("a GIF has no choice of --codec, --chroma or --quality");
    } else if (choices.depth.value_or(8) != 8) {
        throw Error("a GIF has only 8 bits a channel");
    }
}

bool may_keep_alpha(OutputFormat container, const VideoChoices& choices) {
    return container != OutputFormat::Gif &&
           std::ranges::any_of(possible_codecs(container, choices), &VideoCodec::has_alpha);
}

VideoFormat nearest_format(VideoFormat wanted, const OutputFrameTraits& result, OutputFormat container,
                           const VideoChoices& choices) {
    require_possible(container, choices);
    if (container == OutputFormat::Gif) return {.codec = "gif"};
    const VideoCodec codec =
        best_codec(possible_codecs(container, choices), wanted,
                   choices.depth.value_or(lossy_bits(wanted, result.colour)), result.size);
    const Planes planes = planes_for(codec, wanted, result, choices);
    const bool keeps_colour = holds_colour(wanted, planes.bits, result.colour);
    // Small untagged video was read as BT.601. Keeping that matrix also suits players that ignore tags.
    const bool stays_bt601 =
        wanted.planes.is_yuv() && !wanted.has_unusual_matrix && !is_high_definition(result.size);

    VideoFormat format = std::move(wanted);
    format.codec = codec.name;
    format.planes = planes;
    format.set_colour(keeps_colour ? result.colour : ColourSpace{});
    if (format.matrix.empty())
        format.set_matrix(format.colour().primaries == ColourSpace::Primaries::Bt2020 ? "bt2020nc"
                          : stays_bt601                                               ? "smpte170m"
                                                                                      : "bt709");
    if (format.matrix == "bt709" && format.colour().is_srgb()) {
        if (format.primaries.empty()) format.primaries = "bt709";
        if (format.transfer.empty()) format.transfer = "bt709";
    }
    if (!planes.is_interlaced) format.field_order.clear();
    if (format.chroma_location != "topleft") format.chroma_location = "left";
    return format;
}

Size encodable_size(const VideoFormat& format, Size size) {
    const Planes& planes = format.planes;
    const bool needs_whole_chroma = is_in_word_list(format.codec, "h264 hevc");
    const auto rounded_up = [](int side, int step) { return (side + step - 1) / step * step; };
    const int across = needs_whole_chroma && planes.has_half_width() ? 2 : 1;
    const int down = planes.is_interlaced && planes.has_half_height()                           ? 4
                     : needs_whole_chroma && (planes.has_half_height() || planes.is_interlaced) ? 2
                                                                                                : 1;
    return {rounded_up(size.width, across), rounded_up(size.height, down)};
}

std::string encoder_options(const VideoFormat& format, OutputFormat container, std::optional<int> quality) {
    const Planes& planes = format.planes;
    if (format.codec == "ffv1") {
        // FFV1 accepts 8-bit RGB only in packed form.
        const bool is_packed = planes.model == Model::Rgb && planes.bits == 8;
        return fmt::format("-c:v ffv1 -g 1 -pix_fmt {}", !is_packed         ? pixel_format(planes)
                                                         : planes.has_alpha ? "bgra"
                                                                            : "bgr0");
    }
    if (format.codec == "prores")
        return fmt::format("-c:v prores_ks -profile:v {} {}", prores_profile(format, quality),
                           planes.is_interlaced ? "-flags:v +ildct" : "");
    if (format.codec == "vp9")
        return fmt::format("-c:v libvpx-vp9 -crf {} -b:v 0 -cpu-used 5 -row-mt 1",
                           rate_factor(quality, 14, 63));
    const std::string effort = fmt::format("-preset veryfast -crf {}", rate_factor(quality, 10, 51));
    if (format.codec == "hevc") {
        Strings parameters = hdr10_parameters(format, "master-display", "max-cll");
        parameters.emplace_back("log-level=error");
        // Apple's players recognise HEVC only with this tag.
        return fmt::format("-c:v libx265 {} -x265-params {} {}", effort, fmt::join(parameters, ":"),
                           container == OutputFormat::Mkv ? "" : "-tag:v hvc1");
    }
    const Strings parameters = hdr10_parameters(format, "mastering-display", "cll");
    return fmt::format("-c:v libx264 {} {} {} {}", effort, planes.is_interlaced ? "-flags:v +ildct+ilme" : "",
                       parameters.empty() ? "" : "-x264-params", fmt::join(parameters, ":"));
}

}  // namespace cleave
