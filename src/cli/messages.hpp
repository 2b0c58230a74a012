#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string_view>
#include <utility>

namespace cleave {

/// Writes to standard error. A message that cannot be written is dropped, so that the work goes on.
template <typename... Arguments>
void print_message(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    std::fputs(fmt::format(format, std::forward<Arguments>(arguments)...).c_str(), stderr);
}

inline void print_tiling_note(std::string_view device) {
    print_message("{} cannot hold these pictures whole, so it works in tiles.\n", device);
}

}  // namespace cleave
