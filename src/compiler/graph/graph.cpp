#include "compiler/graph/graph.hpp"

#include "chain/values.hpp"

namespace cleave {

Variables PassCall::variables(bool use_minimums) const {
    return variables_of(pass->parameters, values, use_minimums);
}

Graph graph_up_to(const Graph& graph, std::string_view name, bool keeps_state) {
    const std::size_t wanted =
        name.empty() ? graph.size() - 1 : require_name(strings_of(graph, &Node::name), name, "stage");
    std::vector<bool> needed(graph.size());
    std::vector<std::size_t> pending = keeps_state ? states_of(graph) : std::vector<std::size_t>{};
    for (pending.push_back(wanted); !pending.empty();) {
        const std::size_t i = pending.back();
        pending.pop_back();
        if (needed[i]) continue;
        needed[i] = true;
        pending.insert(pending.end(), graph[i].inputs.begin(), graph[i].inputs.end());
        if (graph[i].next()) pending.push_back(*graph[i].next());
    }

    Graph kept;
    std::vector<std::size_t> new_index(graph.size());
    for (std::size_t i = 0; i < graph.size(); ++i) {
        new_index[i] = kept.size();
        if (needed[i]) kept.push_back(graph[i]);
    }
    for (Node& node : kept) {
        for (std::size_t& input : node.inputs) input = new_index[input];
        if (const auto next = node.next()) node.call().next = new_index[*next];
    }
    // Nodes of the simulation may follow the result, but the result must be last, so an alias is appended.
    if (const Node& result = graph[wanted]; new_index[wanted] + 1 != kept.size())
        kept.push_back({.name = result.name,
                        .source = Alias{},
                        .inputs = {new_index[wanted]},
                        .size = result.size,
                        .format = result.format,
                        .units = result.units});
    return kept;
}

std::vector<std::size_t> states_of(const Graph& graph) {
    std::vector<std::size_t> states;
    for (std::size_t i = 0; i < graph.size(); ++i)
        if (graph[i].next()) states.push_back(i);
    return states;
}

const Value* find_value(const Graph& graph, std::string_view stage_name, std::string_view parameter) {
    for (const Node& node : graph)
        for (std::size_t i = 0; i < node.values().size(); ++i)
            if (node.stage_name == stage_name && node.pass().parameters[i].name == parameter)
                return &node.values()[i];
    return nullptr;
}

const Node& range_origin(const Graph& graph, const Node& node) {
    const bool passes_on =
        node.is_computed() ? node.pass().keeps_range && !node.next() : !node.inputs.empty();
    return passes_on ? range_origin(graph, graph[node.inputs[0]]) : node;
}

std::size_t result_index(const Graph& graph) {
    return graph.back().is_alias() ? graph.back().inputs[0] : graph.size() - 1;
}

}  // namespace cleave
