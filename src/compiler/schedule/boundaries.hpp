#pragma once

#include <span>
#include "compiler/code_cache.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// The place between two steps that follow on.
struct StageBoundary {
    std::string before, after;
    bool is_fused = false;
    std::string obstacle;  ///< why the two cannot share a launch; empty if they can
};

/// Those of the graph, as the variant cuts it. Throws if the variant itself is impossible.
std::vector<StageBoundary> boundaries_of(const Chain& chain, const Graph& graph, const Variant& variant,
                                         const PlanOptions& options, const Catalogue& catalogue);

/// The variant, cut as the boundaries say.
Variant cut_at(std::span<const StageBoundary> boundaries, const Chain& chain, Variant variant);

/// The same, but with one boundary cut if it is fused, and fused if it is cut.
Variant flipped(std::vector<StageBoundary> boundaries, std::size_t index, const Chain& chain,
                Variant variant);

}  // namespace cleave
