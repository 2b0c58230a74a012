#pragma once

#include <utility>

#include "engine/engine.hpp"
#include "model/limits.hpp"
#include "model/report.hpp"
#include "model/warp_trace.hpp"

// The modelled GPU interprets the kernels that a GPU would get for a request, in warps of 32. Its limits
// count operations and not time, so a request gives the same result on every machine.
//
// These functions take up to a few seconds, and throw Cancelled if the request's `stop` asks for that. They
// use the engine to plan, and its device only for an automatic range, or for the rest of a sampled launch on
// whose result a later branch or address depends.
namespace cleave::model {

/// Runs one frame, with work-groups that are spread evenly over any launch that is too long to run whole.
Report explain(Engine& engine, const Request& request);

/// Runs one frame, and starts each launch with the groups at its corners and their neighbours. That finds
/// more faults than `explain` does, but the counts of a sampled launch are not typical of it.
Report find_faults(Engine& engine, const Request& request);

/// Records the steps of one warp. Throws if the request has no such launch.
WarpTrace watch_warp(Engine& engine, const Request& request, const WarpChoice& choice);

/// Runs every work-group, within that much work, and returns the model's picture too. Throws if it cannot.
std::pair<Report, Image> compute_picture(Engine& engine, const Request& request, const FrameInputs& frame,
                                         std::uint64_t work = work_for_whole_frame);

}  // namespace cleave::model
