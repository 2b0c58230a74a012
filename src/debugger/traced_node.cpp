#include "debugger/traced_node.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "core/error.hpp"
#include "debugger/source/included_text.hpp"

namespace cleave {
namespace {

enum class Relevance { None, InFile, RunsLine };

Relevance relevance_of(const Pass& pass, const std::string& file, int line) {
    Relevance best = Relevance::None;
    for (const std::size_t index : pass.module->reachable_from(pass.function_index)) {
        const typed::Function& function = pass.module->functions[index];
        if (function.is_built_in || !is_same_file(function.origin.file, file)) continue;
        const std::string_view text =
            std::string_view(pass.file->source).substr(function.span.begin, function.span.size());
        const int first = function.origin.line;
        const bool has_line = line >= first && line <= first + std::ranges::count(text, '\n');
        best = std::max(best, has_line ? Relevance::RunsLine : Relevance::InFile);
    }
    return best;
}

/// A node in a simulation's step takes its percentages of 0..1, but its copy is not in the step.
void settle_percentages(const Graph& graph, const Node& original, Node& copy) {
    for (Value& value : copy.values()) {
        const auto* percentage = std::get_if<Percentage>(&value);
        if (percentage == nullptr || original.inputs.empty()) continue;
        const Graph upstream = graph_up_to(graph, graph[original.inputs[0]].name, false);
        if (node_named(upstream, original.name) < upstream.size()) value = percentage->number / 100;
    }
}

Node copy_of_node(const Graph& graph, std::size_t index, const std::string& name) {
    Node copy = graph[index];
    copy.name = name;
    if (!copy.is_computed()) return copy;
    settle_percentages(graph, graph[index], copy);
    copy.call().next.reset();
    copy.call().restart = Restart::Never;
    copy.call().loop.reset();
    copy.call().work.clear();
    return copy;
}

/// Appends copies of a loop's nodes up to `last`, which read `source` in place of the loop's start.
void append_turn(Graph& graph, std::size_t start, std::size_t last, std::size_t source,
                 std::string (*name_of)(const std::string&)) {
    const std::size_t first = graph.size();
    for (std::size_t i = start + 1; i <= last; ++i) {
        Node copy = copy_of_node(graph, i, name_of(graph[i].name));
        for (std::size_t& input : copy.inputs)
            if (input >= start) input = input == start ? source : first + (input - start - 1);
        graph.push_back(std::move(copy));
    }
}

std::string earlier_turns_name(const std::string& name) {
    return name + " (earlier turns)";
}

/// Appends a copy of a loop that takes one turn less.
void append_shorter_loop(Graph& graph, std::size_t start) {
    LoopStart loop = std::get<LoopStart>(graph[start].source);
    const std::size_t last = node_named(graph, loop.result), new_start = graph.size();
    --loop.turns;
    loop.result = earlier_turns_name(loop.result);
    graph.push_back(copy_of_node(graph, start, earlier_turns_name(graph[start].name)));
    graph.back().source = loop;
    append_turn(graph, start, last, new_start, earlier_turns_name);
    for (Node& node : std::span(graph).subspan(new_start))
        if (node.is_computed()) node.call().loop = loop;
}

}  // namespace

TracedNode find_traced_node(const Graph& graph, const std::string& shown, const std::string& file, int line) {
    const Strings upstream = strings_of(graph_up_to(graph, shown), &Node::name);
    using Rank = std::tuple<Relevance, bool, std::ptrdiff_t>;
    Rank best{Relevance::None, true, 0};
    std::optional<TracedNode> found;
    for (std::size_t i = 0; i < graph.size(); ++i) {
        if (!graph[i].is_computed()) continue;
        const Pass& pass = graph[i].pass();
        const Relevance own = relevance_of(pass, file, line),
                        on_cpu = pass.on_cpu ? relevance_of(*pass.on_cpu, file, line) : Relevance::None;
        const bool is_upstream = std::ranges::count(upstream, graph[i].name) > 0;
        const auto place = static_cast<std::ptrdiff_t>(i);
        const Rank rank{std::max(own, on_cpu), is_upstream, is_upstream ? place : -place};
        if (std::max(own, on_cpu) == Relevance::None || rank < best) continue;
        best = rank;
        // Of a pyramid's levels, the largest is kept.
        const Node* before = found ? &graph[found->index] : nullptr;
        if (before != nullptr && &before->pass() == &pass && before->stage_name == graph[i].stage_name &&
            before->size.area() > graph[i].size.area())
            continue;
        found = {i, on_cpu > own};
    }
    if (!found)
        throw Error("Nothing in this chain runs the code in {}.",
                    std::filesystem::path(file).filename().string());
    return *found;
}

std::size_t append_copy(Graph& graph, std::size_t node) {
    if (graph[node].loop() == nullptr) {
        graph.push_back(copy_of_node(graph, node, copy_name(graph[node].name)));
        return graph.size() - 1;
    }
    const LoopStart loop = *graph[node].loop();
    const std::size_t start = loop_start_of(graph, node);
    const int turn = loop.until.empty() ? loop.turns - 1 : 0;
    if (turn > 0) append_shorter_loop(graph, start);
    const std::size_t first = graph.size();
    append_turn(graph, start, node, turn > 0 ? first - 1 : graph[start].inputs[0], copy_name);
    for (Node& copy : std::span(graph).subspan(first))
        for (Value& value : copy.values())
            if (const auto* live = std::get_if<LiveValue>(&value);
                live != nullptr && live->source().name == turn_name)
                value = static_cast<double>(turn);
    return graph.size() - 1;
}

std::string copy_name(const std::string& name) {
    return name + " (traced)";
}

}  // namespace cleave
