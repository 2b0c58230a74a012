#include "compiler/codegen/interior.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/lanes/values.hpp"

namespace cleave {

InteriorFinder::InteriorFinder(const Graph& graph, StageAnalyses& analyses, bool in_lanes,
                               std::set<std::size_t> inlined, std::set<std::size_t> kept)
    : graph_(graph),
      analyses_(analyses),
      in_lanes_(in_lanes),
      inlined_(std::move(inlined)),
      kept_(std::move(kept)) {}

bool InteriorFinder::relies_on_interior(std::size_t node, std::size_t slot) const {
    const InputFootprint usual = analyses_.footprints(graph_, graph_[node], Values::Default)[slot];
    return usual.across.is_bounded() && (in_lanes_ || usual.down.is_bounded());
}

Range InteriorFinder::along(Axis axis, std::size_t index, Values values) const {
    const bool is_across = axis == &InputFootprint::across;
    if (const auto known = known_.find({is_across, index, values}); known != known_.end())
        return known->second;
    const Node& node = graph_[index];
    const std::vector<InputFootprint> footprints = analyses_.footprints(graph_, node, values);
    Range interior{-HUGE_VAL, HUGE_VAL};
    for (std::size_t slot = 0; slot < footprints.size(); ++slot) {
        const std::size_t input = node.inputs[slot];
        const Reach& reach = footprints[slot].*axis;
        const bool repeats_edge =
            node.call().edges.empty() || node.call().edges[slot].kind == EdgeRule::Kind::Repeat;
        // Local memory holds the repeated edge itself.
        if (reach.is_empty() || (kept_.contains(input) && repeats_edge) || !relies_on_interior(index, slot))
            continue;
        Range allowed{0, (is_across ? graph_[input].size.width : graph_[input].size.height) - 1.0};
        if (inlined_.contains(input)) allowed = intersection(allowed, along(axis, input, values));
        // A vector is loaded whole, even if an enlarging stage uses only its first pixels.
        const double unused = in_lanes_ && reach.scale < 1 ? (lanes::lane_count - 1) * (1 - reach.scale) : 0;
        interior =
            intersection(interior, {std::ceil((allowed.low - reach.offsets.low) / reach.scale),
                                    std::floor((allowed.high - reach.offsets.high - unused) / reach.scale)});
    }
    return known_[{is_across, index, values}] = interior;
}

}  // namespace cleave
