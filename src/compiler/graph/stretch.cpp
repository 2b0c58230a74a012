#include "compiler/graph/stretch.hpp"

#include <string>

#include "compiler/graph/chain_expansion.hpp"

namespace cleave {
namespace {

/// Appends a stage that reads the graph's result, and whose limits are the ends of the contrast's range.
void append(Graph& graph, const StageUse& use, Format format, const Contrast& contrast) {
    const auto& stage = use.stage;
    PassCall call{stage, &stage->last(), use.values};
    for (std::size_t i = 0; i < call.values.size(); ++i) {
        if (!stage->parameters[i].is_limit()) continue;
        const bool is_high_end = stage->parameters[i].type == Parameter::Type::RangeMax;
        call.values[i] = is_high_end ? contrast.range.high : contrast.range.low;
        if (contrast.widening) call.widening[i] = {*contrast.widening, is_high_end ? 1.0 : 0.0, true};
    }
    const Node& result = graph.back();
    // Only passes have a slash in their names, so this name cannot clash with a stage of the chain.
    const std::string name = result.name + "/stretch";
    Node node{name, name, std::move(call), {result_index(graph)}, result.size, format};
    node.outer_stage = name;
    if (result.is_alias()) graph.pop_back();
    graph.push_back(std::move(node));
}

}  // namespace

void add_stretch(Graph& graph, const Contrast& contrast, const Catalogue& catalogue) {
    const auto stage = [&](const std::string& name) { return make_stage_use(catalogue.stage(name), {}); };
    const Format format = graph.back().format;
    if (format == Format::Float2)
        append(graph, stage(catalogue.defaults().vectors), Format::Float4, contrast);
    else if (is_data(format))
        append(graph, engine_stage("as_colour", catalogue), Format::Float4, contrast);
    else
        append(graph, stage(catalogue.defaults().stretch), is_colour(format) ? format : Format::Float,
               contrast);
}

Graph with_channel_picked(Graph graph, int channel, const Catalogue& catalogue) {
    StageUse pick = engine_stage("pick", catalogue);
    pick.values = {static_cast<double>(channel)};
    append(graph, pick, Format::Float, {});
    return graph;
}

}  // namespace cleave
