#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// Returns whether two paths name one file, although either may have been written into a `#line`.
bool is_same_file(std::string_view a, std::string_view b);

/// Returns the text that a header had when it was included in `source`. Its own #include lines and its
/// `#pragma once` are no longer there, so they are taken from `current`, which is the header as it is now.
std::string included_text(std::string_view source, std::string_view header, std::string_view current);

}  // namespace cleave
