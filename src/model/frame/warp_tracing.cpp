#include "model/frame/warp_tracing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/frame/launch_tally.hpp"
#include "model/limits.hpp"

namespace cleave::model {

WarpTrace trace_warp(const ModelKernel& kernel, const Command& command, std::span<FrameBuffer> buffers,
                     const WarpChoice& choice, const std::stop_token& stop) {
    const LaunchShape& shape = kernel.shape;
    WarpTrace trace{.launch = command.launch,
                    .kernel = kernel.function().name,
                    .source = kernel.source,
                    .groups = shape.groups(),
                    .group_size = shape.group_size};
    for (const std::size_t axis : {0, 1})
        trace.group[axis] =
            std::min(choice.group ? (*choice.group)[axis] : trace.groups[axis] / 2, trace.groups[axis] - 1);
    trace.warps = ceil_div(shape.group_items(), warp_size);
    trace.warp = std::min(choice.warp, trace.warps - 1);
    for (std::size_t i = 0, lane = trace.warp * warp_size; i < warp_size && lane < shape.group_items();
         ++i, ++lane) {
        trace.work_items[i] = shape.global_id(trace.group, lane);
        if (shape.has_item(trace.group, lane)) trace.lanes |= 1U << i;
    }

    LoadedKernel loaded(kernel, command, buffers, stop);
    WarpRecorder& recorder = loaded.machine.recorder.emplace(kernel.program->lines, trace.warp);
    try {
        loaded.run_group(trace.group, max_group_work);
    } catch (const Stopped& stopped) {
        trace.stopped = warning_at(kernel.program->lines[stopped.line], reason_for(stopped));
    }
    const bool is_full = recorder.is_full();
    trace.steps = recorder.take_steps();
    if (is_full)
        trace.stopped =
            warning_at(trace.steps.back().location,
                       fmt::format("only a warp's first {} steps are kept", WarpTrace::max_steps));
    trace.findings = findings_of(loaded.machine);
    return trace;
}

}  // namespace cleave::model
