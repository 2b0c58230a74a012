#pragma once

#include "session/playlist_item.hpp"

namespace cleave {

/// Throws, with the playlist's line, for any mistake that shows without a device.
std::vector<PlaylistItem> load_playlist(const std::string& path, const Catalogue& catalogue);

std::vector<PlaylistItem> load_demos(const Catalogue& catalogue);

}  // namespace cleave
