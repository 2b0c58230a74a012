#pragma once

#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"

namespace cleave {

/// Reads a user's chain or kernel, or a file that one of those names. It refuses a link such as a.h ->
/// secret.txt, whose target has another kind of extension.
std::string read_user_text(const std::string& path);

/// Returns whether the file is in the folder that contains `neighbour`, or below it, after following links.
bool is_beside_or_below(const std::string& file, const std::string& neighbour);

/// Returns the catalogue of the program's built-in files, set up to read users' files from disk.
Catalogue load_catalogue(std::vector<CatalogueExtension> extensions = {},
                         std::optional<Strings> parse_server = {});

/// Writes a demo's kernels beside the file `chain`, and returns their paths. If a different file already has
/// one of their names, it throws and writes nothing. Files in `own` are the user's copies, which stay as they
/// are.
Strings copy_companions(const Catalogue& catalogue, const std::string& demo, const std::string& chain,
                        const Strings& own = {});

}  // namespace cleave
