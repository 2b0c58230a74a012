#pragma once

#include "engine/prepared_run.hpp"
#include "engine/request.hpp"

// These functions move a simulation between a run on the device and a checkpoint. They wait for the device.
namespace cleave {

/// Throws if the run is not a simulation, or is too large for a checkpoint.
void require_checkpoint_possible(const PreparedRun& prepared);

/// Returns the run's simulation as it is now. `seconds` is the time of the frame that shows it, and is by
/// default the time of its last step.
Checkpoint checkpoint_of(const Executor& executor, const PreparedRun& prepared,
                         std::optional<double> seconds = std::nullopt);

/// Loads the checkpoint into the run's simulation, which must not have started, and adds to the run's
/// warnings. The states' names and sizes must fit. Throws a CheckpointMismatch if their pixels do not.
void load_checkpoint(const Executor& executor, const Resumption& resumption, PreparedRun& prepared);

}  // namespace cleave
