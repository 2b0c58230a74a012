#pragma once

#include "compiler/codegen/launches.hpp"

namespace cleave {

/// What the step's first input is, as far back as the graph can tell. `picture` is the step's size.
PlotData plot_data_from(const Graph& graph, std::size_t values, std::span<const InputShape> inputs,
                        Size picture);

/// The members of the `Axes` that one of the site's nodes takes, in their order.
std::vector<LaunchContext::Part> axes_arguments(const LaunchContext& site, const Node& node,
                                                bool is_labelled);

}  // namespace cleave
