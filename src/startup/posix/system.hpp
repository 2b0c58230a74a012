#pragma once

namespace cleave {

/// Returns whether the descriptor is a pipe whose other end has been closed.
bool has_no_reader(int descriptor);

/// Linux and macOS each do this in their own way.
void forbid_core_dumps();

}  // namespace cleave
