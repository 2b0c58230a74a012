#pragma once

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// Places in a picture, counted along its rows, in order.
using Pixels = std::vector<std::uint32_t>;

Rect bounds_of(const Pixels& pixels, Size picture);

/// One node of a graph, or all those of a repeated step, with the pictures that it reads as its inputs.
struct Subgraph {
    Graph graph;
    std::vector<std::size_t> sources;  ///< for each input, its place in the whole graph
    std::vector<std::shared_ptr<const Image>> pictures;
};

/// It ends at the node `last`.
Subgraph subgraph_of(const Graph& graph, std::size_t last,
                     const std::function<std::shared_ptr<const Image>(std::size_t node)>& picture_of);

/// Allocates the plan's buffers, and fills those that are the excerpt's inputs.
std::vector<DeviceImage> buffers_for(const Plan& plan, const Subgraph& subgraph, const Executor& executor);

/// What some pixels of an excerpt's result were made from, in each of its inputs.
struct SourcePixels {
    std::vector<Pixels> pixels;
    Footprint::Method method = Footprint::Method::Traced;
};
using FindSources = std::function<SourcePixels(const Pixels& wanted, const std::stop_token& stop)>;

/// For a pixel function, which is run with each of its reads marked.
FindSources by_tracing(Engine& engine, Subgraph subgraph, const FrameInputs& frame_inputs);

/// For anything else. Ever smaller parts of each input are changed, to see which of them change the result.
FindSources by_probing(Engine& engine, const Subgraph& subgraph, const FrameInputs& frame_inputs);

}  // namespace cleave
