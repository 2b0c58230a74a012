#pragma once

#include <filesystem>

// The folders in which cleave keeps files for this user.
namespace cleave {

/// Where the program keeps what it remembers for this user. It may not exist yet.
std::filesystem::path state_folder();

/// The same for what may be deleted at any time. Not on Windows.
std::filesystem::path cache_folder();

}  // namespace cleave
