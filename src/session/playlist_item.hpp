#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/input.hpp"
#include "session/document.hpp"

namespace cleave {

inline constexpr double default_fade_s = 1.5;

/// One item of a show. All its files have been read, so starting it takes no time.
struct PlaylistItem {
    Document document;
    std::string variant;
    std::vector<Input> inputs;
    std::optional<double> seconds;  ///< set for a playlist's item; any other plays until a key is pressed
    double fade_s = default_fade_s;
};

}  // namespace cleave
