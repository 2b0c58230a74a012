#include "media/decoder.hpp"

#include "media/decoding.hpp"
#include "media/picture.hpp"

namespace cleave {
namespace {

/// Left to itself, ffmpeg's conversion to RGB is several levels out.
constexpr std::string_view carefully = "flags=bilinear+accurate_rnd+full_chroma_int";

/// The usual kind of video travels as it is: under half the bytes, and the device converts it.
std::optional<Packing> plain_yuv(const Source& source, const Facts& facts, Size size) {
    const std::string format = facts.text("pix_fmt");
    const std::string space = source.colour_space.empty() ? facts.text("color_space") : source.colour_space;
    if ((format != "yuv420p" && format != "yuvj420p") || size.width % 2 != 0 || size.height % 2 != 0)
        return std::nullopt;
    if (facts.text("chroma_location") == "center" || has_separate_alpha(facts)) return std::nullopt;
    Packing packing{.samples = Packing::Samples::Yuv420,
                    .is_full_range = format == "yuvj420p" || facts.text("color_range") == "pc"};
    if (space == "bt709") return packing;
    if (space != "unknown" && space != "bt470bg" && space != "smpte170m") return std::nullopt;
    packing.red_share = 0.299f;
    packing.blue_share = 0.114f;
    return packing;
}

/// What comes before any conversion, with its comma.
std::string first_filters(const Source& source) {
    if (source.colour_space.empty()) return source.trim;
    return fmt::format("{}setparams=colorspace={},", source.trim, source.colour_space);
}

std::string conversion_to(const Footage& footage) {
    const Packing& packing = footage.packing;
    const auto scale = fmt::format("scale={}:{}:{}", footage.size.width, footage.size.height, carefully);
    if (packing.samples == Packing::Samples::Yuv420)
        return fmt::format("{}:out_range={},format={}", scale, packing.is_full_range ? "pc" : "tv",
                           packing.is_full_range ? "yuvj420p" : "yuv420p");
    const bool is_deep = packing.samples == Packing::Samples::Word;
    return scale + ",format=" +
           (packing.channels == 1 ? (is_deep ? "gray16" : "gray") : (is_deep ? "rgba64" : "rgba"));
}

}  // namespace

Facts probe(const Source& source) {
    Ffmpeg ffprobe("ffprobe",
                   {source.input,
                    {"-select_streams", "V:0", "-show_entries", "stream:format=format_name,start_time", "-of",
                     "default=nw=1"}},
                   source.files);
    const std::string lines = ffprobe.output();
    ffprobe.require_success();
    Facts facts(lines);
    if (facts.text("width").empty()) throw Error("it holds no pictures");
    checked_size(static_cast<std::uint64_t>(facts.number("width")),
                 static_cast<std::uint64_t>(facts.number("height")));
    return facts;
}

bool has_separate_alpha(const Facts& facts) {
    const std::string codec = facts.text("codec_name");
    return (codec == "vp8" || codec == "vp9") &&
           (facts.text("TAG:alpha_mode") == "1" || facts.text("TAG:ALPHA_MODE") == "1");
}

Reading read_first_frame(const Source& source, const Facts& facts, Footage& footage) {
    // As a PNG, it tells its own size after rotation, and the nearest of these forms to the video's.
    const std::string filters =
        fmt::format("{}scale={},format=rgba|rgba64be|gray|gray16be", first_filters(source), carefully);
    Ffmpeg ffmpeg("ffmpeg",
                  {source.input,
                   {"-map", "0:V:0", "-vf", filters, "-fps_mode", "passthrough", "-frames:v", "1"},
                   {"-c:v", "png", "-compression_level", "0", "-f", "image2pipe", "pipe:1"}},
                  source.files);
    const std::string png = ffmpeg.output();
    ffmpeg.require_success();
    if (png.empty()) throw Error("it has no frame that ffmpeg can decode");

    Reading first{decode_picture(png)};
    const Image& image = first.image;
    footage.size = image.size;
    footage.packing =
        plain_yuv(source, facts, image.size)
            .value_or(
                Packing{image.depth == 16 ? Packing::Samples::Word : Packing::Samples::Byte, image.channels});
    footage.pixel_aspect = facts.ratio("sample_aspect_ratio").value_or(Ratio{});
    if (image.size.width != facts.number("width"))
        std::swap(footage.pixel_aspect.over, footage.pixel_aspect.under);
    if (const std::string curve = facts.text("color_transfer");
        curve == "smpte2084" || curve == "arib-std-b67")
        first.warn("it is HDR video, whose values are taken as stored and so look flat");
    else if (const std::string primaries = facts.text("color_primaries");
             primaries == "bt2020" || primaries == "smpte431" || primaries == "smpte432")
        first.warn("its wide colours (BT.2020 or P3) are taken as stored, and so look dull");
    return first;
}

Decoder::Decoder(const Source& source, const Footage& footage, int first)
    : name_(source.name),
      footage_(footage),
      position_(first),
      ffmpeg_("ffmpeg",
              {source.input,
               {"-map", "0:V:0", "-vf", first_filters(source) + conversion_to(footage), "-fps_mode",
                "passthrough"},
               {"-enc_time_base", "1:1000000", "-threads", "1", "-f", "rawvideo", "pipe:1"}},
              source.files) {}

std::optional<Frame> Decoder::next() {
    if (has_ended_) return std::nullopt;
    Frame frame = Frame::blank(footage_.size, footage_.packing);
    if (ffmpeg_.channel().read(frame.bytes())) {
        ++position_;
        return frame;
    }
    has_ended_ = true;
    naming_file("read", name_, [this] { check_ending(); });
    return std::nullopt;
}

void Decoder::check_ending() {
    ffmpeg_.require_success();
    if (footage_.is_live()) throw Error("it has stopped giving frames");
    if (position_ < footage_.frames && !damage().empty())
        throw Error("it is damaged, and gives only {} of its {} frames; ffmpeg says: {}", position_,
                    footage_.frames, damage());
}

}  // namespace cleave
