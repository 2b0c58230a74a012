#pragma once

#include <map>
#include <string_view>

namespace cleave {

/// The files built into the program, by path: all of kernels/, shaders/ and assets/, and
/// fonts/sans, fonts/bold and fonts/mono. The views never dangle.
std::map<std::string_view, std::string_view> embedded_files();

}  // namespace cleave
