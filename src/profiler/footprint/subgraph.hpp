#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// Indices of pixels in row-major order, sorted.
using Pixels = std::vector<std::uint32_t>;

Rect bounds_of(const Pixels& pixels, Size picture);

/// One node of a graph, or all the nodes of a repeated stage, together with the pictures that they read.
struct Subgraph {
    Graph graph;
    std::vector<std::size_t> sources;  ///< for each input, its node's index in the whole graph
    std::vector<std::shared_ptr<const Image>> pictures;
};

/// Returns the subgraph that ends at the node `last`.
Subgraph subgraph_of(const Graph& graph, std::size_t last,
                     const std::function<std::shared_ptr<const Image>(std::size_t node)>& picture_of);

/// Allocates the plan's buffers, and uploads the subgraph's input pictures to them.
std::vector<DeviceImage> buffers_for(const Plan& plan, const Subgraph& subgraph, const Executor& executor);

/// For each input of a subgraph, the pixels that contributed to some pixels of its result.
struct SourcePixels {
    std::vector<Pixels> pixels;
    Footprint::Method method = Footprint::Method::Traced;
};
using FindSources = std::function<SourcePixels(const Pixels& wanted, const std::stop_token& stop)>;

/// Returns a finder for a pixel stage. It runs the stage with code that marks each pixel that is read.
FindSources tracing_finder(Engine& engine, Subgraph subgraph, const FrameInputs& frame_inputs);

/// Returns a finder for any other stage. It changes ever smaller parts of each input, to see which of them
/// change the result.
FindSources probing_finder(Engine& engine, const Subgraph& subgraph, const FrameInputs& frame_inputs);

}  // namespace cleave
