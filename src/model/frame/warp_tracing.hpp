#pragma once

#include "model/frame/loaded_kernel.hpp"
#include "model/warp_trace.hpp"

namespace cleave::model {

/// Runs the chosen group of a command, and records the chosen warp's steps. The buffers must hold what they
/// do just before the command.
WarpTrace trace_warp(const ModelKernel& kernel, const Command& command, std::span<FrameBuffer> buffers,
                     const WarpChoice& choice, const std::stop_token& stop);

}  // namespace cleave::model
