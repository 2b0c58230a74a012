#pragma once

#include "core/strings.hpp"
#include "media/frame_source.hpp"

// Reads what ffprobe prints. Errors give only the cause.
namespace cleave {

/// From lines of key=value. Of two lines with one key, the first counts.
class Facts {
public:
    explicit Facts(std::string_view lines);

    /// Empty if there is no such key.
    std::string text(const std::string& key) const;
    double number(const std::string& key) const;
    /// "30000/1001" or "4:3"; nothing unless both are positive.
    std::optional<Ratio> ratio(const std::string& key) const;

    const std::map<std::string, std::string>& all() const { return values_; }

private:
    std::map<std::string, std::string> values_;
};

/// Each part of a listing that lies between lines such as "[STREAM]" and "[/STREAM]".
std::vector<Facts> sections(std::string_view lines, std::string_view name);

/// Where a video's frames are, from its packets, which can be listed without decoding any.
struct VideoIndex {
    /// From lines of "pts,duration,flags".
    explicit VideoIndex(std::string_view lines);

    /// `stated` is the rate that the file claims, which wins if the stamps bear it out.
    FrameTiming timing(Ratio tick, std::optional<Ratio> stated) const;

    int frames = 0;
    std::int64_t last_duration = 0;  ///< in ticks; 0 if it is unknown
    /// In the order shown. Both are empty unless every frame has a time of its own.
    std::vector<std::int64_t> stamps, keyframes;
};

}  // namespace cleave
