#pragma once

#include "compiler/codegen/launches.hpp"

namespace cleave {

/// The members of the `Axes` that one of the site's nodes takes, in their order.
std::vector<LaunchContext::Part> axes_arguments(const LaunchContext& site, const Node& node,
                                                bool is_labelled);

}  // namespace cleave
