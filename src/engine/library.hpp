#pragma once

#include "pipeline/catalogue.hpp"

namespace cleave {

/// A user's chain or kernel file.
std::string read_user_text(const std::string& path);

/// The catalogue of the files built into the program, which reads users' files from disk.
Catalogue load_catalogue();

}  // namespace cleave
