#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// The source as a driver is to get it: with no way left to read a file. The includes that cleave allows have
/// been expanded by now, so any other becomes an #error, however it is spelled, and so does inline assembly.
std::string sealed(std::string_view source);

}  // namespace cleave
