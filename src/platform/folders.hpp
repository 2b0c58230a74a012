#pragma once

#include <filesystem>

namespace cleave {

/// Where the program keeps what it remembers for this user. It may not exist yet.
std::filesystem::path state_folder();

}  // namespace cleave
