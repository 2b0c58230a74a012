// Declares how the layer reports a misuse of OpenCL or OpenGL.

#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace sharing_layer {

/// Reports a misuse and ends the process. An error code would not do, because the application's fallbacks
/// could hide it.
template <typename... Args>
[[noreturn]] void violation(fmt::format_string<Args...> what, Args&&... args) {
    constexpr int exit_status = 70;
    fmt::print(stderr, "sharing layer: VIOLATION: {}\n", fmt::format(what, std::forward<Args>(args)...));
    std::fflush(stdout);
    std::_Exit(exit_status);
}

}  // namespace sharing_layer
