#pragma once

#include <map>
#include <string_view>

namespace cleave {

/// Returns the files that are built into the program, keyed by path. They are everything in kernels/,
/// shaders/ and assets/, and also fonts/sans, fonts/bold and fonts/mono. The views never dangle.
std::map<std::string_view, std::string_view> embedded_files();

}  // namespace cleave
