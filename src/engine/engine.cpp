#include "engine/engine.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compute/range.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_remembered_ranges = 256;

InputKind kind_of_input(const Request& request, std::size_t index) {
    return index == 0 ? request.chain.input_kind : InputKind::Any;
}

/// Equal for graphs that compute the same values from the same inputs.
std::string fingerprint(const Graph& graph) {
    std::string text;
    for (const Node& node : graph)
        text += fmt::format("{} {} {} {} {}x{} {};", node.stage ? node.stage->name : "",
                            node.stage ? std::hash<std::string>{}(node.stage->source) : node.input,
                            node.inputs, names_of(node.values, to_text), node.size.width, node.size.height,
                            type_name(node.format));
    return text;
}

}  // namespace

Graph graph_of(const Request& request, const Catalogue& catalogue) {
    std::vector<InputShape> shapes;
    for (const Input& input : request.inputs)
        shapes.push_back(shape_as(input, kind_of_input(request, shapes.size())));
    Graph graph = make_graph(request.chain, shapes, request.sizing, catalogue);
    request.chain.variant(request.variant);
    if (!request.stage.empty()) require_name(names_of(graph, &Node::name), request.stage, "stage");
    return graph;
}

std::shared_ptr<Prepared> Engine::prepare(const Request& request, const Prepared* previous) {
    Graph graph = up_to(graph_of(request, catalogue_), request.stage);
    const std::vector<DeviceImage> inputs = upload_inputs(request);
    const Device& device = executor_.device();
    PlanOptions options{request.shape.value_or(device.shape()), request.sink, device.max_group_size};

    for (Node& node : graph) {
        for (std::size_t i = 0; i < node.values.size(); ++i) {
            if (!std::holds_alternative<Automatic>(node.values[i])) continue;
            const Range range = range_of(graph, graph[node.inputs[0]], inputs, options);
            node.values[i] =
                node.stage->parameters[i].type == Parameter::Type::RangeMin ? range.low : range.high;
        }
    }
    if (request.stretch_view && graph.back().format == Format::Float) {
        const Range range = range_of(graph, graph.back(), inputs, options);
        if (range.low < 0 || range.high > 1) options.view = range;
    }

    const Variant& variant = request.chain.variant(request.variant);
    Run run(executor_, make_plan(graph, variant, options, catalogue_), inputs,
            previous != nullptr ? &previous->run : nullptr);
    return std::make_shared<Prepared>(Prepared{std::move(run), std::move(graph), variant.name, options.view});
}

std::vector<DeviceImage> Engine::upload_inputs(const Request& request) {
    std::vector<Upload> uploads;
    std::vector<DeviceImage> images;
    for (const Input& input : request.inputs) {
        const std::size_t index = uploads.size();
        const InputKind kind = kind_of_input(request, index);
        if (index < uploads_.size() && uploads_[index].source == input.image &&
            uploads_[index].kind == kind) {
            uploads.push_back(uploads_[index]);
        } else if (ranges_.clear(); kind == InputKind::Any) {
            uploads.push_back({input.image, kind, executor_.upload(*input.image)});
        } else {
            Image values = luminance(*input.image);
            values.size = shape_as(input, kind).size;
            uploads.push_back({input.image, kind, executor_.upload(values)});
        }
        images.push_back(uploads.back().image);
    }
    uploads_ = std::move(uploads);
    return images;
}

Range Engine::range_of(const Graph& graph, const Node& node, std::span<const DeviceImage> inputs,
                       PlanOptions options) {
    const Node& origin = range_origin(graph, node);
    if (origin.stage && origin.stage->range) return *origin.stage->range;

    const Graph part = up_to(graph, origin.name);
    const std::string key = fingerprint(part);
    if (const auto known = ranges_.find(key); known != ranges_.end()) return known->second;
    if (ranges_.size() == max_remembered_ranges) ranges_.clear();

    // An animation is measured at its start, so that every frame holds the same range.
    options.sink = Sink::Native;
    Run run(executor_, make_plan(part, automatic_variant(), options, catalogue_), inputs);
    run.enqueue({});
    const Range range = measure_range(executor_, catalogue_, run.result());
    return ranges_[key] = range;
}

}  // namespace cleave
