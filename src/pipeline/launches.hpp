#pragma once

#include <map>

#include "pipeline/cuts.hpp"

namespace cleave {

/// Where one launch finds its inputs and puts its results.
struct LaunchSite {
    const Graph& graph;
    const Catalogue& catalogue;
    const PlanOptions& options;
    const std::map<std::size_t, std::size_t>& buffers;  ///< of the nodes that are stored
    std::vector<std::size_t> nodes;                     ///< to compute; none to only fill the target
    std::optional<Argument> target;                     ///< takes the graph's result, as RGBA8

    /// The node whose size the launch has.
    std::size_t last() const { return nodes.empty() ? graph.size() - 1 : nodes.back(); }
    int pitch(std::size_t node) const { return BufferLayout{graph[node].size}.pitch(); }

    /// What a kernel is given for a parameter.
    Argument value(const Node& node, std::size_t parameter) const;

    /// The macros that tell shared kernel code about the shape and the target.
    std::string switches() const;
};

/// Binds a tuned kernel's arguments by their names.
Launch tuned_launch(const TunedKernel& tuned, const LaunchSite& site);

/// Writes a kernel around pixel stages, from kernels/engine/launch.cl.mustache.
Launch generated_launch(const LaunchSite& site);

}  // namespace cleave
