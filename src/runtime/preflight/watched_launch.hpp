#pragma once

#include "runtime/plan_runner.hpp"
#include "runtime/preflight/preflight_messages.hpp"

namespace cleave {

/// Runs one of a user's launches in the trial's child, in parts where it can, and waits only as long as the
/// order allows. The news is Passed, Slow, Hung or Lost. After the last two the queue cannot be used again.
PreflightReport watch_launch(const Executor& executor, PlanRunner& run, std::size_t index,
                             const FrameInputs& frame_inputs, const PreflightRequest& request);

/// Rewrites a user's kernel so that it can run a few small work-groups at a time.
void allow_small_parts(KernelCall& launch, const Device& device, const Catalogue& catalogue);

}  // namespace cleave
