#pragma once

#include <vector>

#include "compiler/codegen/launches.hpp"

namespace cleave {

/// Returns the kernel arguments that make up a node's `Axes` parameter, in the order of that struct's
/// members.
std::vector<LaunchContext::Part> axes_arguments(const LaunchContext& context, const Node& node,
                                                bool is_labelled);

/// Does the same for a `Figure` parameter.
std::vector<LaunchContext::Part> figure_arguments(const LaunchContext& context, const Node& node,
                                                  bool wants_bar);

}  // namespace cleave
