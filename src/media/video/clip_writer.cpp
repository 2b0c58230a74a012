#include "media/video/clip_writer.hpp"

#include <algorithm>
#include <cmath>

#include "media/decoding.hpp"
#include "media/video/timecode.hpp"

namespace cleave {
namespace {

using enum OutputFormat;

std::string ratio_text(Ratio ratio) {
    return fmt::format("{}/{}", ratio.over, ratio.under);
}

/// Returns ffmpeg's input options. Raw frames have no timestamps, so variable-rate video is sent in IVF, a
/// minimal container.
std::string frames_input(const Clip& clip, Size size, const Packing& packing) {
    if (!clip.timing.stamps.empty()) return "-f ivf -c:v rawvideo -i pipe:0";
    return fmt::format("-f rawvideo -pixel_format {} -video_size {}x{} -framerate {} -i pipe:0",
                       packing.samples == Packing::Samples::Byte ? "rgba" : pixel_format(packing.planes),
                       size.width, size.height, ratio_text(clip.timing.rate));
}

struct IvfHeader {
    std::array<char, 4> signature{'D', 'K', 'I', 'F'};
    std::uint16_t version = 0, length = 32;
    std::array<char, 4> codec;
    std::uint16_t width, height;
    std::uint32_t ticks, seconds, frames = 0, unused = 0;
};
static_assert(sizeof(IvfHeader) == 32 && std::endian::native == std::endian::little);

/// Returns ffmpeg's four-character code for a pixel format. Most codes come from the NUT container, and
/// consist of a letter, the plane count, the chroma layout and the bit depth.
std::array<char, 4> raw_code(const Packing& packing) {
    if (packing.samples == Packing::Samples::Byte) return {'R', 'G', 'B', 'A'};
    const Planes& planes = packing.planes;
    const auto bits = static_cast<char>(planes.bits);
    if (planes.model == Planes::Model::Grey)
        return bits == 8 ? std::array{'Y', '8', '0', '0'} : std::array{'Y', '1', '\0', bits};
    if (planes.is_yuv() && bits == 8 && !planes.has_alpha)
        return planes.has_half_height()  ? std::array{'I', '4', '2', '0'}
               : planes.has_half_width() ? std::array{'Y', '4', '2', 'B'}
                                         : std::array{'4', '4', '4', 'P'};
    const auto chroma = static_cast<char>(planes.has_half_height() ? 11 : planes.has_half_width() ? 10 : 0);
    return {planes.is_yuv() ? 'Y' : 'G', planes.has_alpha ? '4' : '3', chroma, bits};
}

ClipPart clip_part(const Clip& clip, const VideoExtras& extras, OutputFormat container) {
    const FrameTiming& timing = clip.timing;
    ClipPart part{.start_s = timing.seconds_at(clip.first),
                  .container = container,
                  .is_for_editing = is_in_word_list(clip.format.codec, "prores ffv1"),
                  .keeps_location = clip.keeps_location};
    if (clip.frames) part.seconds = timing.seconds_at(clip.first + *clip.frames) - part.start_s;
    part.timecode = timecode_after(extras.timecode, std::llround(part.start_s * timing.rate.value()),
                                   timing.rate.value());
    return part;
}

/// Returns a filter that tags the frames, because encoders and containers copy their colour tags from the
/// frames.
std::string tagging_filter(const VideoFormat& format) {
    const Planes& planes = format.planes;
    std::string filter = fmt::format("setparams=range={}", planes.is_full_range ? "pc" : "tv");
    if (planes.is_yuv()) filter += ":colorspace=" + format.matrix;
    if (!format.primaries.empty()) filter += ":color_primaries=" + format.primaries;
    if (!format.transfer.empty()) filter += ":color_trc=" + format.transfer;
    if (planes.is_interlaced)
        filter += format.field_order.starts_with('t') ? ":field_mode=tff" : ":field_mode=bff";
    return filter;
}

std::string video_output(const Clip& clip, OutputFormat container) {
    const FrameTiming& timing = clip.timing;
    const VideoFormat& format = clip.format;
    std::string text = "-map 0:v -fps_mode passthrough ";
    if (!timing.stamps.empty()) text += fmt::format("-enc_time_base:v {} ", ratio_text(timing.tick));
    if (container == Gif && clip.last_frame_s > 0)
        text += fmt::format("-final_delay {:.0f} ", std::clamp(100 * clip.last_frame_s, 1.0, 65535.0));
    // Each frame gets its own palette, because a shared palette would keep the whole clip in memory.
    if (container == Gif)
        return text + "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif";
    text += fmt::format("-vf setsar={}:max=65535,{} {} ", ratio_text(clip.pixel_aspect),
                        tagging_filter(format), encoder_options(format, container, clip.quality));
    // Without this option, FFmpeg 7 converts FFV1's frames to limited range.
    text += format.planes.is_full_range ? "-color_range pc " : "-color_range tv ";
    if (format.planes.has_half_height())
        text += fmt::format("-chroma_sample_location {} ", format.chroma_location);
    if (format.planes.is_interlaced) text += fmt::format("-field_order {} ", format.field_order);
    return text + (container == Webm  ? "-f webm"
                   : container == Mkv ? "-f matroska"
                   : container == Mov ? "-f mov -movflags +faststart"
                                      : "-f mp4 -movflags +faststart");
}

}  // namespace

ClipWriter::ClipWriter(const std::filesystem::path& path, const Clip& clip)
    : size_(encodable_size(clip.format, clip.size)),
      packing_{output_format(path) == Gif ? Packing::Samples::Byte : Packing::Samples::Planar, 4,
               clip.format.planes},
      stamps_(clip.timing.stamps),
      first_(clip.first),
      output_file_(path) {
    const OutputFormat container = output_format(path);
    std::vector files{output_file_.descriptor().get()};
    ExtraArguments extra;
    if (clip.extras) {
        files.push_back(clip.extras->file->descriptor().get());
        extra = arguments_for(*clip.extras, clip_part(clip, *clip.extras, container));
    }
    Strings input, output;
    add_words(input, frames_input(clip, size_, packing_));
    add_words(output, video_output(clip, container));
    with_file_context("write", path, [&] {
        constexpr int longest_side = 16384;
        if (std::max(size_.width, size_.height) > longest_side)
            throw Error("a video has at most {} pixels a side", longest_side);
        ffmpeg_.emplace("ffmpeg",
                        std::initializer_list<Strings>{input,
                                                       extra.inputs,
                                                       output,
                                                       extra.outputs,
                                                       {"-y", "file:" + output_file_.descriptor().alias()}},
                        files);
    });
    if (stamps_.empty()) return;
    const IvfHeader header{.codec = raw_code(packing_),
                           .width = static_cast<std::uint16_t>(size_.width),
                           .height = static_cast<std::uint16_t>(size_.height),
                           .ticks = static_cast<std::uint32_t>(clip.timing.tick.under),
                           .seconds = static_cast<std::uint32_t>(clip.timing.tick.over)};
    send(std::as_bytes(std::span(&header, 1)));
}

void ClipWriter::add(const Frame& frame) {
    if (!stamps_.empty()) {
        const auto length = static_cast<std::uint32_t>(frame.bytes().size());
        const int number = first_ + count_, listed = std::min(number, static_cast<int>(stamps_.size()) - 1);
        const std::int64_t stamp = stamps_[listed] - stamps_.at(first_) + (number - listed);
        send(std::as_bytes(std::span(&length, 1)));
        send(std::as_bytes(std::span(&stamp, 1)));
    }
    send(frame.bytes());
    ++count_;
}

void ClipWriter::send(std::span<const std::byte> bytes) {
    if (ffmpeg_->channel().write(bytes)) return;
    with_file_context("write", output_file_.path(), [&] {
        ffmpeg_->require_success();
        throw Error("ffmpeg stopped early. {}", ffmpeg_->error_message());
    });
}

void ClipWriter::finish() {
    ffmpeg_->channel().end_writing();
    with_file_context("write", output_file_.path(), [&] {
        ffmpeg_->require_success();
        // ffmpeg can exit with status 0 even if the disk filled up as it closed the file, so any message is
        // an error. The exception is a truncated source of extras, which the decoder has already reported.
        for (const std::string& error_message : ffmpeg_->error_messages())
            if (error_message != "File ended prematurely") throw Error("ffmpeg says: {}", error_message);
    });
    output_file_.commit();
}

void require_writable_clip(const std::filesystem::path& path, const VideoChoices& choices) {
    const OutputFormat container = output_format(path);
    with_file_context("write", path, [&] { require_possible(container, choices); });
    if (!has_ffmpeg()) throw Error("cannot write {}: {}", path.string(), ffmpeg_is_missing);
    require_writable(path);
}

}  // namespace cleave
