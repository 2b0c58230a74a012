#pragma once

#include <array>

namespace cleave {

/// The kind of command that a row of timings measures. Host functions are timed by the host's clock.
enum class CommandKind { Kernel, Transfer, Host };

inline const char* name_of(CommandKind kind) {
    return std::array{"kernel", "transfer", "host"}.at(static_cast<std::size_t>(kind));
}

}  // namespace cleave
