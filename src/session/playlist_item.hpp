#pragma once

#include "engine/input.hpp"
#include "session/document.hpp"

namespace cleave {

inline constexpr double usual_fade_s = 1.5;

/// One item of a show, with all its files read, so that taking it up costs no time.
struct PlaylistItem {
    Document document;
    std::string variant;
    std::vector<Input> inputs;
    std::optional<double> seconds;  ///< a playlist's item has these; any other stays until a key is pressed
    double fade_s = usual_fade_s;
};

}  // namespace cleave
