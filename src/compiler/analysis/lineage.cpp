#include "compiler/analysis/lineage.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace cleave {

bool has_unit_range(const Node& node) {
    if (node.format == Format::Rgba8) return true;
    const auto range = node.is_computed() ? node.pass().range : std::nullopt;
    return range && range->low >= 0 && range->high <= 1;
}

bool comes_from_data(const Graph& graph, const Node& node) {
    if (channels_of(node.format) != 1 || has_unit_range(node) || node.stage_name.empty()) return false;
    // What a stage does within itself does not count, so this follows the first input out of the stage.
    const Node* source = &node;
    while (!source->inputs.empty() && source->outer_stage == node.outer_stage)
        source = &graph[source->inputs[0]];
    if (source->outer_stage == node.outer_stage) return false;
    return is_data(source->format) || is_integer_format(source->format) || comes_from_data(graph, *source);
}

bool maps_colours(const Node& node) {
    return node.is_computed() &&
           std::ranges::count(node.pass().parameters, Parameter::Type::Table, &Parameter::type) > 0;
}

std::vector<const Node*> upstream_inputs(const Graph& graph, const Node& node, bool (*stops)(const Node&)) {
    std::vector<const Node*> inputs;
    std::set<const Node*> seen;
    for (std::vector<const Node*> pending{&node}; !pending.empty();) {
        const Node* next = pending.back();
        pending.pop_back();
        if (!seen.insert(next).second || stops(*next)) continue;
        if (next->is_input()) inputs.push_back(next);
        for (const std::size_t input : next->inputs) pending.push_back(&graph[input]);
        if (const auto later = next->next()) pending.push_back(&graph[*later]);
    }
    std::ranges::sort(inputs, {}, &Node::input_index);
    return inputs;
}

ResultKey result_key(const Graph& graph) {
    Hasher hasher;
    for (const Node& node : graph) {
        hasher.add(node.source.index(), node.inputs, node.size, node.format, node.precision);
        if (const auto* earlier = std::get_if<EarlierFrame>(&node.source)) hasher.add(earlier->frames_back);
        if (const auto* loop = std::get_if<LoopStart>(&node.source)) hasher.add(loop->turns, loop->until);
        if (node.is_input()) hasher.add(node.input_index());
        if (node.is_computed())
            hasher.add(node.pass(), node.call().host, node.call().values, node.next(), node.call().edges);
    }
    return hasher.finish<ResultKey>();
}

}  // namespace cleave
