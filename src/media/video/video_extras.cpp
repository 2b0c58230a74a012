#include "media/video/video_extras.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "media/video/ffmpeg.hpp"
#include "media/video/probe_output.hpp"

namespace cleave {
namespace {

/// These tags describe the old file rather than its content.
constexpr std::string_view container_tags = "major_brand minor_version compatible_brands encoder timecode";

bool may_hold_location(std::string_view tag) {
    constexpr std::array<std::string_view, 7> signs{"location",  "gps",        "xyz", "latitude",
                                                    "longitude", "coordinate", "xmp"};
    return std::ranges::any_of(signs, [&](std::string_view sign) { return tag.find(sign) != tag.npos; });
}

/// Records the timecode and location tags in `extras`. Returns whether any tag describes the content.
bool note_tags(const ProbeOutput& section, VideoExtras& extras) {
    bool has_any = false;
    for (const auto& [key, value] : section.all()) {
        if (!key.starts_with("TAG:")) continue;
        const std::string tag = lower_case(key.substr(4));
        if (tag == "timecode" && extras.timecode.empty()) extras.timecode = value;
        if (tag.ends_with("location.iso6709")) extras.location = value;
        if (may_hold_location(tag)) extras.location_tags.push_back(key.substr(4));
        has_any = has_any || !is_in_word_list(tag, container_tags);
    }
    return has_any;
}

/// Returns the audio encoder to use. Sound is copied unchanged if the whole video is written and the
/// container supports the codec.
std::string_view sound_encoder(const std::string& codec, const ClipPart& part) {
    const auto copy_or = [&](bool fits, std::string_view encoder) {
        return fits && part.is_whole() ? "copy" : encoder;
    };
    if (part.container == OutputFormat::Webm)
        return copy_or(is_in_word_list(codec, "opus vorbis"), "libopus");
    const bool is_common = is_in_word_list(codec, "aac mp3 ac3 eac3 alac");
    if (part.container == OutputFormat::Mp4) return copy_or(is_common, "aac");
    const bool is_pcm =
        is_in_word_list(codec, "pcm_s16le pcm_s16be pcm_s24le pcm_s24be pcm_s32le pcm_s32be pcm_f32le");
    if (is_pcm) return codec;  // Re-encoding PCM is lossless, and cuts at the exact sample.
    const bool suits_matroska =
        part.container == OutputFormat::Mkv && is_in_word_list(codec, "flac opus vorbis dts truehd");
    return copy_or(is_common || suits_matroska, part.is_for_editing ? "pcm_s24le" : "aac");
}

/// Returns the subtitle encoder to use, or an empty string if the container cannot store these subtitles.
std::string_view subtitle_encoder(const std::string& codec, OutputFormat container) {
    const bool is_text = is_in_word_list(codec, "subrip ass ssa webvtt mov_text text");
    if (container == OutputFormat::Mkv) {
        if (codec == "mov_text") return "subrip";
        return is_text || is_in_word_list(codec, "hdmv_pgs_subtitle dvd_subtitle dvb_subtitle") ? "copy" : "";
    }
    const std::string_view own = container == OutputFormat::Webm ? "webvtt" : "mov_text";
    return codec == own ? "copy" : is_text ? own : "";
}

/// Builds the ffmpeg arguments for the extras. It opens the source file once for each kind of extra, for two
/// reasons. Each kind is shifted in time differently, and with a single input, waiting for the next subtitle
/// would read the sound far ahead of the frames.
class ExtrasMapper {
public:
    ExtrasMapper(const VideoExtras& extras, const ClipPart& part) : extras_(extras), part_(part) {}

    ExtraArguments map() {
        if (!extras_.sound.empty()) map_sound();
        if (!extras_.subtitles.empty()) map_subtitles();
        map_tags_and_chapters();
        if (part_.seconds) put(fmt::format("-t {:.6f}", *part_.seconds));
        // This restores the first frame's original start time, so that any sound before it is still heard.
        if (part_.is_whole()) put(fmt::format("-output_ts_offset {:.6f}", extras_.lead_s));
        return std::move(arguments_);
    }

private:
    double start_s() const { return extras_.lead_s + part_.start_s; }
    std::string moved_to_start() const { return fmt::format("-itsoffset {:.6f}", -start_s()); }
    void put(std::string_view options) { add_words(arguments_.outputs, options); }

    /// Adds the source file as another input, and returns that input's number.
    int open(std::string_view options) {
        add_words(arguments_.inputs, options);
        for (std::string& word : ffmpeg_input(extras_.file->descriptor()))
            arguments_.inputs.push_back(std::move(word));
        return ++inputs_;
    }

