#pragma once

namespace cleave {

/// Returns whether the descriptor is a pipe whose other end has been closed.
bool has_no_reader(int descriptor);

/// Stops this process from writing a core dump if it crashes. Linux and macOS each have their own version.
void forbid_core_dumps();

}  // namespace cleave
