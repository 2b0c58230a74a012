#pragma once

#include "engine/input.hpp"
#include "session/document.hpp"
#include "show/playlist.hpp"

namespace cleave {

/// One item of a show, with all its files read, so that taking it up costs no time.
struct PlaylistItem {
    Document document;
    std::string variant;
    std::vector<Input> inputs;
    std::optional<double> seconds;  ///< a playlist's item has these; any other stays until a key is pressed
    double fade_s = usual_fade_s;
};

/// Throws, with the playlist's line, for any mistake that shows without a device.
std::vector<PlaylistItem> load_playlist(const std::string& path, const Catalogue& catalogue);

std::vector<PlaylistItem> load_demos(const Catalogue& catalogue);

}  // namespace cleave
