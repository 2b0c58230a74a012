#include "compiler/codegen/work_items.hpp"

#include <algorithm>
#include <numeric>

#include "compiler/analysis/loops.hpp"
#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/schedule/loops/local_tiles.hpp"
#include "compiler/schedule/loops/windows.hpp"
#include "core/rounding.hpp"

namespace cleave {
namespace {

constexpr std::size_t large_group_items = 256;

/// What each loop costs: its local memory, and how often it computes a pixel.
struct LoopCosts {
    std::vector<std::size_t> bytes;
    std::vector<double> repeats;
};

LoopCosts use_windows(const LaunchContext& context, const LaunchLoops& loops, const AddField& add_field,
                      KernelCall& call) {
    const Windows windows = lay_out_windows(loops.all(), context.options);
    add_field("global const int*", "window_shapes", windows.shapes);
    add_field("global const int*", "strip_columns", windows.columns);
    add_field("global const int*", "band_rows", windows.rows);
    add_field("local uint*", "memory",
              argument::Local{std::reduce(windows.bytes.begin(), windows.bytes.end())});
    add_field("int", "band_height", windows.tile.height);
    call.grouping.tile = windows.tile;
    call.cover(windows.items, {1, 1});
    return {windows.bytes, windows.repeats};
}

LoopCosts use_tiles(const LaunchContext& context, const LaunchLoops& loops, KernelDescription& kernel,
                    KernelCall& call) {
    const LocalTiles layout = lay_out_tiles(loops.all(), context.options).value();
    LoopCosts costs;
    for (std::size_t i = 0; i < kernel.loops.size(); ++i) {
        const auto& [area, array] = layout.tiles[i];
        KernelDescription::Loop& loop = kernel.loops[i];
        loop.left = area.x;
        loop.top = area.y;
        loop.tile = area.size;
        loop.array = array;
        costs.bytes.push_back(area.size.area() * loops.all()[i].channels * sizeof(float));
        costs.repeats.push_back(static_cast<double>(area.size.area()) /
                                static_cast<double>(layout.size.area()));
    }
    const Size size = context.graph[context.last()].size;
    const Extent group =
        pixel_group(std::min(context.options.max_group_size, layout.size.area()), large_group_items);
    kernel.group_items = static_cast<int>(group[0] * group[1]);
    kernel.array_words = layout.array_words;
    call.grouping.tile = layout.size;
    call.grouping.fixed_because = "its work-items share tiles in local memory";
    call.cover({ceil_div(size.width, layout.size.width) * group[0],
                ceil_div(size.height, layout.size.height) * group[1]},
               group);
    return costs;
}

// A large GPU finishes light work-groups faster than it can start them, so each work-item takes several rows.
void use_columns(const LaunchContext& context, const LaunchLoops& loops, KernelDescription& kernel,
                 KernelCall& call) {
    constexpr double max_light_weight = 200;
    constexpr int rows_per_light_item = 4;
    const auto needs_own_item = [&](std::size_t index) {
        const Node& node = context.graph[index];
        return asks_about_work_items(node) ||
               !has_only_short_loops(*node.pass().module, node.pass().function_index);
    };
    const Size size = context.graph[context.last()].size;
    if (!context.options.shape.tuned || loops.weight_of(loops.all().back()) > max_light_weight ||
        std::ranges::any_of(context.nodes, needs_own_item)) {
        call.grouping.is_per_pixel = true;
        return call.cover(extent_of(size), pixel_group(context.options.max_group_size));
    }
    call.grouping.column_rows = kernel.item_rows = rows_per_light_item;
    call.cover(extent_of({size.width, ceil_div(size.height, kernel.item_rows)}),
               pixel_group(context.options.max_group_size, large_group_items));
}

std::vector<InnerPicture> inner_pictures(const LaunchContext& context, const LaunchLoops& loops,
                                         const LoopCosts& costs) {
    std::vector<InnerPicture> pictures;
    for (const std::size_t node : context.nodes) {
        const auto reads_it = [&](std::size_t reader) {
            return std::ranges::count(context.graph[reader].inputs, node) > 0;
        };
        if (std::ranges::none_of(context.nodes, reads_it)) continue;
        InnerPicture picture{.name = context.graph[node].public_name(),
                             .repeats = loops.builder().requests_for({node})};
        for (std::size_t i = 0; i < loops.all().size(); ++i) {
            const KernelLoop& loop = loops.all()[i];
            if (const auto kept = std::ranges::find(loop.kept, node); kept != loop.kept.end())
                picture = {
                    picture.name, Placement::Local,
                    costs.bytes[i] * loop.kept_channels[kept - loop.kept.begin()].count() / loop.channels,
                    costs.repeats[i]};
        }
        // The first turn of an unrolled loop stands for all its turns.
        if (const auto first = std::ranges::find(pictures, picture.name, &InnerPicture::name);
            first != pictures.end())
            first->local_bytes += picture.local_bytes;
        else
            pictures.push_back(picture);
    }
    return pictures;
}

}  // namespace

void lay_out_work_items(const LaunchContext& context, const LaunchLoops& loops, const AddField& add_field,
                        KernelDescription& kernel, KernelCall& call) {
    const Size size = context.graph[context.last()].size;
    LoopCosts costs;
    call.slicing = KernelCall::Slicing::ByOrigin;
    if (context.tracing) {
        call.slicing = KernelCall::Slicing::None;
        call.cover({context.tracing->pixels.words.size() / 2, 1},
                   {pixel_group(context.options.max_group_size)[0], 1});
    } else if (kernel.loops.size() > 1) {
        costs = kernel.is_for_cpu ? use_windows(context, loops, add_field, call)
                                  : use_tiles(context, loops, kernel, call);
    } else if (kernel.is_for_cpu) {
        kernel.item_rows = rows_per_cpu_band;
        call.grouping.tile = Size{size.width, rows_per_cpu_band};
        call.cover(extent_of({1, ceil_div(size.height, rows_per_cpu_band)}), {1, 1});
    } else {
        use_columns(context, loops, kernel, call);
    }
    if (kernel.is_for_cpu)
        call.grouping.fixed_because = "in a CPU's shape, one work-item takes a whole band of rows";
    call.inner_pictures = inner_pictures(context, loops, costs);
}

}  // namespace cleave
