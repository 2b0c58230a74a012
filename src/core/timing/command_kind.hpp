#pragma once

#include <array>

namespace cleave {

/// What a row of a frame's times is about. C++ on the host is timed by the host's clock.
enum class CommandKind { Kernel, Transfer, Host };

inline const char* name_of(CommandKind kind) {
    return std::array{"kernel", "transfer", "host"}.at(static_cast<std::size_t>(kind));
}

}  // namespace cleave
