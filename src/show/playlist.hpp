#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/strings.hpp"
#include "session/playlist_item.hpp"

namespace cleave {

/// One [[play]] table of a playlist. Its paths have been adjusted to work from the current directory.
struct PlaylistItemSpec {
    SourceLocation origin;
    std::string pipeline, preset, variant;
    Strings settings;  ///< as for --set
    Strings inputs;
    double seconds = 30;
    double fade_s = default_fade_s;  ///< the length of the fade into this entry
};

/// Returns the playlist's entries. Any Error that it throws begins with the file and the line.
std::vector<PlaylistItemSpec> parse_playlist(std::string_view text, const std::string& path);

}  // namespace cleave
