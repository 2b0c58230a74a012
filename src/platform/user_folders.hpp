#pragma once

#include <filesystem>

// The folders in which cleave keeps files for this user.
namespace cleave {

/// Returns the folder for the state that cleave keeps between runs. The folder may not exist yet.
std::filesystem::path state_folder();

/// Returns the folder for files that may be deleted at any time. The folder may not exist yet.
std::filesystem::path cache_folder();

}  // namespace cleave
