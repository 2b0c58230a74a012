#pragma once

#include "compiler/codegen/launches.hpp"

// These launches end each turn of a loop that may stop early.

namespace cleave {

/// Returns a launch that counts the turn as unfinished if any pixel of `test` is 0.
Launch stop_test_launch(const LaunchContext& context, const BufferSlot& test, const Loop& loop);

/// Returns a launch that copies a picture in the turn that ends the loop, and does nothing in any other.
Launch keeping_launch(const LaunchContext& context, const BufferSlot& from, const BufferSlot& to,
                      const Loop& loop);

}  // namespace cleave
