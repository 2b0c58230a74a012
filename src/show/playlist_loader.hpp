#pragma once

#include <string>
#include <vector>

#include "session/playlist_item.hpp"

namespace cleave {

/// Reads a playlist and every file that it names. Throws, giving the playlist's line, for any mistake that
/// can be found without a device.
std::vector<PlaylistItem> load_playlist(const std::string& path, const Catalogue& catalogue);

/// Returns an item for each built-in demo.
std::vector<PlaylistItem> load_demos(const Catalogue& catalogue);

}  // namespace cleave
