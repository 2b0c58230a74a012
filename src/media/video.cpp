#include "media/video.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "media/decoder.hpp"
#include "media/still.hpp"

namespace cleave {
namespace {

class Video : public Footage {
public:
    Video(std::shared_ptr<const InputFile> file, const Facts& facts, VideoIndex index)
        : file_(std::move(file)),
          index_(std::move(index)),
          tick_(facts.ratio("time_base").value_or(Ratio{})) {
        frames = index_.frames;
        timing = index_.timing(tick_, facts.ratio("r_frame_rate"));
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
        Source source{file_->path(),
                      ffmpeg_input(file_->descriptor()),
                      {file_->descriptor().get()},
                      fmt::format("trim=start_frame={},", first)};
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
    std::shared_ptr<const InputFile> file_;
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

}  // namespace

Opened open_video(const std::shared_ptr<const InputFile>& file) {
    const Source whole{file->path(), ffmpeg_input(file->descriptor()), {file->descriptor().get()}};
    if (!has_ffmpeg())
        throw Error("it is no picture or table that cleave reads itself, and {}", ffmpeg_is_missing);
    // Each takes a tenth of a second just to start, so they run side by side.
    Ffmpeg packets(
        "ffprobe",
        {whole.input, {"-select_streams", "V:0", "-show_entries", "packet=pts,flags", "-of", "csv=p=0"}},
        whole.files);
    const Ffmpeg audio("ffprobe",
                       {whole.input,
                        {"-select_streams", "a:0", "-show_entries", "stream=codec_name:format=start_time",
                         "-of", "default=nw=1"}},
                       whole.files);
    const Facts facts = probe_or_refuse(whole);
    const auto video = std::make_shared<Video>(file, facts, VideoIndex(packets.output()));
    packets.require_success();
    Opened opened{read_first_frame(whole, facts, *video)};
    Reading& first = opened.first;
    if (const std::string damage = packets.complaint(); !damage.empty())
        first.warn("it is truncated or damaged; ffmpeg says: " + damage);
    if (video->frames <= 1) return opened;

    if (const Facts heard(audio.output()); !heard.text("codec_name").empty())
        video->sound = {file, heard.text("codec_name"),
                        std::max(0.0, facts.number("start_time") - heard.number("start_time"))};
    first.note(fmt::format("{} frames at {}{:.5g} a second", video->frames,
                           video->timing.stamps.empty() ? "" : "a varying rate of about ",
                           video->timing.rate.value()));
    opened.footage = video;
    return opened;
}

}  // namespace cleave
