#include "compiler/graph/stretch.hpp"

#include <string>

namespace cleave {

void add_stretch(Graph& graph, const Contrast& contrast, const Catalogue& catalogue) {
    const auto stage = catalogue.stage(catalogue.defaults().stretch);
    PassCall call{stage, &stage->last(), make_stage_use(stage, {}).values};
    for (std::size_t i = 0; i < call.values.size(); ++i) {
        if (!stage->parameters[i].is_limit()) continue;
        const bool is_high_end = stage->parameters[i].type == Parameter::Type::RangeMax;
        call.values[i] = is_high_end ? contrast.range.high : contrast.range.low;
        if (contrast.widening) call.widening[i] = {*contrast.widening, is_high_end ? 1.0 : 0.0, true};
    }
    const Node& result = graph.back();
    // Only passes have a slash in their names, so this name cannot clash with a stage of the chain.
    const std::string name = result.name + "/stretch";
    Node node{name,
              name,
              std::move(call),
              {result_index(graph)},
              result.size,
              pixel_format(result.format) == Format::Float ? Format::Float : result.format};
    node.outer_stage = name;
    if (result.is_alias()) graph.pop_back();
    graph.push_back(std::move(node));
}

}  // namespace cleave
