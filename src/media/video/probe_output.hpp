#pragma once

#include "core/strings.hpp"
#include "media/frame_source.hpp"

// Parses the output of ffprobe. Errors give only the cause.
namespace cleave {

/// The key=value lines that ffprobe printed. If a key appears twice, the first value is used.
class ProbeOutput {
public:
    explicit ProbeOutput(std::string_view lines);

    /// Returns the value of `key`, or an empty string if there is none.
    std::string text(const std::string& key) const;
    double number(const std::string& key) const;
    /// Parses a value such as "30000/1001" or "4:3". Returns nothing unless both numbers are positive.
    std::optional<Ratio> ratio(const std::string& key) const;

    const std::map<std::string, std::string>& all() const { return values_; }

private:
    std::map<std::string, std::string> values_;
};

/// Returns each section of a listing that lies between lines such as "[STREAM]" and "[/STREAM]".
std::vector<ProbeOutput> sections(std::string_view lines, std::string_view name);

/// The timestamps of a video's frames and keyframes. They come from its packets, which can be listed without
/// decoding.
struct VideoIndex {
    /// Parses lines of "pts,duration,flags".
    explicit VideoIndex(std::string_view lines);

    /// Returns the frame timing. `stated` is the rate that the file declares, and is used if the timestamps
    /// agree with it.
    FrameTiming timing(Ratio tick, std::optional<Ratio> stated) const;

    int frames = 0;
    std::int64_t last_duration = 0;  ///< The last frame's duration in ticks, or 0 if unknown.
    /// These are in display order. Both are empty unless every frame has a distinct timestamp.
    std::vector<std::int64_t> stamps, keyframes;
};

}  // namespace cleave
