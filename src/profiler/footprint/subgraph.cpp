#include "profiler/footprint/subgraph.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace cleave {

Rect bounds_of(const Pixels& pixels, Size picture) {
    const auto column = [&](std::uint32_t pixel) { return static_cast<int>(pixel) % picture.width; };
    const auto [leftmost, rightmost] = std::ranges::minmax(pixels, {}, column);
    const int top = static_cast<int>(pixels.front()) / picture.width,
              bottom = static_cast<int>(pixels.back()) / picture.width;
    return {column(leftmost), top, {column(rightmost) - column(leftmost) + 1, bottom - top + 1}};
}

// Pictures are uploaded from the host as floats, so no node of a subgraph is stored as RGBA8.
Subgraph subgraph_of(const Graph& graph, std::size_t last,
                     const std::function<std::shared_ptr<const Image>(std::size_t)>& picture_of) {
    const LoopStart* loop = graph[last].loop();
    const std::size_t first = loop != nullptr ? loop_start_of(graph, last) : last, wanted = last;
    if (loop != nullptr) last = node_named(graph, loop->result);
    const auto nodes = std::span(graph).subspan(first, last + 1 - first);
    Subgraph subgraph;
    for (const Node& node : nodes) {
        for (const std::size_t source : node.inputs) {
            if (source >= first || std::ranges::count(subgraph.sources, source) > 0) continue;
            const Image& picture = *subgraph.pictures.emplace_back(picture_of(source));
            subgraph.graph.push_back({.name = graph[source].name,
                                      .source = InputRead{subgraph.sources.size()},
                                      .size = picture.size,
                                      .format = picture.integers
                                                    ? graph[source].format
                                                    : float_format(picture.channels, picture.is_data)});
            subgraph.sources.push_back(source);
        }
    }
    for (Node node : nodes) {
        for (std::size_t& input : node.inputs)
            input = input >= first ? subgraph.sources.size() + input - first
                                   : std::ranges::find(subgraph.sources, input) - subgraph.sources.begin();
        if (node.format == Format::Rgba8) node.format = Format::Float4;
        subgraph.graph.push_back(std::move(node));
    }
    end_with(subgraph.graph, subgraph.sources.size() + wanted - first);
    return subgraph;
}

std::vector<DeviceImage> buffers_for(const Plan& plan, const Subgraph& subgraph, const Executor& executor) {
    std::vector<DeviceImage> buffers;
    for (const PlannedBuffer& planned : plan.buffers) {
        buffers.push_back(executor.allocate(planned.layout));
        if (planned.input) executor.upload(*subgraph.pictures[*planned.input], buffers.back());
    }
    return buffers;
}

}  // namespace cleave
