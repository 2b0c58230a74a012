#include "engine/watched_launch.hpp"

#include <algorithm>
#include <thread>

#include "core/stopwatch.hpp"

namespace cleave {
namespace {

/// Whether it finished in time. A driver may compile before it starts a kernel, which does not count. But
/// some GPUs' drivers never say that one has started, so they get less time for that.
bool finishes(const cl::Event& event, double limit_s, const Device& device) {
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

/// Hands out a launch's work-groups in reading order, as rectangles.
class Parts {
public:
    explicit Parts(const Launch& launch)
        : group_(launch.group_size.value_or(Extent{1, 1})),
          across_(launch.items[0] / group_[0]),
          total_(across_ * (launch.items[1] / group_[1])) {}

    std::size_t total() const { return total_; }
    std::size_t done() const { return done_; }

    /// At most that many groups.
    Pacer::Piece next(std::size_t most) {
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

/// The least and the most work-groups in a part.
std::pair<std::size_t, std::size_t> part_sizes(const Launch& launch, std::size_t total, const Device& device,
                                               bool by_single_groups) {
    // A large part could meet a costly region after a cheap one, and be taken for a hang.
    if (by_single_groups) return {1, total / 64 + 1};
    // Left to choose the groups, PoCL compiles again for each size of part.
    if (launch.slicing == Launch::Slicing::None || (device.is_cpu() && !launch.group_size))
        return {total, total};
    const std::size_t least = groups_to_fill(device) * (launch.group_size ? 1 : 64);
    return {least, std::max(least, total / 8)};
}

}  // namespace

TrialNews watch_launch(const Executor& executor, Run& run, std::size_t index, const Moment& moment,
                       const TrialOrder& order) {
    constexpr double part_ms = 50;
    const Launch& launch = run.plan().launches[index];
    Parts parts(launch);
    const auto [least, most] = part_sizes(launch, parts.total(), executor.device(), order.by_single_groups);
    TrialNews news{TrialNews::Passed, index};
    run.clear_for(index);
    for (std::size_t wanted = least; parts.done() < parts.total(); news.made_progress = true) {
        if (news.ms > 1000 * order.limit_s) {
            news.kind = TrialNews::Slow;
            news.ms *= static_cast<double>(parts.total()) / static_cast<double>(parts.done());
            break;
        }
        const cl::Event event = run.launch_part(index, moment, parts.next(wanted));
        const Stopwatch waited;
        try {
            executor.queue().flush();
            if (!finishes(event, order.limit_s, executor.device())) {
                news.kind = TrialNews::Hung;
                break;
            }
        } catch (const cl::Error& error) {
            return {.kind = TrialNews::Lost, .launch = index, .ms = waited.ms(), .error = describe(error)};
        }
        const double ms = executor.clock().is_running() ? executor.clock().ms_of(event) : waited.ms();
        news.ms += ms;
        const double growth = std::min(4.0, part_ms / std::max(ms, 1e-3));
        wanted = std::clamp(static_cast<std::size_t>(growth * static_cast<double>(wanted)), least, most);
    }
    return news;
}

void allow_single_groups(Launch& launch, const Device& device, const Catalogue& catalogue) {
    if (launch.slicing == Launch::Slicing::None)
        launch.source =
            fmt::format("#define CLEAVE_ITEMS_X {}\n#define CLEAVE_ITEMS_Y {}\n{}\n{}", launch.items[0],
                        launch.items[1], catalogue.engine_source("in_parts.h"), launch.source);
    // A CPU runs a group's work-items one after another.
    if (!launch.group_size || (device.is_cpu() && launch.grouping.fixed_because.empty()))
        launch.group_size = Extent{1, 1};
}

}  // namespace cleave
