#include "compiler/graph/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "chain/values.hpp"

namespace cleave {

Variables PassCall::variables(bool use_minimums) const {
    return variables_of(pass->parameters, values, use_minimums);
}

Graph graph_up_to(const Graph& graph, std::string_view name, bool keeps_state) {
    std::size_t wanted =
        name.empty() ? graph.size() - 1 : require_name(strings_of(graph, &Node::name), name, "stage");
    // A loop's start has a picture only while the loop runs, so the picture that it starts from stands in.
    if (graph[wanted].is_loop_start()) wanted = graph[wanted].inputs[0];
    std::vector<bool> needed(graph.size());
    std::vector<std::size_t> pending = keeps_state ? states_of(graph) : std::vector<std::size_t>{};
    for (pending.push_back(wanted); !pending.empty();) {
        const std::size_t i = pending.back();
        pending.pop_back();
        if (needed[i]) continue;
        needed[i] = true;
        std::ranges::copy(needs_of(graph, i), std::back_inserter(pending));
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
    end_with(kept, new_index[wanted]);
    return kept;
}

Strings picture_names(const Graph& graph) {
    Strings names;
    for (const Node& node : graph)
        if (!node.is_loop_start()) names.push_back(node.name);
    return names;
}

std::size_t node_named(const Graph& graph, std::string_view name) {
    return std::ranges::find(graph, name, &Node::name) - graph.begin();
}

std::vector<Reader> readers_of(const Graph& graph, std::size_t node) {
    std::vector<Reader> readers;
    for (std::size_t reader = node + 1; reader < graph.size(); ++reader)
        for (std::size_t slot = 0; slot < graph[reader].inputs.size(); ++slot)
            if (graph[reader].inputs[slot] == node) readers.push_back({reader, slot});
    return readers;
}

std::size_t loop_start_of(const Graph& graph, std::size_t node) {
    while (!graph[node].is_loop_start()) --node;
    return node;
}

std::vector<std::size_t> needs_of(const Graph& graph, std::size_t node) {
    std::vector<std::size_t> needs = graph[node].inputs;
    const LoopStart* loop = graph[node].loop();
    if (loop == nullptr) return needs;
    needs.push_back(node_named(graph, loop->result));
    if (!loop->until.empty()) needs.push_back(node_named(graph, loop->until));
    // A pass may be in a loop without depending on the turn before, and the loop must start all the same.
    needs.push_back(loop_start_of(graph, node));
    return needs;
}

void end_with(Graph& graph, std::size_t result) {
    if (result + 1 == graph.size()) return;
    const Node& node = graph[result];
    graph.push_back({.name = node.name,
                     .source = Alias{},
                     .inputs = {result},
                     .size = node.size,
                     .format = node.format,
                     .units = node.units});
}

bool are_one_call(const Node& a, const Node& b) {
    return a.is_computed() && b.is_computed() && a.stage_name == b.stage_name && a.inputs == b.inputs &&
           a.size == b.size && a.call().values == b.call().values && a.call().host.empty() &&
           a.pass().shares_call_with(b.pass());
}

int earlier_frames_of(const Graph& graph) {
    std::vector<int> frames(graph.size());
    for (std::size_t i = 0; i < graph.size(); ++i) {
        for (const std::size_t input : graph[i].inputs) frames[i] = std::max(frames[i], frames[input]);
        if (const auto* earlier = std::get_if<EarlierFrame>(&graph[i].source))
            frames[i] += earlier->frames_back;
        // Each turn of a loop reads the turn before it, and so whatever that has read.
        if (const LoopStart* loop = graph[i].loop(); loop != nullptr && graph[i].name == loop->result)
            for (std::size_t inner = loop_start_of(graph, i) + 1; inner < i; ++inner)
                frames[inner] = std::max(frames[inner], frames[i]);
    }
    return std::ranges::max(frames);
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
    // The parameter of a chain within a chain names the inner stage, the last of which has the outer one's
    // name.
    const auto dot = parameter.find('.');
    if (dot == std::string_view::npos) return nullptr;
    const Value* inner = find_value(graph, fmt::format("{}/{}", stage_name, parameter.substr(0, dot)),
                                    parameter.substr(dot + 1));
    return inner != nullptr ? inner : find_value(graph, stage_name, parameter.substr(dot + 1));
}

const Node& range_origin(const Graph& graph, const Node& node) {
    const bool passes_on = node.is_computed()
                               ? node.pass().keeps_range && !node.next() && node.precision == Precision::Full
                               : !node.inputs.empty();
    return passes_on ? range_origin(graph, graph[node.inputs[0]]) : node;
}

std::size_t result_index(const Graph& graph) {
    return graph.back().is_alias() ? graph.back().inputs[0] : graph.size() - 1;
}

}  // namespace cleave
