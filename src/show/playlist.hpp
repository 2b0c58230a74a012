#pragma once

#include "core/strings.hpp"

namespace cleave {

inline constexpr double usual_fade_s = 1.5;

/// One [[play]] of a playlist. Its files are as seen from the working folder.
struct PlaylistEntry {
    std::string origin;  ///< "file:line"
    std::string pipeline, preset, variant;
    Strings settings;  ///< as for --set
    Strings inputs;
    double seconds = 30;
    double fade_s = usual_fade_s;  ///< into it
};

/// Every Error begins "file:line".
std::vector<PlaylistEntry> parse_playlist(std::string_view text, const std::string& path);

}  // namespace cleave
