#pragma once

#include <map>
#include <set>
#include <tuple>

#include "compiler/analysis/stage_analyses.hpp"

namespace cleave {

/// Finds the *interior* of a kernel's loops: the pixels for which no read passes an edge, so none needs a
/// check. A kernel's text must not change with a value. So the default values decide which inputs rely on the
/// interior, and the current values decide how large it is.
class InteriorFinder {
public:
    using Values = StageAnalyses::Values;
    using Axis = Reach InputFootprint::*;

    /// Code in lanes checks only columns, and loads whole vectors.
    InteriorFinder(const Graph& graph, StageAnalyses& analyses, bool in_lanes, std::set<std::size_t> inlined,
                   std::set<std::size_t> kept);

    bool relies_on_interior(std::size_t node, std::size_t slot) const;

    /// Returns the first and the last place of the node's interior along one axis. It may be empty, or go
    /// beyond the picture.
    Range along(Axis axis, std::size_t node, Values values) const;

private:
    const Graph& graph_;
    StageAnalyses& analyses_;
    bool in_lanes_;
    std::set<std::size_t> inlined_, kept_;
    mutable std::map<std::tuple<bool, std::size_t, Values>, Range> known_;
};

}  // namespace cleave
