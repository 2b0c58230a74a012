#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "compiler/code_cache.hpp"
#include "compiler/schedule/plan_options.hpp"
#include "core/error.hpp"

namespace cleave {

/// Automatic fusion joins at most this many passes, which bounds the time to build a kernel.
inline constexpr std::size_t max_automatic_run = 12;

/// This error says that two stages cannot share a launch.
class FusionError : public Error {
public:
    FusionError(std::string_view before, std::string_view after, std::string_view reason)
        : Error("cannot fuse '{}' with '{}': {}", before, after, reason) {}
};

/// A run of nodes that share one launch.
struct FusedRun {
    std::vector<std::size_t> nodes;      ///< in running order
    const TunedKernel* tuned = nullptr;  ///< null unless a hand-tuned kernel replaces the nodes
    /// The nodes and the inputs that the launch keeps in local memory. Its other nodes are inlined.
    std::set<std::size_t> local;
    double cost = 0;  ///< as the CostModel estimates it; 0 for a hand-tuned or a plain kernel
};

/// Divides the graph's computed nodes into launches, and returns them in running order.
std::vector<FusedRun> plan_fusion(const Graph& graph, const Variant& variant, const PlanOptions& options,
                                  CodeCache& code);

/// Returns whether a state, a loop, or a node outside `run`, reads `node`. Such a node must be stored in a
/// buffer.
bool is_read_outside(const Graph& graph, const std::vector<std::size_t>& run, std::size_t node);

}  // namespace cleave
