#include "compiler/codegen/loop_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>

#include "compiler/analysis/loops.hpp"
#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/schedule/local_tiles.hpp"
#include "compiler/schedule/windows.hpp"
#include "core/rounding.hpp"
#include "plan/pixel_access.hpp"

namespace cleave {
namespace {

using Values = StageAnalyses::Values;
using Checks = KernelDescription::Loop::Checks;

constexpr int rows_per_cpu_band = 16;

NodeList written_by(const LaunchContext& context) {
    NodeList written;
    for (const std::size_t node : context.nodes)
        if (context.slots.contains(node) || ((context.target || context.tracing) && node == context.last()))
            written.push_back(node);
    return written;
}

/// On a GPU, a loop with at most this many operations for a pixel computes several rows in each work-item.
/// One with at most the second number has a copy of its code for the interior.
constexpr double max_light_weight = 200, max_gpu_interior_weight = 700;
constexpr int rows_per_light_item = 4;

Extent large_group(std::size_t max_group_size) {
    const std::size_t items = std::min<std::size_t>(256, max_group_size),
                      across = std::min<std::size_t>(32, items);
    return {across, items / across};
}

}  // namespace

LoopShaper::LoopShaper(const LaunchContext& context, bool wants_lanes)
    : context_(context),
      graph_(context.graph),
      is_for_cpu_(context.options.shape.device_class == DeviceClass::Cpu),
      wants_lanes_(wants_lanes),
      written_(written_by(context)),
      builder_(build_loops()),
      interior_(interior_finder()) {}

bool LoopShaper::relies_on_interior(std::size_t node, std::size_t slot) const {
    return (wants_lanes_ || !is_for_cpu_) && interior_.relies_on_interior(node, slot);
}

void LoopShaper::shape(KernelDescription& kernel, KernelCall& call, const Naming& naming) {
    for (const KernelLoop& loop : builder_.loops()) kernel.loops.push_back(describe(loop, naming));
    if (wants_lanes_) add_reading_ahead(kernel, naming);
    const Size size = graph_[context_.last()].size;
    call.slicing = KernelCall::Slicing::ByOrigin;
    if (context_.tracing) {
        call.slicing = KernelCall::Slicing::None;
        call.cover({context_.tracing->pixels.words.size() / 2, 1},
                   {pixel_group(context_.options.max_group_size)[0], 1});
    } else if (kernel.loops.size() > 1) {
        is_for_cpu_ ? use_windows(call, naming) : use_tiles(kernel, call);
    } else if (is_for_cpu_) {
        kernel.item_rows = rows_per_cpu_band;
        call.grouping.tile = Size{size.width, rows_per_cpu_band};
        call.cover(extent_of({1, ceil_div(size.height, rows_per_cpu_band)}), {1, 1});
    } else {
        use_columns(kernel, call);
    }
    if (is_for_cpu_)
        call.grouping.fixed_because = "in a CPU's shape, one work-item takes a whole band of rows";
    call.inner_pictures = inner_pictures();
}

// A window's size is an argument, so it follows the current values. A tile's size is part of the kernel's
// text.
std::vector<InputFootprint> LoopShaper::footprints_of(std::size_t node) const {
    std::vector<InputFootprint> footprints =
        context_.code.analyses().footprints(graph_, graph_[node], Values::Any);
    if (!is_for_cpu_) return footprints;
    const auto current = context_.code.analyses().footprints(graph_, graph_[node], Values::Current);
    for (std::size_t slot = 0; slot < footprints.size(); ++slot) {
        InputFootprint both = footprints[slot];
        both.include(current[slot]);
        const bool is_narrower =
            !current[slot].is_empty() && current[slot].is_bounded() && both == footprints[slot];
        if (is_narrower) footprints[slot] = current[slot];
    }
    return footprints;
}

LoopBuilder LoopShaper::build_loops() const {
    LoopBuilder builder(
        graph_, [this](std::size_t node) { return footprints_of(node); }, written_,
        graph_[context_.last()].size);
    const auto is_local = [&](std::size_t node) { return context_.local.contains(node); };
    const std::vector<NodeList> calls = calls_in(graph_, context_.nodes);
    for (const NodeList& call : calls | std::views::reverse) {
        const auto loop = std::ranges::any_of(call, is_local) ? builder.loop_for(call, true) : std::nullopt;
        loop ? builder.keep(*loop) : builder.inline_call(call);
    }
    for (const std::size_t node : context_.local)
        if (std::ranges::count(context_.nodes, node) == 0)
            if (const auto loop = builder.loop_for({node}, false)) builder.keep(*loop);
    return builder;
}

InteriorFinder LoopShaper::interior_finder() const {
    std::set<std::size_t> inlined(context_.nodes.begin(), context_.nodes.end()), kept;
    for (const KernelLoop& loop : builder_.loops()) kept.insert(loop.kept.begin(), loop.kept.end());
    std::erase_if(inlined, [&](std::size_t node) { return kept.contains(node); });
    return {graph_, context_.code.analyses(), is_for_cpu_, inlined, kept};
}

/// Returns the nodes whose functions the loop calls itself.
NodeList LoopShaper::called_in(const KernelLoop& loop) const {
    if (!loop.kept.empty()) return loop.is_computed ? loop.kept : NodeList();
    NodeList called = written_;
    for (const KernelLoop& earlier : builder_.loops())
        std::erase_if(called, [&](std::size_t node) { return std::ranges::count(earlier.kept, node) > 0; });
    return called;
}

/// Returns about how many operations the loop's code has.
double LoopShaper::weight_of(const KernelLoop& loop) const {
    const NodeList called = called_in(loop);
    double weight = 0;
    for (const NodeList& call : calls_in(graph_, context_.nodes)) {
        const bool is_called = std::ranges::find_first_of(called, call) != called.end();
        const bool is_inlined =
            !context_.local.contains(call[0]) && !loop.reads_of({.kept = call}).is_empty();
        if (!is_called && !is_inlined) continue;
        const auto own = context_.code.analyses().weight_in_lanes(graph_, graph_[call[0]]);
        weight += (own ? static_cast<double>(*own) : HUGE_VAL) *
                  (is_inlined ? std::max(1.0, builder_.requests_for(call)) : 1);
    }
    return weight;
}

KernelDescription::Loop LoopShaper::describe(const KernelLoop& loop, const Naming& naming) const {
    KernelDescription::Loop described{.id = loop.kept.empty() ? "result" : naming.describe(loop.kept[0]).id};
    int channels = 0;
    for (const std::size_t node : loop.kept) {
        described.kept.push_back({naming.describe(node), channels});
        channels += words_per_pixel(graph_[node].format);
    }
    if (context_.tracing || (is_for_cpu_ && !wants_lanes_) || (context_.options.in_tiles && !is_for_cpu_))
        return described;

    const auto interior = [&](InteriorFinder::Axis axis, int side, Values values) {
        Range range{0, side - 1.0};
        for (const std::size_t node : called_in(loop))
            range = intersection(range, interior_.along(axis, node, values));
        return range;
    };
    const auto is_all_interior = [&](InteriorFinder::Axis axis, int side) {
        return interior(axis, side, Values::Any) == Range{0, side - 1.0};
    };
    if (is_all_interior(&InputFootprint::across, loop.size.width) &&
        (is_for_cpu_ || is_all_interior(&InputFootprint::down, loop.size.height))) {
        described.checks = Checks::Nowhere;
        return described;
    }
    if (!is_for_cpu_ && (!context_.options.shape.tuned || weight_of(loop) > max_gpu_interior_weight))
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
        for (const KernelLoop& loop : builder_.loops())
            needed.include(loop.needed.then(loop.reads_of({.kept = {input}})));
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

void LoopShaper::use_windows(KernelCall& call, const Naming& naming) {
    const Windows windows = lay_out_windows(builder_.loops(), context_.options);
    naming.add_field("global const int*", "window_shapes", windows.shapes);
    naming.add_field("global const int*", "strip_columns", windows.columns);
    naming.add_field("global const int*", "band_rows", windows.rows);
    naming.add_field("local uint*", "memory",
                     argument::Local{std::reduce(windows.bytes.begin(), windows.bytes.end())});
    naming.add_field("int", "band_height", windows.tile.height);
    call.grouping.tile = windows.tile;
    call.cover(windows.items, {1, 1});
    local_bytes_ = windows.bytes;
    repeats_ = windows.repeats;
}

void LoopShaper::use_tiles(KernelDescription& kernel, KernelCall& call) {
    const LocalTiles layout = lay_out_tiles(builder_.loops(), context_.options).value();
    for (std::size_t i = 0; i < kernel.loops.size(); ++i) {
        const auto& [area, offset] = layout.tiles[i];
        KernelDescription::Loop& loop = kernel.loops[i];
        loop.left = area.x;
        loop.top = area.y;
        loop.tile = area.size;
        loop.offset = offset;
        local_bytes_.push_back(area.size.area() * builder_.loops()[i].channels * sizeof(float));
        repeats_.push_back(static_cast<double>(area.size.area()) / static_cast<double>(layout.size.area()));
    }
    const Size size = graph_[context_.last()].size;
    const Extent group = large_group(std::min(context_.options.max_group_size, layout.size.area()));
    kernel.group_items = static_cast<int>(group[0] * group[1]);
    kernel.local_words = layout.words;
    call.grouping.tile = layout.size;
    call.grouping.fixed_because = "its work-items share tiles in local memory";
    call.cover({ceil_div(size.width, layout.size.width) * group[0],
                ceil_div(size.height, layout.size.height) * group[1]},
               group);
}

// A large GPU finishes light work-groups faster than it can start them, so each work-item takes several rows.
void LoopShaper::use_columns(KernelDescription& kernel, KernelCall& call) const {
    const auto needs_own_item = [&](std::size_t index) {
        const Pass& pass = graph_[index].pass();
        return asks_about_work_items(graph_[index]) ||
               !has_only_short_loops(*pass.module, pass.function_index);
    };
    const Size size = graph_[context_.last()].size;
    if (!context_.options.shape.tuned || weight_of(builder_.loops().back()) > max_light_weight ||
        std::ranges::any_of(context_.nodes, needs_own_item)) {
        call.grouping.is_per_pixel = true;
        return call.cover(extent_of(size), pixel_group(context_.options.max_group_size));
    }
    call.grouping.column_rows = kernel.item_rows = rows_per_light_item;
    call.cover(extent_of({size.width, ceil_div(size.height, kernel.item_rows)}),
               large_group(context_.options.max_group_size));
}

std::vector<InnerPicture> LoopShaper::inner_pictures() const {
    const std::vector<KernelLoop>& loops = builder_.loops();
    std::vector<InnerPicture> pictures;
    for (const std::size_t node : context_.nodes) {
        const auto reads_it = [&](std::size_t reader) {
            return std::ranges::count(graph_[reader].inputs, node) > 0;
        };
        if (std::ranges::none_of(context_.nodes, reads_it)) continue;
        InnerPicture& picture = pictures.emplace_back(
            InnerPicture{.name = graph_[node].name, .repeats = builder_.requests_for({node})});
        for (std::size_t i = 0; i < loops.size(); ++i)
            if (std::ranges::count(loops[i].kept, node) > 0)
                picture = {picture.name, Placement::Local,
                           local_bytes_[i] * words_per_pixel(graph_[node].format) / loops[i].channels,
                           repeats_[i]};
    }
    return pictures;
}

}  // namespace cleave
