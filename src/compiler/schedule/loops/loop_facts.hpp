#pragma once

#include <map>
#include <vector>

#include "compiler/analysis/stage_analyses.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Gives what a kernel's loops depend on, for each node, and remembers it.
class LoopFacts {
public:
    /// The footprints hold for `values`. `Current` ones are used only where they lie within those for `Any`.
    LoopFacts(const Graph& graph, const PlanOptions& options, StageAnalyses& analyses,
              StageAnalyses::Values values)
        : graph_(graph), options_(options), analyses_(analyses), values_(values) {}

    const Graph& graph() const { return graph_; }

    /// Returns a footprint for each input of a pixel pass.
    const std::vector<InputFootprint>& footprints(std::size_t node);
    /// Returns the channels that local memory has to hold.
    Channels kept_channels(std::size_t node);
    /// Returns how many rows a loop computes at once, if it calls only this pixel pass.
    int rows_at_once(std::size_t node);

private:
    const Graph& graph_;
    const PlanOptions& options_;
    StageAnalyses& analyses_;
    StageAnalyses::Values values_;
    std::map<std::size_t, std::vector<InputFootprint>> footprints_;
    std::map<std::size_t, Channels> channels_;
    std::map<std::size_t, int> rows_;
};

/// Returns whether the shape has lanes, and the node's rows have a pixel for each.
bool fills_lanes(const Node& node, const PlanOptions& options);

/// Returns what is known of the samples of a node, if it is an input that is read as it was given.
std::optional<InputSamples> samples_of(const Node& node, const PlanOptions& options);

}  // namespace cleave
