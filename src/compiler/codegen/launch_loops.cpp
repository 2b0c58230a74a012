#include "compiler/codegen/launch_loops.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cleave {
namespace {

NodeList written_by(const LaunchContext& context) {
    NodeList written;
    for (const std::size_t node : context.nodes)
        if (context.slots.contains(node) || ((context.target || context.tracing) && node == context.last()))
            written.push_back(node);
    return written;
}

}  // namespace

LaunchLoops::LaunchLoops(const LaunchContext& context)
    : context_(context),
      written_(written_by(context)),
      facts_(context.graph, context.options, context.code.analyses(),
             context.options.is_for_cpu() ? StageAnalyses::Values::Current : StageAnalyses::Values::Any),
      builder_(facts_, written_, context.graph[context.last()].size) {
    const auto is_local = [&](std::size_t node) { return context.local.contains(node); };
    const std::vector<NodeList> calls = calls_in(context.graph, context.nodes);
    for (const NodeList& call : calls | std::views::reverse) {
        const auto loop = std::ranges::any_of(call, is_local) ? builder_.loop_for(call, true) : std::nullopt;
        loop ? builder_.keep(*loop) : builder_.inline_call(call);
    }
    for (const std::size_t node : context.local)
        if (std::ranges::count(context.nodes, node) == 0)
            if (const auto loop = builder_.loop_for({node}, false)) builder_.keep(*loop);
}

NodeList LaunchLoops::called_in(const KernelLoop& loop) const {
    if (!loop.kept.empty()) return loop.is_computed ? loop.kept : NodeList();
    NodeList called = written_;
    for (const KernelLoop& earlier : all())
        std::erase_if(called, [&](std::size_t node) { return std::ranges::count(earlier.kept, node) > 0; });
    return called;
}

double LaunchLoops::weight_of(const KernelLoop& loop) const {
    const Graph& graph = context_.graph;
    const NodeList called = called_in(loop);
    double weight = 0;
    for (const NodeList& call : calls_in(graph, context_.nodes)) {
        const bool is_called = std::ranges::find_first_of(called, call) != called.end();
        const bool is_inlined = !context_.local.contains(call[0]) && !loop.reads_of(call).is_empty();
        if (!is_called && !is_inlined) continue;
        const auto own = context_.code.analyses().facts_of(graph, graph[call[0]]).weight_in_lanes;
        weight += (own ? static_cast<double>(*own) : HUGE_VAL) *
                  (is_inlined ? std::max(1.0, builder_.requests_for(call)) : 1);
    }
    return weight;
}

}  // namespace cleave