    void map_sound() {
        // Copied sound can only be cut between packets, so it is shifted instead of cut.
        const int input = open(part_.is_whole() ? moved_to_start() : fmt::format("-ss {:.6f}", start_s()));
        for (int track = 0; const auto& [stream, codec] : extras_.sound) {
            const std::string_view encoder = sound_encoder(codec, part_);
            put(fmt::format("-map {}:{} -c:a:{} {}", input, stream, track, encoder));
            // Opus rejects the channel layout that AC-3 calls 5.1.
            if (encoder == "libopus")
                put(fmt::format("-filter:a:{} aformat=channel_layouts=7.1|5.1|stereo|mono", track));
            ++track;
        }
    }

    void map_subtitles() {
        const int input = open(moved_to_start());
        for (int track = 0; const auto& [stream, codec] : extras_.subtitles) {
            const std::string_view encoder = subtitle_encoder(codec, part_.container);
            put(fmt::format("-map {}:{} -c:s:{} {}", input, stream, track, encoder));
            if (!part_.is_whole())
                put(fmt::format("-bsf:s:{} {}", track, cue_trim_filter(encoder == "copy")));
            ++track;
        }
        // This copies the attached fonts.
        if (part_.container == OutputFormat::Mkv) put(fmt::format("-map {}:t? -c:t copy", input));
    }

    /// Returns a bitstream filter that drops the cues before the part and shortens those that cross its ends.
    /// FFmpeg 5.1's `setts` loses the last cue of a converted track, so for those tracks a cue that crosses
    /// the start is dropped instead.
    std::string cue_trim_filter(bool is_copied) const {
        if (!is_copied) return R"(noise=drop=lt(pts\,0))";
        const std::string end =
            part_.seconds ? fmt::format(R"(min(PTS+DURATION\,{:.6f}/TB))", *part_.seconds) : "PTS+DURATION";
        return fmt::format(
            R"(noise=drop=lt(pts\,0)*lte(pts+duration\,0),setts=ts=max(PTS\,0):duration={}-max(PTS\,0))",
            end);
    }

    void map_tags_and_chapters() {
        const auto set = [&](std::string_view option, std::string_view tag, std::string_view value) {
            arguments_.outputs.emplace_back(option);
            arguments_.outputs.push_back(fmt::format("{}={}", tag, value));
        };
        // The output's time offset does not apply to chapters.
        const bool is_needed = extras_.has_tags || extras_.has_chapters;
        const int input = is_needed ? open(part_.is_whole() ? "" : moved_to_start()) : -1;
        put(fmt::format("-map_chapters {}", extras_.has_chapters ? input : -1));
        if (extras_.has_tags) put(fmt::format("-map_metadata {}", input));
        for (const std::string_view tag : split(container_tags, " "))
            set("-metadata", tag, tag == "timecode" ? part_.timecode : "");
        if (part_.keeps_location) {
            // ffmpeg does not write Apple's own location tag to MP4 and QuickTime files, so this sets the
            // standard one.
            if (!extras_.location.empty()) set("-metadata", "location", extras_.location);
            return;
        }
        for (const std::string& tag : extras_.location_tags) {
            set("-metadata", tag, "");
            set("-metadata:s", tag, "");
        }
    }

    const VideoExtras& extras_;
    const ClipPart& part_;
    ExtraArguments arguments_;
    int inputs_ = 0;
};

}  // namespace

VideoExtras read_extras(std::shared_ptr<const InputFile> file, std::string_view listing,
                        double first_frame_s) {
    VideoExtras extras{.file = std::move(file), .has_chapters = !sections(listing, "CHAPTER").empty()};
    for (const ProbeOutput& stream : sections(listing, "STREAM")) {
        const std::string type = stream.text("codec_type"), codec = stream.text("codec_name");
        // An iPhone stores its spatial audio (APAC) alongside an ordinary track.
        const bool is_decodable =
            stream.number("channels") > 0 && !is_in_word_list(codec, "unknown apple_apac");
        const auto index = static_cast<int>(std::clamp(stream.number("index"), 0.0, 1e6));
        if (type == "audio") extras.sound[index] = is_decodable ? codec : "";
        if (type == "subtitle") extras.subtitles[index] = codec;
        note_tags(stream, extras);
    }
    for (const ProbeOutput& format : sections(listing, "FORMAT")) {
        extras.lead_s = std::max(0.0, first_frame_s - format.number("start_time"));
        extras.has_tags = note_tags(format, extras);
    }
    return extras;
}

std::size_t drop_unsupported_subtitles(VideoExtras& extras, OutputFormat container) {
    return std::erase_if(extras.subtitles, [&](const auto& track) {
        return subtitle_encoder(track.second, container).empty();
    });
}

ExtraArguments arguments_for(const VideoExtras& extras, const ClipPart& part) {
    return ExtrasMapper(extras, part).map();
}

}  // namespace cleave
