#include "engine/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/lanes/values.hpp"
#include "core/mapped.hpp"
#include "core/rounding.hpp"
#include "engine/test_card.hpp"

namespace cleave {
namespace {

std::vector<InputShape> input_shapes(const Request& request) {
    std::vector<InputShape> shapes;
    shapes.reserve(request.inputs.size());
    for (const Input& input : request.inputs)
        shapes.push_back(shape_as(input, request.kind_of_input(shapes.size())));
    return shapes;
}

bool only_resamples_before_colour_map(const Chain& chain) {
    for (const StageUse& use : chain.stages) {
        if (!use.stage->is_built_in() || use.stage->chain) return false;
        if (std::ranges::count(use.stage->parameters, Parameter::Type::Table, &Parameter::type) > 0)
            return true;
        if (!use.stage->last().keeps_range) return false;
    }
    return false;
}

std::vector<Value> extreme_values(const Parameter& parameter) {
    if (parameter.type == Parameter::Type::Toggle || parameter.type == Parameter::Type::Choice)
        return {parameter.choices.begin(), parameter.choices.end()};
    if (!parameter.bounds || parameter.type == Parameter::Type::Weights ||
        parameter.type == Parameter::Type::List)
        return {};
    return {parameter.parse(to_text(parameter.bounds->low)),
            parameter.parse(to_text(parameter.bounds->high))};
}

/// A chain that shrinks a picture gets a larger miniature, so that its small pictures still fill lanes. The
/// miniature then has the real chain's kernels, and the driver builds no others.
Size miniature_size(const Graph& graph) {
    constexpr Size usual{64, 36};
    constexpr int largest_factor = 4, least = lanes::lane_count;
    const int widest =
        std::ranges::max(graph, {}, [](const Node& node) { return node.size.width; }).size.width;
    int factor = 1;
    for (const Node& node : graph)
        if (const int needed = ceil_div(least * widest, usual.width * node.size.width);
            node.is_computed() && !node.pass().is_plain() && node.size.width >= least &&
            needed <= largest_factor)
            factor = std::max(factor, needed);
    return {factor * usual.width, factor * usual.height};
}

Graph edited_graph(const Request& request, std::span<const InputShape> inputs, const OutputSizing& sizing,
                   const Catalogue& catalogue) {
    Graph graph =
        make_graph(request.chain, inputs, sizing, catalogue, request.chain.variant(request.variant).result);
    if (request.edit_graph) request.edit_graph(graph);
    return graph;
}

}  // namespace

bool Request::has_video() const {
    return std::ranges::any_of(inputs, [](const Input& input) { return input.frame_source != nullptr; });
}

InputKind Request::kind_of_input(std::size_t index) const {
    const Input& input = inputs.at(index);
    if (chain.has_axes() && input.is_series() && input.image->channels == 1) return InputKind::Series;
    // A one-channel grid cannot hold partial alpha. So the input stays in colour, and the colour map takes
    // the luminance itself and keeps the alpha.
    if (input.is_translucent && chain.input_kind == InputKind::Grid &&
        only_resamples_before_colour_map(chain))
        return InputKind::Any;
    return index == 0 ? chain.input_kind : InputKind::Any;
}

double Request::step_rate() const {
    return chain.step_rate.value_or(has_video() ? 0 : 60);
}

void add_samples(Request& request) {
    if (!request.chain.sample || request.inputs.size() >= request.chain.inputs_needed()) return;
    Size size = request.sizing.exact.value_or(*request.chain.sample);
    if (request.chain.input_kind == InputKind::Series) size.height = 1;
    request.inputs.resize(request.chain.inputs_needed(), test_card(size));
}

InputSamples samples_in(const ImageHandle& input) {
    return {input->is_data                      ? Precision::Full
            : input->type == SampleType::UInt8  ? Precision::Uint8
            : input->type == SampleType::UInt16 ? Precision::Uint16
                                                : Precision::Full,
            input->is_opaque ? 3 : input->channels};
}

PlanOptions plan_options(const Request& request, const Device& device, Sink sink) {
    const std::string& named = request.chain.variant(request.variant).shape;
    Shape shape = named.empty() ? device.shape() : shape_named(named);
    // A chain may have been saved on a machine with no GPU. Kernels in a CPU shape need more private memory
    // than a GPU has, so they run on a GPU only if --shape asks for it.
    if (!device.is_cpu() && shape.device_class == DeviceClass::Cpu) shape = {DeviceClass::Gpu, shape.tuned};
    const bool has_channels =
        std::ranges::any_of(request.inputs, [](const Input& input) { return input.channels() > 1; });
    return {.shape = request.shape.value_or(shape),
            .sink = sink,
            .max_group_size = device.max_group_size,
            .step_rate = request.step_rate(),
            .inputs_move = request.has_video() || has_channels,
            .local_memory = device.local_memory,
            .compute_units = static_cast<int>(device.compute_units),
            .vector_width = static_cast<int>(device.vector_width),
            .cache_bytes = device.cache,
            .inputs = mapped(request.inputs, [](const Input& input) { return samples_in(input.image); })};
}

Graph graph_of(const Request& request, const Catalogue& catalogue) {
    Graph graph = edited_graph(request, input_shapes(request), request.sizing, catalogue);
    if (!request.stage.empty()) require_name(picture_names(graph), request.stage, "stage");
    return graph;
}

bool has_users_code(const Graph& graph) {
    return std::ranges::any_of(
        graph, [](const Node& node) { return node.is_users_stage() && node.call().host.empty(); });
}

Graph miniature_of(const Request& request, const Graph& graph, const Catalogue& catalogue) {
    const Size most = miniature_size(graph);
    const auto shrunk = [&](Size size) {
        return Size{std::min(size.width, most.width), std::min(size.height, most.height)};
    };
    std::vector<InputShape> shapes = input_shapes(request);
    for (InputShape& shape : shapes) shape.size = shrunk(shape.size);
    OutputSizing sizing{request.sizing.exact, shrunk(request.sizing.bounds)};
    if (sizing.exact) sizing.exact = shrunk(*sizing.exact);

    Graph miniature = graph_up_to(edited_graph(request, shapes, sizing, catalogue), graph.back().name);
    for (Node& node : miniature)
        if (const auto real = std::ranges::find(graph, node.name, &Node::name);
            real != graph.end() && node.is_computed())
            node.call().values = real->call().values;
    return miniature;
}

std::vector<ExtremeSetting> extreme_settings_of(const Request& request) {
    std::vector<ExtremeSetting> extremes;
    for (std::size_t s = 0; s < request.chain.stages.size(); ++s) {
        const Stage& stage = *request.chain.stages[s].stage;
        for (std::size_t p = 0; p < stage.parameters.size() && !stage.is_built_in(); ++p) {
            if (is_wired(request.chain.stages[s].values[p])) continue;
            for (const Value& end : extreme_values(stage.parameters[p])) {
                extremes.push_back({request, fmt::format("{} = {}", stage.parameters[p].name, to_text(end))});
                extremes.back().request.chain.stages[s].values[p] = end;
            }
        }
    }
    return extremes;
}

Request without_lanes(Request request, const Device& device) {
    request.shape = plan_options(request, device, request.sink).shape;
    request.shape->lanes = false;
    return request;
}

}  // namespace cleave
