#include "compiler/schedule/layouts.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "compiler/schedule/loops/loop_facts.hpp"

namespace cleave {
namespace {

const FusedRun* run_with(std::span<const FusedRun> runs, std::size_t node) {
    const auto run = std::ranges::find_if(
        runs, [&](const FusedRun& each) { return std::ranges::count(each.nodes, node) > 0; });
    return run != runs.end() ? &*run : nullptr;
}

/// Returns whether every reader is a generated kernel that reads the node near its own pixel. For a read at
/// any other place, one load of a whole pixel is quicker than a load from each plane.
bool is_read_nearby(LoopFacts& facts, std::size_t node, std::span<const FusedRun> runs) {
    const Graph& graph = facts.graph();
    return std::ranges::all_of(readers_of(graph, node), [&](Reader reader) {
        const FusedRun* run = run_with(runs, reader.node);
        return run != nullptr && run->tuned == nullptr && !graph[reader.node].pass().is_plain() &&
               facts.footprints(reader.node)[reader.slot].across.is_bounded();
    });
}

/// Returns whether each launch converts the input's pixels once, by reading each for only one result, or from
/// a copy in local memory.
bool is_converted_once(LoopFacts& facts, std::size_t input, std::span<const FusedRun> runs) {
    return std::ranges::all_of(readers_of(facts.graph(), input), [&](Reader reader) {
        const InputFootprint& reads = facts.footprints(reader.node)[reader.slot];
        const bool are_disjoint = reads.area() <= reads.across.scale * reads.down.scale;
        const FusedRun* run = run_with(runs, reader.node);
        return are_disjoint || (run != nullptr && run->local.contains(input));
    });
}

/// Returns the narrowest precision that holds all of a pass's results, if they are a mask or small integers.
Precision exact_precision(const Graph& graph, const Node& node, StageAnalyses& analyses) {
    const auto results = analyses.facts_of(graph, node).whole_results;
    if (!results || results->low < 0 || node.format != node.pass().returns.value_or(node.format))
        return Precision::Full;
    if (node.format == Format::Float) return results->high <= 1 ? Precision::Uint8 : Precision::Full;
    if (!is_integer_format(node.format) || results->high > UINT16_MAX) return Precision::Full;
    return results->high <= UINT8_MAX ? Precision::Uint8 : Precision::Uint16;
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
    BufferLayout layout = usual_layout(node);
    if (node.is_computed()) layout.precision = exact_precision(graph, node, analyses);
    // A GPU loads a whole pixel of floats at once, so it gains from planes only if they save much memory.
    const bool gains =
        fills_lanes(node, options) || layout.precision != Precision::Full ||
        (samples && samples->precision != Precision::Full && node.size.area() > large_picture_pixels);
    LoopFacts facts(graph, options, analyses, StageAnalyses::Values::Any);
    if (!gains || !(samples || node.is_computed()) || node.precision != Precision::Full ||
        !is_read_nearby(facts, index, runs))
        return std::nullopt;
    if (samples && (node.size.area() > large_picture_pixels || is_converted_once(facts, index, runs)))
        layout.precision = samples->precision;
    const auto planes = static_cast<int>(std::bit_width(facts.kept_channels(index).to_ulong()));
    if (node.format == Format::Float4 || (is_data(node.format) && planes < channels_of(node.format)))
        layout.planes = planes;
    return layout != usual_layout(node) ? std::optional(layout) : std::nullopt;
}

}  // namespace cleave
