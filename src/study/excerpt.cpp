#include "study/excerpt.hpp"

#include <algorithm>

namespace cleave {

Rect bounds_of(const Pixels& pixels, Size picture) {
    const auto column = [&](std::uint32_t pixel) { return static_cast<int>(pixel) % picture.width; };
    const auto [leftmost, rightmost] = std::ranges::minmax(pixels, {}, column);
    const int top = static_cast<int>(pixels.front()) / picture.width,
              bottom = static_cast<int>(pixels.back()) / picture.width;
    return {column(leftmost), top, {column(rightmost) - column(leftmost) + 1, bottom - top + 1}};
}

// Pictures come from the host as floats, so nothing in an excerpt is held in bytes.
Excerpt excerpt_of(const Graph& graph, std::size_t last,
                   const std::function<std::shared_ptr<const Image>(std::size_t)>& picture_of) {
    std::size_t first = last;
    while (graph[last].repeats && graph[first - 1].step == graph[last].step) --first;
    const auto nodes = std::span(graph).subspan(first, last + 1 - first);
    Excerpt excerpt;
    for (const Node& node : nodes) {
        for (const std::size_t source : node.inputs) {
            if (source >= first || std::ranges::count(excerpt.sources, source) > 0) continue;
            const Image& picture = *excerpt.pictures.emplace_back(picture_of(source));
            excerpt.graph.push_back({.name = graph[source].name,
                                     .input = excerpt.sources.size(),
                                     .size = picture.size,
                                     .format = picture.channels == 1 ? Format::Float : Format::Float4});
            excerpt.sources.push_back(source);
        }
    }
    for (Node node : nodes) {
        for (std::size_t& input : node.inputs)
            input = input >= first ? excerpt.sources.size() + input - first
                                   : std::ranges::find(excerpt.sources, input) - excerpt.sources.begin();
        if (node.format == Format::Rgba8) node.format = Format::Float4;
        excerpt.graph.push_back(std::move(node));
    }
    return excerpt;
}

std::vector<DeviceImage> buffers_for(const Plan& plan, const Excerpt& excerpt, const Executor& executor) {
    std::vector<DeviceImage> buffers;
    for (const PlannedBuffer& planned : plan.buffers) {
        buffers.push_back(executor.allocate(planned.layout));
        if (planned.input) executor.upload(*excerpt.pictures[*planned.input], buffers.back());
    }
    return buffers;
}

}  // namespace cleave
