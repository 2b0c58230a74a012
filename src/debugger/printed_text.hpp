#pragma once

#include <cstdint>
#include <span>

#include "core/strings.hpp"

namespace cleave {

/// Formats the calls of `printf` that kernels/engine/debugger/print.h has logged, and returns the first lines
/// of their text. `is_complete` says that the log had room for all the calls.
Strings printed_lines(std::span<const std::uint32_t> words, bool is_complete);

}  // namespace cleave
