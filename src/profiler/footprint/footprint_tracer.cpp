#include "profiler/footprint/footprint_tracer.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>

#include "core/image/image_view.hpp"

namespace cleave {
namespace {

constexpr int margin = 2, widest_window = 41;

/// Returns the area to show. It surrounds `bounds` if they are small enough, and otherwise it is centred on
/// the middle one of the pixels.
Rect window_for(const Pixels& pixels, Rect bounds, Size picture) {
    const auto span = [](int first, int length, int middle, int whole) {
        const int side = std::min({length + 2 * margin, widest_window, whole});
        return std::pair{
            std::clamp(length > side ? middle - side / 2 : first - (side - length) / 2, 0, whole - side),
            side};
    };
    const auto middle = static_cast<int>(pixels[pixels.size() / 2]);
    const auto [x, width] = span(bounds.x, bounds.size.width, middle % picture.width, picture.width);
    const auto [y, height] = span(bounds.y, bounds.size.height, middle / picture.width, picture.height);
    return {x, y, {width, height}};
}

/// Returns the image in colour. Plain numbers are stretched, so that neighbouring values can be told apart.
Image colours_of(Image part) {
    if (part.channels != 1 && !part.is_data) return part;
    const Range range = finite_range(part.values);
    for (float& value : part.values)
        value = static_cast<float>(
            range.low < range.high ? 0.25 + 0.7 * (value - range.low) / (range.high - range.low) : 0.6);
    if (!part.is_data) return in_colour(part);
    Image colours{part.size, 4};
    for (std::size_t first = 0; first < part.values.size(); first += part.channels)
        colours.values.insert(colours.values.end(), {part.values[first], part.values[first + 1],
                                                     part.channels > 2 ? part.values[first + 2] : 0.5f, 1});
    return colours;
}

Footprint footprint_of(const std::string& stage, const Image& picture, const Pixels& pixels,
                       Footprint::Method method) {
    Footprint footprint{stage, picture.size, bounds_of(pixels, picture.size), pixels.size(), method};
    const Rect window = footprint.window = window_for(pixels, footprint.bounds, picture.size);
    footprint.colours = colours_of(cropped(picture, window));
    for (int y = window.y; y < window.y + window.size.height; ++y)
        for (int x = window.x; x < window.x + window.size.width; ++x)
            footprint.used.push_back(
                std::ranges::binary_search(pixels, static_cast<std::uint32_t>(y * picture.size.width + x)));
    return footprint;
}

}  // namespace

FootprintTracer::FootprintTracer(Engine& engine, Request request, const FrameInputs& frame_inputs)
    : engine_(engine), request_(std::move(request)), frame_inputs_(frame_inputs) {
    request_.sink = Sink::Native;
    graph_ = engine.prepare(request_)->graph;
}

std::vector<Footprint> FootprintTracer::trace(int x, int y, const std::stop_token& stop) {
    struct Reached {
        Pixels pixels;
        Footprint::Method method = Footprint::Method::Traced;
    };
    request_.stop = stop;
    const Node& last = graph_.back();
    if (x < 0 || y < 0 || x >= last.size.width || y >= last.size.height) return {};
    std::vector<Reached> reached(graph_.size());
    reached[result_index(graph_)].pixels = {static_cast<std::uint32_t>(y * last.size.width + x)};

    std::vector<Footprint> footprints;
    for (std::size_t i = graph_.size(); i-- > 0;) {
        const auto& [pixels, method] = reached[i];
        if (pixels.empty()) continue;
        footprints.insert(footprints.begin(), footprint_of(graph_[i].name, *picture_of(i), pixels, method));
        if (graph_[i].inputs.empty() || graph_[i].next() || !graph_[i].is_computed()) continue;
        const Dependencies& dependencies = dependencies_of(i);
        const SourcePixels found = dependencies.find(pixels, stop);
        for (std::size_t k = 0; k < dependencies.sources.size(); ++k) {
            Reached& source = reached[dependencies.sources[k]];
            Pixels both;
            std::ranges::set_union(source.pixels, found.pixels[k], std::back_inserter(both));
            source = {std::move(both), std::max({source.method, method, found.method})};
        }
    }
    return footprints;
}

std::shared_ptr<const Image> FootprintTracer::picture_of(std::size_t node) {
    auto& picture = pictures_[node];
    request_.stage = graph_[node].name;
    if (!picture)
        picture =
            std::make_shared<Image>(engine_.prepare(request_)->run.render(frame_inputs_, request_.stop));
    return picture;
}

const FootprintTracer::Dependencies& FootprintTracer::dependencies_of(std::size_t index) {
    if (const auto known = dependencies_.find(index); known != dependencies_.end()) return known->second;
    const Node& node = graph_[index];
    const Subgraph subgraph =
        subgraph_of(graph_, index, [&](std::size_t source) { return picture_of(source); });
    const bool is_opaque = node.pass().is_plain() || node.loop() != nullptr;
    return dependencies_[index] = {subgraph.sources, is_opaque
                                                         ? probing_finder(engine_, subgraph, frame_inputs_)
                                                         : tracing_finder(engine_, subgraph, frame_inputs_)};
}

}  // namespace cleave
