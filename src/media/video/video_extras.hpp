#pragma once

#include <map>

#include "core/strings.hpp"
#include "media/output_formats.hpp"
#include "platform/files.hpp"

// Copies a video's sound, subtitles, chapters and tags into a new file with ffmpeg.
namespace cleave {

/// Everything that a video file holds besides its frames.
struct VideoExtras {
    /// Maps each track's stream index to ffmpeg's name for its codec.
    using Tracks = std::map<int, std::string>;

    std::shared_ptr<const InputFile> file;
    double lead_s = 0;  ///< The time from the start of the file to the first frame.
    Tracks sound;       ///< The codec is empty if ffmpeg cannot decode it.
    Tracks subtitles;
    bool has_chapters = false;
    bool has_tags = false;  ///< True if the whole file has tags, such as a title.
    Strings location_tags;  ///< The names of tags that may reveal where it was filmed.
    std::string location;   ///< The location in ISO 6709 format.
    std::string timecode;   ///< The timecode of the first frame.
};

/// Pass this to ffprobe's -show_entries to get the listing that `read_extras` parses.
inline constexpr std::string_view entries_for_extras =
    "stream=index,codec_type,codec_name,channels,nb_frames:stream_tags:chapter=id:format=start_time:format_"
    "tags";

VideoExtras read_extras(std::shared_ptr<const InputFile> file, std::string_view listing,
                        double first_frame_s);

/// Removes the subtitle tracks that the container cannot store, and returns how many were removed.
std::size_t drop_unsupported_subtitles(VideoExtras& extras, OutputFormat container);

/// The part of a video that is being written, and the kind of file that it goes into.
struct ClipPart {
    double start_s = 0;             ///< Measured from the video's first frame.
    std::optional<double> seconds;  ///< The duration. If unset, the part runs to the end.
    std::string timecode;           ///< The timecode of the part's first frame.
    OutputFormat container = OutputFormat::Mp4;
    bool is_for_editing = false;  ///< If true, sound that must be re-encoded stays uncompressed.
    bool keeps_location = false;

    bool is_whole() const { return start_s == 0 && !seconds; }
};

/// The ffmpeg arguments that copy the extras. They assume that ffmpeg's first input is the frames.
struct ExtraArguments {
    Strings inputs, outputs;
};

ExtraArguments arguments_for(const VideoExtras& extras, const ClipPart& part);

}  // namespace cleave
