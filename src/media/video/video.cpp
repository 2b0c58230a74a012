#include "media/video/video.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "media/image/ffmpeg_stills.hpp"
#include "media/still_reader.hpp"
#include "media/video/ffmpeg_decoder.hpp"

namespace cleave {
namespace {

/// The frames of a video file, decoded by ffmpeg.
class Video : public FrameSource {
public:
    Video(std::shared_ptr<const InputFile> file, FfmpegSource whole, const ProbeOutput& facts,
          VideoIndex index)
        : file_(std::move(file)),
          whole_(std::move(whole)),
          index_(std::move(index)),
          tick_(facts.ratio("time_base").value_or(Ratio{})) {
        frames = index_.frames;
        timing = index_.timing(tick_, facts.ratio("r_frame_rate"));
        last_frame_s = static_cast<double>(index_.last_duration) * tick_.value();
        files = {file_->path().string()};
        frames_per_seek_ = 100;
        // QuickTime, MP4 and Matroska seek exactly, using an index. A seek in an MPEG stream only lands
        // nearby, and seeks in other containers cannot be trusted at all.
        const std::string container = facts.text("format_name");
        if (container.starts_with("mov,") || container.starts_with("matroska")) spare_keyframes_ = 0;
        if (container == "mpegts") spare_keyframes_ = 2;
    }

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<FfmpegDecoder>(source_from(first), *this, first);
    }

    /// Returns the ffmpeg input that starts at frame `first`. It seeks to a keyframe and then drops frames by
    /// exact timestamp. Without timestamps, it counts frames from the start.
    FfmpegSource source_from(int first) const {
        FfmpegSource source = whole_;
        source.trim = fmt::format("trim=start_frame={},", first);
        if (first == 0 || first >= std::ssize(index_.stamps) || !spare_keyframes_) return source;
        const std::int64_t stamp = index_.stamps[first];
        const auto keyframe = std::ranges::upper_bound(index_.keyframes, stamp) - index_.keyframes.begin() -
                              1 - *spare_keyframes_;
        if (keyframe <= 0) return source;
        const double seconds = (static_cast<double>(index_.keyframes[keyframe]) + 0.25) * tick_.value();
        source.input.insert(source.input.begin(), {"-copyts", "-noaccurate_seek", "-seek_timestamp", "1",
                                                   "-ss", fmt::format("{:.6f}", seconds)});
        source.trim = fmt::format("trim=start_pts={},", stamp);
        return source;
    }

    SourceVideo original;

private:
    std::shared_ptr<const InputFile> file_;  // Keeps the source's descriptor open.
    FfmpegSource whole_;
    VideoIndex index_;
    Ratio tick_;
    // A seek goes back this many extra keyframes. Unset if seeking is unsafe.
    std::optional<int> spare_keyframes_;
};

ProbeOutput probe_or_refuse(const FfmpegSource& source) {
    try {
        return probe(source);
    } catch (const FfmpegInvalidInput&) {
        throw Error("{}", unknown_format);
    }
}

/// Returns ffmpeg's name for the YUV matrix to decode with, or an empty string if ffmpeg's own choice is
/// right. For untagged video, ffmpeg always chooses BT.601.
std::string matrix_override(const ProbeOutput& facts, const ReadOptions& options) {
    const VideoFormat tagged = video_format(facts, "");
    if (!tagged.planes.is_yuv()) return "";
    if (options.matrix == "bt601") return "smpte170m";
    if (options.matrix == "bt2020") return "bt2020nc";
    if (!options.matrix.empty()) return options.matrix;
    if (!tagged.matrix.empty() || tagged.has_unusual_matrix) return "";
    if (tagged.colour().primaries == ColourSpace::Primaries::Bt2020) return "bt2020nc";
    const Size size{static_cast<int>(facts.number("width")), static_cast<int>(facts.number("height"))};
    return is_high_definition(size) ? "bt709" : "";
}

/// Returns the index of the first video stream that is known to have several frames, or an empty string if
/// there is none.
std::string first_animated_stream(std::string_view listing) {
    for (const ProbeOutput& stream : sections(listing, "STREAM"))
        if (stream.text("codec_type") == "video" && stream.number("nb_frames") > 1)
            return stream.text("index");
    return "";
}

OpenedMedia open_stream(const std::shared_ptr<const InputFile>& file, FfmpegSource whole,
                        const ReadOptions& options) {
    // Each ffprobe takes a tenth of a second just to start, so they run in parallel.
    Ffmpeg packets(
        "ffprobe",
        {whole.input,
         {"-select_streams", whole.stream, "-show_entries", "packet=pts,duration,flags", "-of", "csv=p=0"}},
        whole.files);
    const Ffmpeg lister("ffprobe", {whole.input, {"-show_entries", std::string(entries_for_extras)}},
                        whole.files);
    const ProbeOutput facts = probe_or_refuse(whole);
    refuse_unlisted_still(facts.text("format_name"));
    const std::string listing = lister.output();
    // FFmpeg 7 puts an animated AVIF's cover before its frames.
    if (const std::string moving = first_animated_stream(listing);
        facts.number("nb_frames") == 1 && !moving.empty() && moving != whole.stream) {
        whole.stream = moving;
        return open_stream(file, whole, options);
    }
    whole.colour_space = matrix_override(facts, options);
    const VideoFormat format = video_format(facts, whole.colour_space);
    if (has_separate_alpha(facts))
        whole.input.insert(whole.input.begin(),
                           {"-c:v", facts.text("codec_name") == "vp8" ? "libvpx" : "libvpx-vp9"});
    const auto video = std::make_shared<Video>(file, whole, facts, VideoIndex(packets.output()));
    packets.require_success();
    OpenedMedia opened{read_first_frame(whole, facts, format, *video)};
    DecodedImage& first = opened.first;
    if (const std::string damage = packets.error_message(); !damage.empty())
        first.warn("it is truncated or damaged; ffmpeg says: " + damage);
    if (!options.matrix.empty() && !format.planes.is_yuv()) first.note_unused_option("--matrix");
    VideoExtras extras = read_extras(file, listing, facts.number("start_time"));
    if (const auto lost = std::erase_if(extras.sound, [](const auto& track) { return track.second.empty(); }))
        first.note(fmt::format("left out {} sound track(s) that ffmpeg cannot decode", lost));
    if (video->frames < (extras.sound.empty() ? 2 : 1)) return opened;

    video->original = {format, std::move(extras)};
    first.note(fmt::format("{} frames at {}{:.5g} a second", video->frames,
                           video->timing.stamps.empty() ? "" : "a varying rate of about ",
                           video->timing.rate.value()));
    opened.frame_source = video;
    return opened;
}

}  // namespace

const SourceVideo* source_video_of(const FrameSource* frame_source) {
    const auto* video = dynamic_cast<const Video*>(frame_source);
    return video != nullptr ? &video->original : nullptr;
}

OpenedMedia open_video(const std::shared_ptr<const InputFile>& file, const ReadOptions& options) {
    if (!has_ffmpeg())
        throw Error("it is no picture or table that cleave reads itself, and {}", ffmpeg_is_missing);
    return open_stream(
        file, {file->path().string(), ffmpeg_input(file->descriptor()), {file->descriptor().get()}}, options);
}

}  // namespace cleave
