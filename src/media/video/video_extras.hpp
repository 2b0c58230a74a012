#pragma once

#include <map>

#include "core/strings.hpp"
#include "media/formats.hpp"
#include "platform/files.hpp"

// What a video file holds beside its frames, and how ffmpeg carries that into another.
namespace cleave {

struct VideoExtras {
    /// Each track's stream in the file, and its codec as ffmpeg names it.
    using Tracks = std::map<int, std::string>;

    std::shared_ptr<const InputFile> file;
    double lead_s = 0;  ///< from the start of the file to the first frame
    Tracks sound;       ///< the codec is empty if ffmpeg cannot decode it
    Tracks subtitles;
    bool has_chapters = false;
    bool has_tags = false;  ///< of the whole file, such as its title
    Strings location_tags;  ///< the names of those that may say where it was filmed
    std::string location;   ///< in ISO 6709's form
    std::string timecode;   ///< of the first frame
};

/// What ffprobe is to show of the whole file, for `read_extras`.
inline constexpr std::string_view entries_for_extras =
    "stream=index,codec_type,codec_name,channels,nb_frames:stream_tags:chapter=id:format=start_time:format_"
    "tags";

VideoExtras read_extras(std::shared_ptr<const InputFile> file, std::string_view listing,
                        double first_frame_s);

/// Removes the subtitles that the container cannot hold, and returns how many there were.
std::size_t drop_unfit_subtitles(VideoExtras& extras, OutputFormat container);

/// The part of a video that is written, and where it goes.
struct ClipPart {
    double start_s = 0;             ///< from the first frame
    std::optional<double> seconds;  ///< nothing for all the rest
    std::string timecode;           ///< of its own first frame
    OutputFormat container = OutputFormat::Mp4;
    bool is_for_editing = false;  ///< so its sound is not to be compressed
    bool keeps_location = false;

    bool is_whole() const { return start_s == 0 && !seconds; }
};

/// For an ffmpeg whose first input is the frames.
struct ExtraArguments {
    Strings inputs, outputs;
};

ExtraArguments arguments_for(const VideoExtras& extras, const ClipPart& part);

}  // namespace cleave
