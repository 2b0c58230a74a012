#pragma once

#include "compute/run.hpp"
#include "engine/trial_messages.hpp"

namespace cleave {

/// Runs one of a user's launches in the trial's child, in parts where it can, and waits only as long as the
/// order allows. The news is Passed, Slow, Hung or Lost. After the last two the queue cannot be used again.
TrialNews watch_launch(const Executor& executor, Run& run, std::size_t index, const Moment& moment,
                       const TrialOrder& order);

/// Rewrites a user's kernel so that it can run a few small work-groups at a time.
void allow_small_parts(Launch& launch, const Device& device, const Catalogue& catalogue);

}  // namespace cleave
