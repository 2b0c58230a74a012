#include "compiler/graph/loop_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"

namespace cleave {

std::string size_and_format(const Node& node) {
    return fmt::format("{}x{} of {}", node.size.width, node.size.height, type_name(node.format));
}

std::size_t open_loop(Graph& graph, std::size_t source, const std::string& name) {
    const Node& first = graph[source];
    graph.push_back({.name = name + "/last turn",
                     .source = LoopStart{},
                     .inputs = {source},
                     .size = first.size,
                     .format = first.format,
                     .units = first.units});
    return graph.size() - 1;
}

void close_loop(Graph& graph, std::size_t start, const Expression& turns, const Variables& variables,
                const std::string& until) {
    // A loop that can stop by itself may be given far more turns than it is likely to take.
    const int max_turns = until.empty() ? 4096 : 1'000'000;
    const Node& result = graph.back();
    const bool is_fixed =
        std::ranges::none_of(variables, [&](const auto& variable) { return turns.mentions(variable.first); });
    const LoopStart loop{turns.evaluate(variables), result.name, until, is_fixed};
    const auto refuse = [&](const std::string& why) {
        throw Error(turns.origin, "'{}' cannot repeat, as {}", result.name, why);
    };
    if (loop.turns < 1 || loop.turns > max_turns)
        throw Error(turns.origin, "'repeat' is {}, and must be from 1 to {}", loop.turns, max_turns);
    Node& first = graph[start];
    // A stage that gives floats reads integers as floats anyway. Floats must not be rounded the other way.
    if (is_integer_format(first.format) && result.format == Format::Float) first.format = result.format;
    if (size_and_format(first) != size_and_format(result))
        refuse(fmt::format("it makes {} from {}", size_and_format(result), size_and_format(first)));
    if (!until.empty()) {
        const std::size_t test = node_named(graph, until);
        if (test <= start || test + 1 >= graph.size())
            refuse(fmt::format("'{}' is not computed before it in each turn", until));
        if (channels_of(graph[test].format) != 1)
            refuse(fmt::format("'{}' must have one channel to say when to stop", until));
    }
    first.source = loop;
    for (Node& node : std::span(graph).subspan(start + 1)) {
        if (node.is_loop_start())
            refuse(fmt::format("'{}' within it repeats too", std::get<LoopStart>(node.source).result));
        if (node.is_earlier_frame() && node.inputs[0] >= start)
            refuse(fmt::format("it reads an earlier frame of '{}', which changes at each turn",
                               graph[node.inputs[0] == start ? first.inputs[0] : node.inputs[0]].name));
        if (!node.is_computed()) continue;
        if (node.next()) refuse(fmt::format("'{}' within it is a simulation's state", node.name));
        if (!node.call().host.empty()) refuse(fmt::format("'{}' within it runs on the host", node.name));
        node.call().loop = loop;
        for (auto& [unit, amount] : node.call().work) amount *= loop.turns;
    }
}

}  // namespace cleave
