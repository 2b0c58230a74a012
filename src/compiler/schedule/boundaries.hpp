#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/code_cache.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// The boundary between two consecutive stages, which is either fused or cut.
struct StageBoundary {
    std::string before, after;
    bool is_fused = false;
    std::string obstacle;  ///< why the two cannot share a launch; empty if they can
};

/// Returns the graph's boundaries as the variant cuts them. Throws if the variant itself is impossible.
std::vector<StageBoundary> boundaries_of(const Chain& chain, const Graph& graph, const Variant& variant,
                                         const PlanOptions& options, const Catalogue& catalogue);

/// Returns the variant with its cuts replaced by those in `boundaries`.
Variant with_cuts(std::span<const StageBoundary> boundaries, const Chain& chain, Variant variant);

/// Returns the variant that `with_cuts` gives after the boundary at `index` is toggled between fused and cut.
Variant with_boundary_toggled(std::vector<StageBoundary> boundaries, std::size_t index, const Chain& chain,
                              Variant variant);

/// Returns the variant with the cuts in `boundaries`, and with one picture placed otherwise.
Variant with_placement(const std::vector<StageBoundary>& boundaries, const Chain& chain, Variant variant,
                       const std::string& picture, Placement placement);

/// Returns whether the cost model expects one of the variant's launches to be far slower than it need be, or
/// to take very long to build.
bool is_hopeless(const Graph& graph, const Variant& variant, const PlanOptions& options, CodeCache& code);

}  // namespace cleave
