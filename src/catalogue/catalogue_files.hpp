#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"

namespace cleave {

inline constexpr std::size_t max_source_bytes = std::size_t{1} << 20;

/// Reads a user's chain or kernel, or a file that one of those names. It refuses a link such as a.h ->
/// secret.txt, whose target has another kind of extension.
std::string read_user_text(const std::string& path);

/// Returns whether the file is in the folder that contains `neighbour`, or below it, after following links.
bool is_beside_or_below(const std::string& file, const std::string& neighbour);

/// Throws unless `path` is in the project of the file `owner`. The project is the owner's folder, the folder
/// above that, or the working folder if it contains the owner. The root folder counts only if the owner is
/// directly in it.
void require_in_project(const std::string& path, const std::string& owner);

/// Returns the catalogue of the program's built-in files, set up to read users' files from disk.
Catalogue load_catalogue(std::vector<CatalogueExtension> extensions = {},
                         std::optional<Strings> parse_server = {});

/// Returns the text for a new file at `path`, as Catalogue::starter gives it, with its function named after
/// the file.
std::string starter_for(const Catalogue& catalogue, const std::string& starter,
                        const std::filesystem::path& path);

/// Returns `wanted`, with a number after its stem if that is needed for it to be neither on disk nor taken.
std::string unused_path(const std::filesystem::path& wanted,
                        const std::function<bool(const std::string&)>& is_taken = {});

/// Writes a demo's kernels beside the file `chain`, and returns their paths. If a different file already has
/// one of their names, it throws and writes nothing. Files in `own` are the user's copies, which stay as they
/// are.
Strings copy_companions(const Catalogue& catalogue, const std::string& demo, const std::string& chain,
                        const Strings& own = {});

}  // namespace cleave
