#include "runtime/preflight/launch_timeout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

/// Returns how long to wait for a launch. Ending the child may leave its kernel running on a GPU, so each
/// abandoned launch would cause a reset of its own. On a GPU, the wait is therefore longer than drivers'
/// watchdogs allow.
double timeout_s(const PreflightRequest& request, const Device& device) {
    constexpr double past_watchdogs_s = 12;
    return device.is_cpu() ? request.limit_s : std::max(request.limit_s, past_watchdogs_s);
}

/// Waits for a command, and returns whether it finished in time. A driver may compile a kernel before
/// starting it, and that time does not count. Some GPU drivers never report that a kernel has started, so
/// GPUs are allowed less time for compiling.
bool finishes_in_time(const cl::Event& event, double limit_s, const Device& device) {
    const double compiling_ms = device.is_cpu() ? 30'000 : 5000;
    const Stopwatch waiting;
    for (Stopwatch running; !is_complete(event);) {
        const bool has_started = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_RUNNING;
        if (!has_started && waiting.ms() < compiling_ms) running = {};
        if (running.ms() > 1000 * limit_s) return false;
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(0.05 + waiting.ms() / 50));
    }
    return true;
}

/// Divides a launch's work-groups into rectangles, from left to right and from top to bottom.
class LaunchSplitter {
public:
    explicit LaunchSplitter(const KernelCall& call)
        : group_(call.group_size.value_or(Extent{1, 1})),
          across_(call.items[0] / group_[0]),
          total_(across_ * (call.items[1] / group_[1])) {}

    std::size_t total() const { return total_; }
    bool are_done() const { return done_ == total_; }
    double share_done() const { return static_cast<double>(done_) / static_cast<double>(total_); }

    /// Returns the next rectangle, which has at most `most` groups.
    LaunchPacer::Piece next(std::size_t most) {
        const std::size_t x = done_ % across_, y = done_ / across_;
        const std::size_t width = std::min(most, across_ - x),
                          height = width < across_ ? 1 : std::min(most, total_ - done_) / across_;
        done_ += width * height;
        return {{x * group_[0], y * group_[1]}, {width * group_[0], height * group_[1]}};
    }

private:
    Extent group_;
    std::size_t across_, total_, done_ = 0;
};

/// Returns the minimum and the maximum number of work-groups in a part.
std::pair<std::size_t, std::size_t> part_sizes(const KernelCall& call, std::size_t total,
                                               const Device& device, bool in_small_parts) {
    // If PoCL chooses the work-group size, it recompiles for each size of part, so the launch runs whole.
    if (!in_small_parts &&
        (call.slicing == KernelCall::Slicing::None || (device.is_cpu() && !call.group_size)))
        return {total, total};
    std::size_t least = groups_to_fill(device) * (call.group_size ? 1 : 64);
    // Whole rows of groups need no offset, for which PoCL would compile the kernel again.
    if (!in_small_parts && device.is_cpu() && call.slicing == KernelCall::Slicing::ByOrigin)
        least = std::max(least, call.items[0] / call.group_size.value()[0]);
    // A large part may reach a costly region after a cheap one, and be mistaken for a hang. With small parts,
    // there are as many as can be launched in about a second.
    return {least, std::max(least, total / (in_small_parts ? 8192 : 8))};
}

/// Returns the share of the launch after which its time counts against the timeout. The share is infinite if
/// the launch must finish.
double counted_from(const Launch& launch, const PreflightRequest& request) {
    if (!request.in_small_parts) return 0;
    const Strings& stages = request.stop_after.stages;
    return std::ranges::find_first_of(launch.stages, stages) != launch.stages.end() ? request.stop_after.share
                                                                                    : INFINITY;
}

}  // namespace

PreflightReport launch_with_timeout(const Executor& executor, PlanRunner& runner, std::size_t index,
                                    const FrameInputs& frame_inputs, const PreflightRequest& request) {
    constexpr double part_ms = 50;
    const Launch& launch = runner.plan().launches[index];
    LaunchSplitter parts(launch.kernel());
    const auto [least, most] =
        part_sizes(launch.kernel(), parts.total(), executor.device(), request.in_small_parts);
    const double wait_s = timeout_s(request, executor.device()), start = counted_from(launch, request);
    double total_ms = 0, counted_ms = 0;
    runner.clear_for(index);
    for (std::size_t wanted = least; !parts.are_done();) {
        const double done = parts.share_done();
        if (counted_ms > 1000 * request.limit_s)
            return {PreflightReport::Slow, index, total_ms + counted_ms * (1 - done) / (done - start)};
        const cl::Event event = runner.launch_part(index, frame_inputs, parts.next(wanted));
        const Stopwatch waited;
        try {
            executor.queue().flush();
            if (!finishes_in_time(event, wait_s, executor.device()))
                return {
                    .kind = PreflightReport::Hung, .launch = index, .ms = 1000 * wait_s, .share_done = done};
        } catch (const cl::Error& error) {
            return {
                .kind = PreflightReport::Lost, .launch = index, .ms = waited.ms(), .error = describe(error)};
        }
        const double ms = executor.clock().is_running() ? executor.clock().ms_of(event) : waited.ms();
        total_ms += ms;
        if (done >= start) counted_ms += ms;
        const double growth = std::min(4.0, part_ms / std::max(ms, 1e-3));
        wanted = std::clamp(static_cast<std::size_t>(growth * static_cast<double>(wanted)), least, most);
    }
    return {PreflightReport::Passed, index, total_ms};
}

void allow_small_parts(KernelCall& call, const Device& device, const Catalogue& catalogue) {
    if (call.slicing == KernelCall::Slicing::None)
        call.code.source = KernelSource(
            fmt::format("#define CLEAVE_ITEMS_X {}\n#define CLEAVE_ITEMS_Y {}\n{}\n{}", call.items[0],
                        call.items[1], catalogue.engine_source("in_parts.h"), call.code.source.text()));
    // A CPU runs a group's work-items one after another, so groups of one make the shortest parts.
    if (device.is_cpu() && (!call.group_size || !call.grouping.fixed_because)) call.group_size = Extent{1, 1};
}

}  // namespace cleave
