#pragma once

#include "core/diagnostic.hpp"
#include "core/strings.hpp"
#include "session/playlist_item.hpp"

namespace cleave {

/// One [[play]] of a playlist. Its files are as seen from the working folder.
struct PlaylistEntry {
    SourceLocation origin;
    std::string pipeline, preset, variant;
    Strings settings;  ///< as for --set
    Strings inputs;
    double seconds = 30;
    double fade_s = usual_fade_s;  ///< into it
};

/// Every Error begins "file:line".
std::vector<PlaylistEntry> parse_playlist(std::string_view text, const std::string& path);

}  // namespace cleave
