// This file has the part of PlanRunner that runs a launch on only some of its rows at a time.

#include <variant>

#include "core/error.hpp"
#include "core/rounding.hpp"
#include "runtime/plan_runner.hpp"
#include "runtime/tile_runner.hpp"

namespace cleave {

void PlanRunner::run_in_tiles(std::size_t index, const LaunchInputs& launch_inputs) {
    TileRunner tile_runner(
        executor_, plan_, plan_.launches[index],
        [&](std::size_t wanted) -> const DeviceImage& { return buffer(wanted, index, launch_inputs.turn); });
    tile_runner.run([&](std::size_t first, std::size_t count) {
        run_item_rows(index, launch_inputs, first, count, std::bind_front(&TileRunner::bind, &tile_runner));
    });
}

void PlanRunner::run_last_on_rows(const FrameInputs& frame_inputs, int top, int bottom) {
    const KernelCall& call = plan_.launches.back().kernel();
    const std::size_t group_rows = call.grouping.tile.value().height,
                      group_items = call.group_size.value()[1];
    run_item_rows(plan_.launches.size() - 1, inputs_of(frame_inputs), top / group_rows * group_items,
                  ceil_div(bottom - top, group_rows) * group_items, [&](cl::Kernel& kernel) {
                      for (cl_uint i = 0; i < call.arguments.size(); ++i)
                          if (std::holds_alternative<argument::RowsHeld>(call.arguments[i]))
                              kernel.setArg(i, cl_int2{{top, bottom}});
                  });
}

void PlanRunner::run_item_rows(std::size_t index, const LaunchInputs& launch_inputs, std::size_t first,
                               std::size_t count, const std::function<void(cl::Kernel&)>& bind_rows) {
    Launch part = plan_.launches[index];
    part.kernel().items[1] = count;
    pacer_.launch(index, part, [&](LaunchPacer::Piece piece, const cl::CommandQueue& queue) {
        piece.offset[1] += first;
        bind(index, launch_inputs, piece);
        bind_rows(kernels_[index]);
        return enqueue_kernel(index, {}, piece.items, queue);
    });
    pacer_.end_frame();
    pacer_.finish();
}

void PlanRunner::require_whole_pictures(std::size_t index) const {
    if (const Launch& launch = plan_.launches[index]; launch.is_kernel() && launch.kernel().in_tiles)
        throw Error("this needs whole pictures, and {} holds them only in tiles; try a smaller input or size",
                    executor_.device().name);
}

}  // namespace cleave
