#include "platform/user_folders.hpp"

#include <cstdlib>

namespace cleave {
namespace {

std::filesystem::path xdg_folder(const char* variable, const char* under_home) {
    const char *named = std::getenv(variable), *home = std::getenv("HOME");
    if (named != nullptr && named[0] == '/') return std::filesystem::path(named) / "cleave";
    return std::filesystem::path(home != nullptr ? home : "/dev/null") / under_home / "cleave";
}

}  // namespace

std::filesystem::path state_folder() {
    return xdg_folder("XDG_STATE_HOME", ".local/state");
}

std::filesystem::path cache_folder() {
    return xdg_folder("XDG_CACHE_HOME", ".cache");
}

}  // namespace cleave
