#pragma once

#include <string>

#include "language/typed/module.hpp"

namespace cleave {

/// Returns the source of a pixel function as its author wrote it, changed just enough to share a program with
/// other stages. The names that it declares get `suffix`, its macros end with it, and the functions that it
/// does not call are left out. Line numbers do not change.
std::string instantiate(std::string source, const typed::Module& module, std::size_t function,
                        const std::string& suffix, bool has_colour_pixels);

}  // namespace cleave
