#pragma once

#include "runtime/plan_runner.hpp"
#include "runtime/preflight/preflight_messages.hpp"

namespace cleave {

/// Runs one of a user's launches in the preflight's child process, in parts if possible, within the request's
/// timeout. The report is Passed, Slow, Hung or Lost. After Hung or Lost, the queue cannot be used again.
PreflightReport launch_with_timeout(const Executor& executor, PlanRunner& runner, std::size_t index,
                                    const FrameInputs& frame_inputs, const PreflightRequest& request);

/// Rewrites a user's kernel so that it can run a few small work-groups at a time.
void allow_small_parts(KernelCall& call, const Device& device, const Catalogue& catalogue);

}  // namespace cleave
