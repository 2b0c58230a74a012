#include "compiler/schedule/result_bands.hpp"

#include <algorithm>

#include "core/rounding.hpp"

namespace cleave {

void plan_result_in_bands(Plan& plan, int compute_units) {
    if (plan.launches.empty() || !plan.states.empty() || !plan.histories.empty() || plan.is_tiled()) return;
    const Launch& last = plan.launches.back();
    const auto uses_result = [&](const Launch& launch) {
        return std::ranges::count(launch.buffers(), plan.result);
    };
    const auto is_last_loop = [&](const Loop& loop) { return loop.end == plan.launches.size(); };
    if (!last.is_kernel() || !last.kernel().code.is_generated() ||
        last.written != std::vector{plan.result.value()} ||
        std::ranges::count_if(plan.launches, uses_result) > 1 ||
        std::ranges::any_of(plan.loops, is_last_loop))
        return;
    // A band is whole rows of work-groups, and has enough of them to keep the device busy.
    constexpr int least_pixels = 1 << 20;
    const Size tile = last.kernel().grouping.tile.value();
    const int groups_down = std::max(ceil_div(ceil_div(least_pixels, plan.size.width), tile.height),
                                     ceil_div(compute_units, ceil_div(plan.size.width, tile.width)));
    int& rows = plan.buffers[*plan.result].layout.size.height;
    rows = std::min(rows, groups_down * tile.height);
}

}  // namespace cleave
