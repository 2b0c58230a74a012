#pragma once

#include <string_view>

// Parses enough of a JPEG XL header to tell whether FFmpeg will decode the file faithfully.
namespace cleave {

bool is_jpeg_xl(std::string_view head);

/// Returns a feature of the file that FFmpeg would lose, such as "floats", or null if there is none.
const char* unsupported_jpeg_xl_feature(std::string_view head);

}  // namespace cleave
