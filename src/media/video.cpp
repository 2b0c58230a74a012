#include "media/video.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "media/decoder.hpp"
#include "media/orientation.hpp"
#include "media/still.hpp"

namespace cleave {
namespace {

class Video : public Footage {
public:
    Video(std::shared_ptr<const InputFile> file, Source whole, const Facts& facts, VideoIndex index)
        : file_(std::move(file)),
          whole_(std::move(whole)),
          index_(std::move(index)),
          tick_(facts.ratio("time_base").value_or(Ratio{})) {
        frames = index_.frames;
        timing = index_.timing(tick_, facts.ratio("r_frame_rate"));
        last_frame_s = static_cast<double>(index_.last_duration) * tick_.value();
        files = {file_->path().string()};
        frames_per_seek_ = 100;
        // These seek by an index. MPEG streams only land near the place, and others cannot be trusted at all.
        const std::string container = facts.text("format_name");
        if (container.starts_with("mov,") || container.starts_with("matroska")) spare_keyframes_ = 0;
        if (container == "mpegts") spare_keyframes_ = 2;
    }

    std::unique_ptr<FrameStream> frames_from(int first) const override {
        return std::make_unique<Decoder>(source_from(first), *this, first);
    }

    /// Seeks to a keyframe, and from there drops frames by their exact stamps. Without stamps it counts them.
    Source source_from(int first) const {
        Source source = whole_;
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

private:
    std::shared_ptr<const InputFile> file_;  // keeps the source's descriptor open
    Source whole_;
    VideoIndex index_;
    Ratio tick_;
    std::optional<int> spare_keyframes_;  // to go back by; nothing where seeking is unsafe
};

Facts probe_or_refuse(const Source& source) {
    try {
        return probe(source);
    } catch (const Error& cause) {
        if (std::string_view(cause.what()).find("Invalid data") == std::string_view::npos) throw;
        throw Error("{}", unknown_format);
    }
}

bool is_yuv(const Facts& facts) {
    return facts.text("pix_fmt").starts_with("yuv");
}

/// Players take untagged video for BT.709 if it is larger than standard television, and FFmpeg never does.
bool has_doubtful_colours(const Facts& facts) {
    return is_yuv(facts) && facts.text("color_space") == "unknown" &&
           (facts.number("width") >= 1280 || facts.number("height") > 576);
}

std::optional<Sound> sound_of(const std::shared_ptr<const InputFile>& file, const Facts& picture,
                              std::string_view listing, Reading& reading) {
    // A stream's start_time is not asked for, so this is the file's.
    const double lead_s = picture.number("start_time") - Facts(listing).number("start_time");
    Sound sound{file, sound_tracks(listing), std::max(0.0, lead_s)};
    if (const auto lost = std::erase_if(sound.tracks, [](const auto& track) { return track.second.empty(); }))
        reading.note(fmt::format("left out {} sound track(s) that ffmpeg cannot decode", lost));
    return sound.tracks.empty() ? std::nullopt : std::optional(sound);
}

}  // namespace

Opened open_video(const std::shared_ptr<const InputFile>& file, const ReadOptions& options) {
    Source whole{file->path().string(), ffmpeg_input(file->descriptor()), {file->descriptor().get()}};
    if (!has_ffmpeg())
        throw Error("it is no picture or table that cleave reads itself, and {}", ffmpeg_is_missing);
    // Each takes a tenth of a second just to start, so they run side by side.
    Ffmpeg packets(
        "ffprobe",
        {whole.input,
         {"-select_streams", "V:0", "-show_entries", "packet=pts,duration,flags", "-of", "csv=p=0"}},
        whole.files);
    const Ffmpeg audio("ffprobe",
                       {whole.input,
                        {"-select_streams", "a", "-show_entries",
                         "stream=index,codec_name,channels:format=start_time", "-of", "default=nw=1"}},
                       whole.files);
    const Facts facts = probe_or_refuse(whole);
    if (!options.matrix.empty() && is_yuv(facts))
        whole.colour_space = options.matrix == "bt601" ? "smpte170m" : "bt709";
    // Only some versions of ffmpeg turn a WebP upright, so none is let to.
    const bool is_webp = facts.text("format_name") == "webp_pipe";
    if (is_webp) whole.input.insert(whole.input.begin(), "-noautorotate");
    if (has_separate_alpha(facts))
        whole.input.insert(whole.input.begin(),
                           {"-c:v", facts.text("codec_name") == "vp8" ? "libvpx" : "libvpx-vp9"});
    const auto video = std::make_shared<Video>(file, whole, facts, VideoIndex(packets.output()));
    packets.require_success();
    Opened opened{read_first_frame(whole, facts, *video)};
    Reading& first = opened.first;
    if (const std::string damage = packets.complaint(); !damage.empty())
        first.warn("it is truncated or damaged; ffmpeg says: " + damage);
    if (!options.matrix.empty() && !is_yuv(facts))
        first.warn("--matrix is ignored, as it is not stored as YUV");
    if (is_webp) first.image = upright(std::move(first.image), exif_orientation(file->read(0, file->size())));
    video->sound = sound_of(file, facts, audio.output(), first);
    if (video->frames < (video->sound ? 1 : 2)) return opened;

    if (options.matrix.empty() && has_doubtful_colours(facts))
        first.note(
            "it names no colour matrix, so took BT.601 as FFmpeg does; most players take --matrix bt709");
    first.note(fmt::format("{} frames at {}{:.5g} a second", video->frames,
                           video->timing.stamps.empty() ? "" : "a varying rate of about ",
                           video->timing.rate.value()));
    opened.footage = video;
    return opened;
}

}  // namespace cleave
