#include "media/video/ffmpeg_decoder.hpp"

#include "media/decoding.hpp"
#include "media/image/stb_formats.hpp"

namespace cleave {
namespace {

/// With its default flags, ffmpeg's conversion to RGB is off by several levels.
constexpr std::string_view accurate_scaler_flags = "flags=bilinear+accurate_rnd+full_chroma_int";

/// Returns whether frames can be uploaded as YUV and converted on the device, which needs far fewer bytes.
/// ffmpeg converts them instead if the chroma is not sited where the kernel expects it.
bool uploads_as_yuv(const VideoFormat& format, Size size) {
    const Planes& planes = format.planes;
    if (!planes.is_yuv() || format.has_unusual_matrix) return false;
    if (planes.has_half_width() && (size.width % 2 != 0 || format.chroma_location == "center")) return false;
    return !planes.has_half_height() || (size.height % 2 == 0 && size.height > 2);
}

/// Returns the scaler's options. When ffmpeg converts interlaced frames, it must keep the two fields
/// separate.
std::string scaling(const Planes& planes) {
    return fmt::format("{}:interl={:d}", accurate_scaler_flags, planes.is_interlaced);
}

/// Returns the filters that run before any conversion, each followed by a comma.
std::string first_filters(const FfmpegSource& source) {
    if (source.colour_space.empty()) return source.trim;
    return fmt::format("{}setparams=colorspace={},", source.trim, source.colour_space);
}

std::string conversion_to(const FrameSource& frame_source) {
    const Packing& packing = frame_source.packing;
    const Planes& planes = packing.planes;
    const auto scale =
        fmt::format("scale={}:{}:{}", frame_source.size.width, frame_source.size.height, scaling(planes));
    if (packing.samples == Packing::Samples::Planar) {
        // Full-range video needs no conversion if it stays in a yuvj format.
        std::string format = pixel_format(planes);
        if (planes.is_full_range && planes.bits == 8 && !planes.has_alpha) format.insert(3, "j");
        return fmt::format("{}:out_range={},format={}", scale, planes.is_full_range ? "pc" : "tv", format);
    }
    const bool is_deep = packing.samples == Packing::Samples::Word;
    return scale + ",format=" +
           (packing.channels == 1 ? (is_deep ? "gray16" : "gray") : (is_deep ? "rgba64" : "rgba"));
}

}  // namespace

ProbeOutput probe(const FfmpegSource& source) {
    constexpr const char* entries =
        "stream:format=format_name,start_time:frame=interlaced_frame,top_field_first:frame_side_data:"
        "pixel_format=name,nb_components,log2_chroma_w,log2_chroma_h:pixel_format_flags:component";
    Ffmpeg ffprobe("ffprobe",
                   {source.input,
                    {"-select_streams", source.stream, "-read_intervals", "%+#1", "-of", "default=nw=1",
                     "-show_entries", entries}},
                   source.files);
    const std::string lines = "\n" + ffprobe.output();
    ffprobe.require_success();
    // ffprobe starts by describing every pixel format, so parsing starts at the one that this stream uses.
    const std::size_t own = lines.find(fmt::format("\nname={}\n", ProbeOutput(lines).text("pix_fmt")));
    ProbeOutput facts(std::string_view(lines).substr(own == std::string::npos ? 0 : own));
    if (facts.text("width").empty()) throw Error("it holds no pictures");
    checked_size(static_cast<std::uint64_t>(facts.number("width")),
                 static_cast<std::uint64_t>(facts.number("height")));
    return facts;
}

DecodedImage read_first_frame(const FfmpegSource& source, const ProbeOutput& facts, const VideoFormat& format,
                              FrameSource& frame_source) {
    // The frame is decoded as a PNG. That gives its size after rotation, and shows which of these four
    // formats is closest to the video's.
    const std::string filters = fmt::format("{}scale={},format=rgba|rgba64be|gray|gray16be",
                                            first_filters(source), scaling(format.planes));
    Ffmpeg ffmpeg(
        "ffmpeg",
        {source.input,
         {"-map", "0:" + source.stream, "-vf", filters, "-fps_mode", "passthrough", "-frames:v", "1"},
         {"-c:v", "png", "-compression_level", "0", "-f", "image2pipe", "pipe:1"}},
        source.files);
    const std::string png = ffmpeg.output();
    ffmpeg.require_success();
    if (png.empty()) throw Error("it has no frame that ffmpeg can decode");

    DecodedImage first{copy_of(*decode_picture(png))};
    const Image& image = first.image;
    frame_source.size = image.size;
    frame_source.packing = {uploads_as_yuv(format, image.size) ? Packing::Samples::Planar
                            : image.depth == 16                ? Packing::Samples::Word
                                                               : Packing::Samples::Byte,
                            image.channels, format.planes};
    frame_source.pixel_aspect = facts.ratio("sample_aspect_ratio").value_or(Ratio{});
    if (image.size.width != facts.number("width"))
        std::swap(frame_source.pixel_aspect.over, frame_source.pixel_aspect.under);
    first.description.colour = format.colour();
    return first;
}

FfmpegDecoder::FfmpegDecoder(const FfmpegSource& source, const FrameSource& frame_source, int first)
    : name_(source.name),
      frame_source_(frame_source),
      position_(first),
      ffmpeg_("ffmpeg",
              {source.input,
               {"-map", "0:" + source.stream, "-vf", first_filters(source) + conversion_to(frame_source),
                "-fps_mode", "passthrough"},
               {"-enc_time_base", "1:1000000", "-threads", "1", "-f", "rawvideo", "pipe:1"}},
              source.files) {}

std::optional<Frame> FfmpegDecoder::next() {
    if (has_ended_) return std::nullopt;
    Frame frame = Frame::blank(frame_source_.size, frame_source_.packing);
    if (ffmpeg_.channel().read(frame.bytes())) {
        ++position_;
        return frame;
    }
    has_ended_ = true;
    with_file_context("read", name_, [this] { check_ending(); });
    return std::nullopt;
}

void FfmpegDecoder::check_ending() {
    ffmpeg_.require_success();
    if (frame_source_.is_live()) throw Error("it has stopped giving frames");
    if (position_ < frame_source_.frames && !damage().empty())
        throw Error("it is damaged, and gives only {} of its {} frames; ffmpeg says: {}", position_,
                    frame_source_.frames, damage());
}

}  // namespace cleave
