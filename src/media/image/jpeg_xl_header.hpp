#pragma once

#include <string_view>

// Enough of a JPEG XL's header to tell whether FFmpeg can be trusted with it.
namespace cleave {

bool is_jpeg_xl(std::string_view head);

/// What the file has that FFmpeg would lose, such as "floats"; null if it has nothing of the kind.
const char* doubt_of_jpeg_xl(std::string_view head);

}  // namespace cleave
