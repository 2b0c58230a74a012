#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace sharing_layer {

/// Ends the process, because an error code could be swallowed by the application's fallbacks.
template <typename... Args>
[[noreturn]] void violation(fmt::format_string<Args...> what, Args&&... args) {
    constexpr int exit_status = 70;
    fmt::print(stderr, "sharing layer: VIOLATION: {}\n", fmt::format(what, std::forward<Args>(args)...));
    std::fflush(stdout);
    std::_Exit(exit_status);
}

}  // namespace sharing_layer
