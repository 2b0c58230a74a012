#include "platform/user_folders.hpp"

#include <cstdlib>

namespace cleave {

std::filesystem::path state_folder() {
    const wchar_t* data = ::_wgetenv(L"LOCALAPPDATA");
    return (data != nullptr ? data : std::filesystem::temp_directory_path()) / "cleave";
}

std::filesystem::path cache_folder() {
    return state_folder() / "cache";
}

}  // namespace cleave
