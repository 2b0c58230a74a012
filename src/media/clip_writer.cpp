#include "media/clip_writer.hpp"

#include <algorithm>

#include "media/decoding.hpp"

namespace cleave {
namespace {

using enum OutputFormat;

Size size_for(OutputFormat format, Size size) {
    if (format == Gif || format == Webm) return size;
    return {size.width + size.width % 2, size.height + size.height % 2};
}

std::string spelt(Ratio ratio) {
    return fmt::format("{}/{}", ratio.over, ratio.under);
}

Names words(std::string_view text) {
    return names_of(split(text, " "), [](std::string_view word) { return word; });
}

/// Bare frames carry no times, so where the rate varies they go in IVF, the least of containers.
Names frames_input(const Clip& clip, Size size, OutputFormat format) {
    if (!clip.timing.stamps.empty()) return words("-f ivf -c:v rawvideo -i pipe:0");
    return words(fmt::format("-f rawvideo -pixel_format {} -video_size {}x{} -framerate {} -i pipe:0",
                             format == Gif ? "rgba" : "yuv420p", size.width, size.height,
                             spelt(clip.timing.rate)));
}

struct IvfHeader {
    std::array<char, 4> signature{'D', 'K', 'I', 'F'};
    std::uint16_t version = 0, length = 32;
    std::array<char, 4> codec;
    std::uint16_t width, height;
    std::uint32_t ticks, seconds, frames = 0, unused = 0;
};
static_assert(sizeof(IvfHeader) == 32 && std::endian::native == std::endian::little);

Names sound_input(const Clip& clip) {
    if (!clip.sound) return {};
    Names arguments = ffmpeg_input(clip.sound->file->descriptor());
    const double start = clip.timing.seconds_at(clip.first);
    if (clip.sound_frames)
        arguments.insert(
            arguments.begin(),
            {"-t", fmt::format("{:.6f}", clip.timing.seconds_at(clip.first + *clip.sound_frames) - start)});
    if (clip.first > 0 || clip.sound_frames) {
        arguments.insert(arguments.begin(), {"-ss", fmt::format("{:.6f}", clip.sound->lead_s + start)});
    } else if (clip.sound->lead_s > 0) {  // copied sound can only be cut between packets, so it is moved
        arguments.insert(arguments.begin(), {"-itsoffset", fmt::format("{:.6f}", -clip.sound->lead_s)});
    }
    return arguments;
}

/// Sound is copied untouched where it is whole and the container takes it.
Names sound_output(const Clip& clip, OutputFormat format) {
    if (!clip.sound) return {};
    const bool is_whole = clip.first == 0 && !clip.sound_frames;
    std::string text;
    for (int track = 0; const auto& [stream, codec] : clip.sound->tracks) {
        const bool fits = format == Webm ? codec == "opus" || codec == "vorbis"
                                         : codec == "aac" || codec == "mp3" || codec == "ac3";
        const std::string_view encoder = fits && is_whole ? "copy" : format == Webm ? "libopus" : "aac";
        text += fmt::format("-map 1:{} -c:a:{} {} ", stream, track, encoder);
        // Opus refuses the layout that AC-3 calls 5.1.
        if (encoder == "libopus")
            text += fmt::format("-filter:a:{} aformat=channel_layouts=7.1|5.1|stereo|mono ", track);
        ++track;
    }
    // Undoes the move in `sound_input`, so that sound before the first frame is still heard.
    if (is_whole) text += fmt::format("-output_ts_offset {:.6f}", clip.sound->lead_s);
    return words(text);
}

Names video_output(const Clip& clip, OutputFormat format) {
    const Timing& timing = clip.timing;
    std::string text = "-map 0:v -fps_mode passthrough ";
    if (!timing.stamps.empty()) text += fmt::format("-enc_time_base:v {} ", spelt(timing.tick));
    if (format == Gif && clip.last_frame_s > 0)
        text += fmt::format("-final_delay {:.0f} ", std::clamp(100 * clip.last_frame_s, 1.0, 65535.0));
    // A palette for each frame, as one for all would keep the whole clip in memory.
    if (format == Gif)
        return words(text +
                     "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif");
    text += fmt::format(
        "-vf setsar={}:max=65535,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 "
        "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709 ",
        spelt(clip.pixel_aspect));
    if (format == Webm) return words(text + "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 5 -row-mt 1 -f webm");
    text += "-c:v libx264 -preset veryfast -crf 18 -f ";
    return words(text + (format == Mkv   ? "matroska"
                         : format == Mov ? "mov -movflags +faststart"
                                         : "mp4 -movflags +faststart"));
}

}  // namespace

ClipWriter::ClipWriter(const std::filesystem::path& path, const Clip& clip)
    : format_(output_format(path)),
      size_(size_for(format_, clip.size)),
      stamps_(clip.timing.stamps),
      first_(clip.first),
      draft_(path) {
    Clip kept = clip;
    if (format_ == Gif) kept.sound.reset();
    std::vector files{draft_.descriptor().get()};
    if (kept.sound) files.push_back(kept.sound->file->descriptor().get());
    naming_file("write", path, [&] {
        constexpr int longest_side = 16384;
        if (std::max(size_.width, size_.height) > longest_side)
            throw Error("a video has at most {} pixels a side", longest_side);
        ffmpeg_.emplace("ffmpeg",
                        std::initializer_list<Names>{frames_input(kept, size_, format_),
                                                     sound_input(kept),
                                                     video_output(kept, format_),
                                                     sound_output(kept, format_),
                                                     {"-y", "file:" + draft_.descriptor().alias()}},
                        files);
    });
    if (stamps_.empty()) return;
    const IvfHeader header{
        .codec = format_ == Gif ? std::array{'R', 'G', 'B', 'A'} : std::array{'I', '4', '2', '0'},
        .width = static_cast<std::uint16_t>(size_.width),
        .height = static_cast<std::uint16_t>(size_.height),
        .ticks = static_cast<std::uint32_t>(clip.timing.tick.under),
        .seconds = static_cast<std::uint32_t>(clip.timing.tick.over)};
    send(std::as_bytes(std::span(&header, 1)));
}

Packing ClipWriter::packing() const {
    return {format_ == Gif ? Packing::Samples::Byte : Packing::Samples::Yuv420};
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
    naming_file("write", draft_.path(), [&] {
        ffmpeg_->require_success();
        throw Error("ffmpeg stopped early. {}", ffmpeg_->complaint());
    });
}

void ClipWriter::finish() {
    ffmpeg_->channel().end_writing();
    naming_file("write", draft_.path(), [&] {
        ffmpeg_->require_success();
        // It can exit with 0 though the disk filled as it closed the file. That the sound's file is cut
        // short is no fault of this one's, and its decoder has said so.
        const std::string complaint = ffmpeg_->complaint();
        const bool is_about_input =
            complaint == "File ended prematurely" && split(ffmpeg_->errors(), "\n").size() == 1;
        if (!complaint.empty() && !is_about_input) throw Error("ffmpeg says: {}", complaint);
    });
    draft_.commit();
}

void require_writable_clip(const std::filesystem::path& path) {
    if (!has_ffmpeg()) throw Error("cannot write {}: {}", path.string(), ffmpeg_is_missing);
    require_writable(path);
}

}  // namespace cleave
