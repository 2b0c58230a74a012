#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/code_cache.hpp"
#include "compiler/schedule/loops/kernel_loops.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Estimates what a launch costs, and chooses the pictures that it keeps in local memory. Its answers hold
/// for all the values that the parameters may take, so moving a slider never changes a kernel.
class CostModel {
public:
    struct Estimate {
        /// Counts arithmetic operations, for each pixel of the graph's largest picture.
        double cost = 0;
        std::set<std::size_t> local;  ///< nodes that the launch computes or loads
    };

    /// A launch that costs this much or more is made only if a variant asks for it.
    static constexpr double hopeless = 1e7;

    CostModel(const Graph& graph, const Variant& variant, const PlanOptions& options, CodeCache& code);

    /// Estimates one launch of these pixel passes.
    Estimate estimate(const NodeList& run);

private:
    struct NodeFacts {
        double operations = 0;  ///< for one pixel
        bool runs_in_lanes = false;
    };
    /// The loops of a launch, for all the values that the parameters may take, and for their defaults.
    struct Loops {
        LoopBuilder any, usual;
    };
    struct LocalLoop {
        KernelLoop any, usual;
        double overlap = 1, worst_overlap = 1;  ///< how often it computes each pixel
    };

    const NodeFacts& facts_of(std::size_t node);
    double share_of(std::size_t node) const;
    double traffic_of(std::size_t node) const;
    std::optional<Placement> asked_for(const NodeList& nodes) const;
    std::optional<LocalLoop> fitting_loop(const Loops& loops, const NodeList& nodes, bool is_computed) const;
    static void keep(Loops& loops, LocalLoop local, Estimate& estimate);
    double place_call(Loops& loops, const NodeList& call, bool is_last, Estimate& estimate);
    void place_input(Loops& loops, std::size_t input, Estimate& estimate) const;

    const Graph& graph_;
    const Variant& variant_;
    const PlanOptions& options_;
    CodeCache& code_;
    bool is_for_cpu_;
    bool wants_pixel_items_;  // each work-item is to compute one pixel
    double largest_area_ = 1;
    LoopFacts any_, usual_;
    std::map<std::size_t, NodeFacts> facts_;
};

}  // namespace cleave
