#pragma once

#include "compiler/code_cache.hpp"
#include "compiler/schedule/plan_options.hpp"
#include "core/error.hpp"

namespace cleave {

/// Two stages cannot share a launch.
class FusionError : public Error {
public:
    FusionError(std::string_view before, std::string_view after, std::string_view reason)
        : Error("cannot fuse '{}' with '{}': {}", before, after, reason) {}
};

/// Nodes that share a launch.
struct FusedRun {
    std::vector<std::size_t> nodes;      ///< in running order
    const TunedKernel* tuned = nullptr;  ///< null if the engine writes the kernel
};

/// Every node but the inputs, in groups, in running order.
std::vector<FusedRun> cut(const Graph& graph, const Variant& variant, const PlanOptions& options,
                          CodeCache& code);

/// Whether a state, or a node outside the group, reads `node`, which must then be stored.
bool is_read_outside(const Graph& graph, const std::vector<std::size_t>& group, std::size_t node);

}  // namespace cleave
