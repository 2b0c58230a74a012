#pragma once

#include "profiler/footprint/subgraph.hpp"

namespace cleave {

/// Follows pixels of one picture back through the stages that made it. A simulation's states are as far back
/// as it goes. It keeps each stage's picture, so later pixels are quick.
class FootprintTracer {
public:
    FootprintTracer(Engine& engine, Request request, const FrameInputs& frame_inputs);

    /// A footprint for each stage that had a part, in running order; the last is the pixel itself.
    /// Throws Cancelled at `stop`.
    std::vector<Footprint> trace(int x, int y, const std::stop_token& stop = {});

private:
    struct Link {
        std::vector<std::size_t> sources;
        FindSources find;
    };

    std::shared_ptr<const Image> picture_of(std::size_t node);
    const Link& link_behind(std::size_t node);

    Engine& engine_;
    Request request_;
    FrameInputs frame_inputs_;
    Graph graph_;
    std::map<std::size_t, std::shared_ptr<const Image>> pictures_;
    std::map<std::size_t, Link> links_;
};

}  // namespace cleave
