#include "media/video/video_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave {
namespace {

struct YuvMatrix {
    std::string_view name;
    float red_share, blue_share;
};

constexpr std::array<YuvMatrix, 7> yuv_matrices{{{"", 0.299f, 0.114f},
                                                 {"smpte170m", 0.299f, 0.114f},
                                                 {"bt470bg", 0.299f, 0.114f},
                                                 {"bt709", 0.2126f, 0.0722f},
                                                 {"bt2020nc", 0.2627f, 0.0593f},
                                                 {"smpte240m", 0.212f, 0.087f},
                                                 {"fcc", 0.30f, 0.11f}}};

std::string known_tag(const ProbeOutput& facts, const std::string& key) {
    const std::string tag = facts.text(key);
    return is_in_word_list(tag, "unknown reserved unspecified") ? "" : tag;
}

/// Returns the smallest colour model and bit depth that hold the stream without loss.
Planes planes_of(const ProbeOutput& facts) {
    using enum Planes::Model;
    const bool is_paletted = facts.text("FLAGS:palette") == "1";
    const double bits = facts.number("bit_depth");
    Planes planes{.bits = bits <= 8 ? 8 : bits <= 10 ? 10 : bits <= 12 ? 12 : 16};
    if (is_paletted || facts.text("FLAGS:rgb") == "1" || facts.text("pix_fmt").starts_with("xyz"))
        planes.model = Rgb;
    else if (facts.number("nb_components") < 3)
        planes.model = Grey;
    else if (facts.number("log2_chroma_w") == 0)
        planes.model = Yuv444;
    else if (facts.number("log2_chroma_h") == 0)
        planes.model = Yuv422;
    planes.has_alpha = (facts.text("FLAGS:alpha") == "1" && !is_paletted) || has_separate_alpha(facts);
    planes.is_full_range =
        !planes.is_yuv() || facts.text("color_range") == "pc" || facts.text("pix_fmt").starts_with("yuvj");
    return planes;
}

/// Returns the field order. Some codecs, such as DV, flag only the frames as interlaced, and some containers
/// flag only the stream.
std::string field_order_of(const ProbeOutput& facts) {
    if (std::fmod(facts.number("rotation"), 180) != 0) return "";  // After rotation, the fields are columns.
    const std::string stated = facts.text("field_order");
    std::string order = is_in_word_list(stated, "tt tb bb bt") ? stated : "";
    if (facts.text("interlaced_frame") != "1") return order;
    const char first = facts.text("top_field_first") == "1" ? 't' : 'b';
    return order.starts_with(first) ? order : std::string(2, first);
}

std::string mastering_display_of(const ProbeOutput& facts) {
    if (!facts.ratio("red_x") || !facts.ratio("max_luminance")) return "";
    const auto units = [&](const std::string& key, double in_one) {
        return std::llround(facts.ratio(key).value_or(Ratio{0, 1}).value() * in_one);
    };
    const auto point = [&](const std::string& name) {
        return fmt::format("({},{})", units(name + "_x", 50000), units(name + "_y", 50000));
    };
    return fmt::format("G{}B{}R{}WP{}L({},{})", point("green"), point("blue"), point("red"),
                       point("white_point"), units("max_luminance", 10000), units("min_luminance", 10000));
}

}  // namespace

ColourSpace VideoFormat::colour() const {
    ColourSpace space;
    if (transfer == "smpte2084") space.transfer = ColourSpace::Transfer::Pq;
    if (transfer == "arib-std-b67") space.transfer = ColourSpace::Transfer::Hlg;
    const bool implies_bt2020 = !space.is_srgb() || matrix == "bt2020nc";
    if (transfer == "linear") space.transfer = ColourSpace::Transfer::Linear;
    if (primaries == "bt2020" || (primaries.empty() && implies_bt2020))
        space.primaries = ColourSpace::Primaries::Bt2020;
    if (is_in_word_list(primaries, "smpte431 smpte432")) space.primaries = ColourSpace::Primaries::P3;
    return space;
}

void VideoFormat::set_matrix(const std::string& name) {
    const auto found = std::ranges::find(yuv_matrices, name, &YuvMatrix::name);
    has_unusual_matrix = found == yuv_matrices.end();
    const YuvMatrix& known = has_unusual_matrix ? yuv_matrices[0] : *found;
    matrix = known.name;
    planes.red_share = known.red_share;
    planes.blue_share = known.blue_share;
}

void VideoFormat::set_colour(const ColourSpace& space) {
    if (space == colour()) return;
    primaries = space.primaries == ColourSpace::Primaries::Bt2020 ? "bt2020"
                : space.primaries == ColourSpace::Primaries::P3   ? "smpte432"
                                                                  : "bt709";
    transfer = space.transfer == ColourSpace::Transfer::Pq       ? "smpte2084"
               : space.transfer == ColourSpace::Transfer::Hlg    ? "arib-std-b67"
               : space.transfer == ColourSpace::Transfer::Linear ? "linear"
                                                                 : "bt709";
    set_matrix(primaries == "bt2020" ? "bt2020nc" : "bt709");
    mastering_display = light_levels = "";
}

VideoFormat video_format(const ProbeOutput& facts, const std::string& matrix) {
    VideoFormat format{.codec = facts.text("codec_name"),
                       .profile = facts.text("profile"),
                       .planes = planes_of(facts),
                       .primaries = known_tag(facts, "color_primaries"),
                       .transfer = known_tag(facts, "color_transfer"),
                       .chroma_location = known_tag(facts, "chroma_location"),
                       .field_order = field_order_of(facts),
                       .mastering_display = mastering_display_of(facts)};
    format.planes.is_interlaced = !format.field_order.empty();
    format.set_matrix(!format.planes.is_yuv() ? ""
                      : matrix.empty()        ? known_tag(facts, "color_space")
                                              : matrix);
    if (!facts.text("max_content").empty())
        format.light_levels = fmt::format("{},{}", facts.number("max_content"), facts.number("max_average"));
    if (is_in_word_list(format.codec, "gif apng")) {
        format.codec.clear();
        // These formats always decode with alpha, even if they do not use it.
        format.planes.has_alpha = false;
    }
    return format;
}

bool has_separate_alpha(const ProbeOutput& facts) {
    return is_in_word_list(facts.text("codec_name"), "vp8 vp9") &&
           (facts.text("TAG:alpha_mode") == "1" || facts.text("TAG:ALPHA_MODE") == "1");
}

std::string pixel_format(const Planes& planes) {
    const std::string depth = planes.bits > 8 ? fmt::format("{}le", planes.bits) : "";
    const std::string_view alpha = planes.has_alpha ? "a" : "";
    if (planes.model == Planes::Model::Grey) return "gray" + depth;
    if (planes.model == Planes::Model::Rgb) return fmt::format("gbr{}p{}", alpha, depth);
    const int chroma = planes.has_half_height() ? 420 : planes.has_half_width() ? 422 : 444;
    return fmt::format("yuv{}{}p{}", alpha, chroma, depth);
}

}  // namespace cleave
