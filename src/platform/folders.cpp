#include "platform/folders.hpp"

#include <cstdlib>

namespace cleave {

std::filesystem::path state_folder() {
    const char *state = std::getenv("XDG_STATE_HOME"), *home = std::getenv("HOME");
    if (state != nullptr && state[0] == '/') return std::filesystem::path(state) / "cleave";
    return std::filesystem::path(home != nullptr ? home : "/nonexistent") / ".local/state/cleave";
}

}  // namespace cleave
