#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/range_cache.hpp"
#include "runtime/probe_recorder.hpp"

namespace cleave {

/// The part of a run that reads a chain's probes.
struct PreparedProbes {
    std::shared_ptr<ProbeRecorder> recorder;  ///< null if there is no probe to read
    std::vector<Graph> graphs;                ///< each ends at a probed stage
    Diagnostics warnings;
};

/// Prepares the probes that the request asks for. Each probed stage gets a plan of its own, which reads the
/// states of `simulation`, so probes never change how the picture is computed. `whole` is the request's
/// graph, and the builder must already have the request's inputs.
PreparedProbes prepare_probes(const Request& request, const Graph& whole,
                              const std::shared_ptr<Simulation>& simulation, const Catalogue& catalogue,
                              const Executor& executor, RunBuilder& builder, RangeCache& ranges);

}  // namespace cleave
