#include "compiler/schedule/unmet_schedule.hpp"

#include <fmt/format.h>

#include <set>

#include "compiler/schedule/loops/kernel_loops.hpp"
#include "compiler/schedule/unrolling.hpp"

namespace cleave {
namespace {

std::string why_not_local(const Graph& graph, std::size_t node, const PlanOptions& options,
                          StageAnalyses& analyses) {
    // The next turn reads a loop's result as the loop's start.
    const std::size_t read = graph[node].steers_loop() ? loop_start_of(graph, node) : node;
    for (const auto [index, slot] : readers_of(graph, read)) {
        const Node& reader = graph[index];
        if (!reader.is_computed() || reader.pass().is_plain()) continue;
        const InputFootprint reads = analyses.footprints(graph, reader, StageAnalyses::Values::Any)[slot];
        if (!reads.is_bounded())
            return fmt::format("cleave finds no bound on where '{}' reads it", reader.name);
        if (!with_moved_reads(graph, {index, slot}, reads).is_bounded())
            return fmt::format("'{}' wraps its edges, or mirrors them at another size", reader.name);
        if (reads.is_scaled() && !options.is_for_cpu())
            return fmt::format("'{}' reads it at another scale, which a GPU's tiles cannot do", reader.name);
    }
    return "the part of it that its readers may need does not fit in local memory";
}

}  // namespace

void warn_of_unmet_schedule(const Graph& graph, const Variant& variant, const PlanOptions& options,
                            StageAnalyses& analyses, Plan& plan) {
    std::set<std::string> within_launches;
    for (const Launch& launch : plan.launches) {
        if (!launch.is_kernel()) continue;
        for (const InnerPicture& picture : launch.kernel().inner_pictures) {
            within_launches.insert(picture.name);
            if (variant.placement_of(picture.name) != Placement::Local ||
                picture.placement == Placement::Local)
                continue;
            const std::string why = why_not_local(graph, node_named(graph, picture.name), options, analyses);
            plan.warnings.push_back(
                warning_at({}, fmt::format("'{}' is inlined, since {}", picture.name, why)));
        }
    }
    for (const Node& node : graph)
        if (node.steers_loop() && node.loop()->turns >= max_turns_at_once &&
            variant.placement_of(node.name) == Placement::Local && !within_launches.contains(node.name))
            plan.warnings.push_back(warning_at(
                {}, fmt::format("'{}' is stored, since the turns of this loop cannot share a launch",
                                node.name)));
}

}  // namespace cleave
