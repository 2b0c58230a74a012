#pragma once

#include <utility>
#include <vector>

#include "engine/request.hpp"

// These functions compare a request with the checkpoint that it resumes. They need no device.
namespace cleave {

/// Returns how the request sets up its simulation.
SimulationSetup setup_of(const Request& request);

/// Gives the request the size that its checkpoint was made at, unless it has an exact size. If its states
/// then have other sizes than the checkpoint's, the parameters that set sizes get the checkpoint's values.
/// Returns the parameters that it changed.
std::vector<ParameterAddress> adopt_checkpoint_sizes(Request& request, const Catalogue& catalogue);

/// Throws a CheckpointMismatch unless the graph's states have the names and sizes of the checkpoint's.
void require_checkpoint_fits(const Request& request, const Graph& graph);

/// Returns the state with that name, or null if the checkpoint has none.
const CheckpointBuffer* find_state(const Checkpoint& checkpoint, const std::string& name);

/// Returns whether the state takes its first value, and not the checkpoint's.
bool is_reset(const Resumption& resumption, const std::string& state);

/// Returns a warning if the run is set up differently from the checkpoint's, and so will go another way.
Diagnostics differences_from(const Checkpoint& checkpoint, const SimulationSetup& setup);

}  // namespace cleave
