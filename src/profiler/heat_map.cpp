#include "profiler/heat_map.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

constexpr double tiles_wanted = 400, heat_budget_ms = 600;
constexpr int min_passes = 3, max_passes = 9;

std::size_t launch_of(const Plan& plan, const std::string& stage) {
    for (std::size_t i = plan.launches.size(); i-- > 0;)
        if (std::ranges::count(plan.launches[i].stages, stage) > 0) return i;
    throw Error("'{}' has no launch to measure", stage);
}

/// Returns whether the launch has about one work-item per pixel, and each can run without the others.
bool runs_in_parts(const Launch& launch) {
    if (!launch.is_kernel()) return false;
    const WorkGroupLayout& grouping = launch.kernel().grouping;
    const auto spans = [](std::size_t items, int pixels) {
        return std::abs(static_cast<double>(items) / pixels - 1) < 0.1;
    };
    return !grouping.fixed_because && spans(grouping.wanted[0], grouping.picture.width) &&
           spans(grouping.wanted[1], grouping.picture.height);
}

/// Returns a tile size that is nearly square and made of whole work-groups.
Extent tile_for(const Launch& launch) {
    const Extent group = launch.kernel().group_size.value_or(Extent{1, 1});
    const double area = static_cast<double>(launch.kernel().grouping.picture.area()) / tiles_wanted;
    const auto side = [&](std::size_t axis, double wanted) {
        const auto groups = std::llround(wanted / static_cast<double>(group.at(axis)));
        return std::min<std::size_t>(launch.kernel().items.at(axis), std::max(1LL, groups) * group.at(axis));
    };
    const std::size_t down = side(1, std::sqrt(area));
    return {side(0, area / static_cast<double>(down)), down};
}

}  // namespace

HeatMap measure_heat_map(Engine& engine, Request request, const std::string& stage,
                         const FrameInputs& frame_inputs) {
    request.sink = Sink::Native;
    request.stage = stage;
    auto prepared = engine.prepare(request);
    const auto launch = [&]() -> const Launch& {
        return prepared->run.plan().launches[launch_of(prepared->run.plan(), stage)];
    };
    HeatMap heat{.stage = stage, .is_reshaped = !runs_in_parts(launch())};
    if (heat.is_reshaped) {
        request.shape = shape_named("gpu-generated");
        prepared = engine.prepare(request);
    }
    if (!runs_in_parts(launch()))
        throw Error("'{}' cannot be timed a tile at a time: {}", stage,
                    launch().is_kernel() ? launch().kernel().grouping.fixed_because.value_or(
                                               "its work-items are not its pixels")
                                         : "it runs on the host");
    PlanRunner& run = prepared->run;
    run.enqueue(frame_inputs, nullptr, request.stop);
    run.finish();

    const std::size_t index = launch_of(run.plan(), stage);
    const Extent tile = tile_for(launch()), wanted = launch().kernel().grouping.wanted;
    heat.picture = launch().kernel().grouping.picture;
    heat.tile = {static_cast<int>(tile[0]), static_cast<int>(tile[1])};
    heat.tiles = {(heat.picture.width - 1) / heat.tile.width + 1,
                  (heat.picture.height - 1) / heat.tile.height + 1};
    heat.ms.assign(heat.tiles.area(), HUGE_VAL);
    const Stopwatch elapsed;
    for (int pass = 0; pass < min_passes || (pass < max_passes && elapsed.ms() < heat_budget_ms); ++pass) {
        for (std::size_t i = 0; i < heat.ms.size(); ++i) {
            if (request.stop.stop_requested()) throw Cancelled{};
            // Tiles at the edges are moved inwards, so that every tile has the same number of work-items.
            const Extent offset{
                std::min(i % heat.tiles.width * tile[0], wanted[0] - std::min(wanted[0], tile[0])),
                std::min(i / heat.tiles.width * tile[1], wanted[1] - std::min(wanted[1], tile[1]))};
            // Without this untimed launch, the first tile of each row would pay for filling the cache.
            run.launch_part(index, frame_inputs, {offset, tile});
            const double ms = engine.executor().time_of([&] {
                return run.launch_part(index, frame_inputs, {offset, tile});
            });
            heat.ms[i] = std::min(heat.ms[i], ms);  // noise can only make a time longer
        }
    }
    return heat;
}

}  // namespace cleave
