#pragma once

#include "pipeline/catalogue.hpp"

namespace cleave {

/// A user's chain or kernel file.
std::string read_user_text(const std::string& path);

/// The catalogue of the files built into the program, which reads users' files from disk.
Catalogue load_catalogue();

/// Writes a demo's kernels beside the file `chain`, and returns their paths. If another file has one's name,
/// it throws and writes nothing.
Names copy_companions(const Catalogue& catalogue, const std::string& demo, const std::string& chain);

}  // namespace cleave
