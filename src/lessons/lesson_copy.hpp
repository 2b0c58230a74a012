#pragma once

#include <map>
#include <string>

#include "catalogue/catalogue.hpp"

namespace cleave {

/// Returns the contents of the files that a lesson needs besides its chain: its kernels, text, pictures,
/// starter and answer. The keys are paths relative to the chain. The lesson is a built-in name or a .toml
/// file. Throws if one of the files is outside the chain's folder, because a copy could not refer to it.
std::map<std::string, std::string> files_of_lesson(const std::string& lesson, const Catalogue& catalogue);

}  // namespace cleave
