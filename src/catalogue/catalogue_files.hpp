#pragma once

#include "catalogue/catalogue.hpp"

namespace cleave {

/// A user's chain or kernel file, or one that those name. A link must lead to a file of the kind that its own
/// name suggests.
std::string read_user_text(const std::string& path);

/// Whether the file lies in the folder that holds `neighbour`, or below it, once links are followed.
bool is_beside_or_below(const std::string& file, const std::string& neighbour);

/// The catalogue of the files built into the program, which reads users' files from disk.
Catalogue load_catalogue(std::vector<CatalogueExtension> extensions = {});

/// Writes a demo's kernels beside the file `chain`, and returns their paths. If another file has one's name,
/// it throws and writes nothing.
Strings copy_companions(const Catalogue& catalogue, const std::string& demo, const std::string& chain);

}  // namespace cleave
