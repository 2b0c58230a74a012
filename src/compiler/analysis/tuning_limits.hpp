#pragma once

#include <string>

#include "compiler/graph/graph.hpp"

// These functions say what tuning must not change. A tuning is checked at one picture size and then used at
// every size, so it may change only what cannot affect the result at any size.
namespace cleave {

/// Returns whether a user's pixel stage may call OpenCL's work-item functions. Their results change with the
/// cuts and the shape, which decide how work-items map to pixels.
bool asks_about_work_items(const Node& node);

/// Returns why another work-group size might change the node's result, or an empty string if it cannot.
std::string reason_to_keep_groups(const Node& node);

/// Returns `tuned`, but with the work-group sizes, the shape and the cuts of `usual` wherever the graph's
/// code may depend on them.
Variant with_safe_tuning(Variant tuned, const Variant& usual, const Graph& graph, bool is_on_cpu);

}  // namespace cleave
