#include "compiler/schedule/layouts.hpp"

#include <algorithm>
#include <bit>

#include "compiler/schedule/loop_facts.hpp"

namespace cleave {
namespace {

/// Returns whether every reader is a generated kernel that reads the node near its own pixel. For a read at
/// any other place, one load of a whole pixel is quicker than a load from each plane.
bool is_read_nearby(LoopFacts& facts, std::size_t node, std::span<const FusedRun> runs) {
    const Graph& graph = facts.graph();
    for (std::size_t reader = node + 1; reader < graph.size(); ++reader) {
        for (std::size_t slot = 0; slot < graph[reader].inputs.size(); ++slot) {
            if (graph[reader].inputs[slot] != node) continue;
            const auto generates_it = [&](const FusedRun& run) {
                return run.tuned == nullptr && std::ranges::count(run.nodes, reader) > 0;
            };
            if (std::ranges::none_of(runs, generates_it) || graph[reader].pass().is_plain() ||
                !facts.footprints(reader)[slot].across.is_bounded())
                return false;
        }
    }
    return true;
}

/// Returns whether each launch converts the input's pixels once, by reading only its own or a copy in local
/// memory.
bool is_converted_once(LoopFacts& facts, std::size_t input, std::span<const FusedRun> runs) {
    for (const FusedRun& run : runs) {
        for (const std::size_t reader : run.nodes) {
            const std::vector<std::size_t>& inputs = facts.graph()[reader].inputs;
            for (std::size_t slot = 0; slot < inputs.size(); ++slot)
                if (inputs[slot] == input && !run.local.contains(input) &&
                    !facts.footprints(reader)[slot].is_pointwise())
                    return false;
        }
    }
    return true;
}

}  // namespace

BufferLayout usual_layout(const Node& node) {
    return {.size = node.size, .format = node.format, .precision = node.precision};
}

std::optional<BufferLayout> compact_layout(const Graph& graph, std::size_t index,
                                           std::span<const FusedRun> runs, const PlanOptions& options,
                                           StageAnalyses& analyses) {
    const Node& node = graph[index];
    const auto samples = samples_of(node, options);
    // A GPU loads a whole pixel of floats at once, so it gains from planes only if they save much memory.
    const bool gains = fills_lanes(node, options) || (samples && samples->precision != Precision::Full &&
                                                      node.size.area() > large_picture_pixels);
    LoopFacts facts(graph, options, analyses, StageAnalyses::Values::Any);
    if (!gains || !(samples || node.is_computed()) || node.precision != Precision::Full ||
        !is_read_nearby(facts, index, runs))
        return std::nullopt;
    BufferLayout layout = usual_layout(node);
    if (samples && (node.size.area() > large_picture_pixels || is_converted_once(facts, index, runs)))
        layout.precision = samples->precision;
    const auto planes = static_cast<int>(std::bit_width(facts.kept_channels(index).to_ulong()));
    if (node.format == Format::Float4 || (is_data(node.format) && planes < channels_of(node.format)))
        layout.planes = planes;
    return layout != usual_layout(node) ? std::optional(layout) : std::nullopt;
}

}  // namespace cleave
