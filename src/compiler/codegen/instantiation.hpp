#pragma once

#include <string>

#include "language/picture_form.hpp"
#include "language/typed/module.hpp"

namespace cleave {

/// Returns the source of a pixel function as its author wrote it, changed just enough to share a program with
/// other stages. The names that it declares get `suffix`, its macros end with it, and the functions that it
/// does not call are left out. Line numbers do not change.
std::string instantiate(std::string source, const typed::Module& module, std::size_t function,
                        const std::string& suffix, Format pixel);

/// Returns the helpers, such as "value_at", that such a source needs for reading its inputs.
std::set<std::string> readers_used(const typed::Module& module, std::size_t function);

}  // namespace cleave
