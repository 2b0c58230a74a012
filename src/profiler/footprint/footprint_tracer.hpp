#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <vector>

#include "profiler/footprint/subgraph.hpp"

namespace cleave {

/// Finds which pixels of each earlier stage contributed to a pixel of the result. Tracing stops at a
/// simulation's states. Each stage's picture is cached, so tracing further pixels is quick.
class FootprintTracer {
public:
    FootprintTracer(Engine& engine, Request request, const FrameInputs& frame_inputs);

    /// Returns a footprint for each stage that contributed, in the order that they run. The last one is the
    /// pixel itself. Throws Cancelled if `stop` is requested.
    std::vector<Footprint> trace(int x, int y, const std::stop_token& stop = {});

private:
    /// The nodes that one node reads, and the function that finds which of their pixels it reads.
    struct Dependencies {
        std::vector<std::size_t> sources;
        FindSources find;
    };

    std::shared_ptr<const Image> picture_of(std::size_t node);
    const Dependencies& dependencies_of(std::size_t node);

    Engine& engine_;
    Request request_;
    FrameInputs frame_inputs_;
    Graph graph_;
    std::map<std::size_t, std::shared_ptr<const Image>> pictures_;
    std::map<std::size_t, Dependencies> dependencies_;
};

}  // namespace cleave
