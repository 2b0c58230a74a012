#pragma once

#include <set>
#include <string>
#include <vector>

#include "language/typed/module.hpp"

namespace cleave {

/// Returns, for each Image among a function's arguments, the helpers such as "value_at" that read it there or
/// in the functions that it calls. A read is left out if its Image is not simply one of those arguments.
std::vector<std::set<std::string>> helpers_reading(const typed::Module& module, std::size_t function);

}  // namespace cleave
