#include "compiler/codegen/loop_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace cleave {

using Values = StageAnalyses::Values;
using Checks = KernelDescription::Loop::Checks;

LoopShaper::LoopShaper(const LaunchContext& context, const LaunchLoops& loops, bool wants_lanes)
    : context_(context),
      graph_(context.graph),
      loops_(loops),
      is_for_cpu_(context.options.is_for_cpu()),
      wants_lanes_(wants_lanes),
      interior_(interior_finder()) {}

bool LoopShaper::relies_on_interior(std::size_t node, std::size_t slot) const {
    return (wants_lanes_ || !is_for_cpu_) && interior_.relies_on_interior(node, slot);
}

void LoopShaper::shape(KernelDescription& kernel, const Naming& naming) const {
    for (const KernelLoop& loop : loops_.all()) kernel.loops.push_back(describe(loop, naming));
    if (!wants_lanes_) return;
    add_reading_ahead(kernel, naming);
    // Only a light kernel waits for memory. In another, the choice of store would cost more than it saves.
    constexpr double max_streaming_weight = 60;
    double weight = 0;
    for (const KernelLoop& loop : loops_.all()) weight += loops_.weight_of(loop);
    kernel.may_stream = weight <= max_streaming_weight;
    // Streaming to several pictures at once is slower than storing as usual.
    const auto is_stored = [&](std::size_t node) { return context_.slots.contains(node); };
    const bool writes_one = std::ranges::count_if(context_.nodes, is_stored) + (context_.target ? 1 : 0) == 1;
    if (kernel.may_stream) naming.add_field("int", "streams", writes_one && outgrows_cache() ? 1 : 0);
}

InteriorFinder LoopShaper::interior_finder() const {
    std::set<std::size_t> inlined(context_.nodes.begin(), context_.nodes.end()), kept;
    for (const KernelLoop& loop : loops_.all()) kept.insert(loop.kept.begin(), loop.kept.end());
    std::erase_if(inlined, [&](std::size_t node) { return kept.contains(node); });
    return {graph_, context_.code.analyses(), is_for_cpu_, inlined, kept};
}

KernelDescription::Loop LoopShaper::describe(const KernelLoop& loop, const Naming& naming) const {
    KernelDescription::Loop described{.id = loop.kept.empty() ? "result" : naming.describe(loop.kept[0]).id};
    described.rows = loop.rows;
    int channels = 0;
    for (std::size_t i = 0; i < loop.kept.size(); ++i) {
        const Channels kept = loop.kept_channels[i];
        described.kept.push_back({naming.describe(loop.kept[i]), channels, kept.to_ulong()});
        channels += static_cast<int>(kept.count());
    }
    if (context_.tracing || (is_for_cpu_ && !wants_lanes_) || (context_.options.in_tiles && !is_for_cpu_))
        return described;

    const auto interior = [&](InteriorFinder::Axis axis, int side, Values values) {
        Range range{0, side - 1.0};
        for (const std::size_t node : loops_.called_in(loop))
            range = intersection(range, interior_.along(axis, node, values));
        return range;
    };
    const auto is_all_interior = [&](InteriorFinder::Axis axis, int side) {
        return interior(axis, side, Values::Any) == Range{0, side - 1.0};
    };
    // A tile can reach beyond the picture's edge, whatever its pixels read.
    const bool has_tiles = !is_for_cpu_ && loops_.all().size() > 1;
    if (!has_tiles && is_all_interior(&InputFootprint::across, loop.size.width) &&
        (is_for_cpu_ || is_all_interior(&InputFootprint::down, loop.size.height))) {
        described.checks = Checks::Nowhere;
        return described;
    }
    if (!is_for_cpu_ && (!context_.options.shape.tuned ||
                         loops_.weight_of(loop) > KernelDescription::Loop::max_doubled_weight))
        return described;
    described.checks = Checks::OutsideInterior;
    const auto add_bounds = [&](InteriorFinder::Axis axis, int side, const std::string& name) {
        const Range range = interior(axis, side, Values::Current);
        naming.add_field(
            "int2", described.id + name,
            pack(range.is_empty() ? std::vector{0.0, 0.0} : std::vector{range.low, range.high + 1},
                 sizeof(int), true));
    };
    add_bounds(&InputFootprint::across, loop.size.width, "_inner_columns");
    if (!is_for_cpu_) add_bounds(&InputFootprint::down, loop.size.height, "_inner_rows");
    return described;
}

// The last loop prefetches the row of each input that is not yet in the cache. With windows, that is the row
// for the next step, so that memory is busy during all the loops.
void LoopShaper::add_reading_ahead(KernelDescription& kernel, const Naming& naming) const {
    for (const auto& [input, slot] : context_.slots) {
        if (std::ranges::count(context_.nodes, input) > 0) continue;
        InputFootprint needed = context_.nodes.empty() ? InputFootprint::own_pixel() : InputFootprint();
        for (const KernelLoop& loop : loops_.all())
            needed.include(loop.computed().then(loop.reads_of(NodeList{input})));
        const std::string id = naming.describe(input).id;
        const auto follows_pixel = [&](std::size_t node) {
            const auto usual = context_.code.analyses().footprints(graph_, graph_[node], Values::Default);
            for (std::size_t i = 0; i < usual.size(); ++i)
                if (graph_[node].inputs[i] == input && usual[i].across.is_bounded() && !usual[i].is_scaled())
                    return true;
            return false;
        };
        if (!context_.nodes.empty() && std::ranges::none_of(context_.nodes, follows_pixel)) continue;
        const double lead = needed.down.offsets.high;
        const int rows = std::isfinite(lead) && lead < 4 * rows_per_cpu_band ? static_cast<int>(lead) : 0;
        naming.add_field("int", id + "_rows_ahead", rows + (kernel.loops.size() > 1 ? 1 : 0));
        kernel.loops.back().read_ahead.push_back(id);
    }
}

/// Returns whether the launch's first results have left the caches by the time that it ends.
bool LoopShaper::outgrows_cache() const {
    std::size_t bytes =
        context_.target ? graph_[context_.last()].size.area() * pixel_bytes(Format::Rgba8) : 0;
    for (const auto& [node, slot] : context_.slots) bytes += slot.layout.bytes();
    return context_.options.cache_bytes > 0 && bytes > context_.options.cache_bytes;
}

}  // namespace cleave
