#include "runtime/launch_pacer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/rounding.hpp"

namespace cleave {
namespace {

/// Two slices are queued, one running and one waiting, so that the device is never idle.
constexpr double queued_ms = 2 * LaunchPacer::slice_ms;
constexpr std::size_t max_pending = 512;

/// On drivers where timing is costly, a launch under `short_launch_ms` is timed once in `frames_per_timing`
/// frames.
constexpr double short_launch_ms = 1;
constexpr int frames_per_timing = 8;

}  // namespace

// A GPU needs several work-groups on each compute unit to hide memory latency.
std::size_t groups_to_fill(const Device& device) {
    return std::size_t{device.compute_units} * (device.is_cpu() ? 1 : 4);
}

void LaunchPacer::begin_frame(std::stop_token stop, bool times_all) {
    stop_ = std::move(stop);
    times_all_ = times_all || frames_ == 0;
    frames_ = (frames_ + 1) % frames_per_timing;
    for (Pending& pending : pending_) pending.is_in_frame = false;
    while (!pending_.empty() && is_complete(pending_.front().event)) await_oldest();
    for (Record& record : records_) {
        record.cost.frame_ms = 0;
        record.cost.launches = 0;
    }
}

void LaunchPacer::end_frame() {
    finish_untimed();
    executor_.queue().flush();
}

void LaunchPacer::launch(std::size_t index, const Launch& launch, const Enqueue& enqueue) {
    Record& record = records_[index];
    ++record.cost.launches;
    if (may_go_untimed(index, launch)) return launch_untimed(index, launch, enqueue);
    finish_untimed();
    const double whole_ms = record.whole_ms;
    if (launch.can_be_sliced() && (whole_ms == 0 || whole_ms > 2 * slice_ms))
        return slice(index, launch.kernel(), enqueue);
    wait_for_queue_space();
    record.cost.slices = 1;
    launch_timed({index, 1, whole_ms, true, true}, whole_of(launch), enqueue);
}

// The last launch is always timed unless it is repeated, because the frame waits for it anyway. It also
// writes the shared texture, which only the queue that acquired it may use.
bool LaunchPacer::may_go_untimed(std::size_t index, const Launch& launch) const {
    const Cost& cost = records_[index].cost;
    const bool is_last = index + 1 == records_.size() && cost.launches == 1;
    return !times_all_ && executor_.untimed_queue() != nullptr && launch.is_kernel() &&
           !launch.kernel().in_tiles && !is_last && cost.launch_ms.value_or(HUGE_VAL) < short_launch_ms;
}

void LaunchPacer::launch_untimed(std::size_t index, const Launch& launch, const Enqueue& enqueue) {
    if (untimed_ms_ > queued_ms) finish_untimed();
    if (stop_.stop_requested()) throw Cancelled{};
    if (!untimed_ms_) executor_.finish();
    Cost& cost = records_[index].cost;
    untimed_ms_ = untimed_ms_.value_or(0) + *cost.launch_ms;
    cost.frame_ms += *cost.launch_ms;
    cost.slices = 1;
    enqueue(whole_of(launch), *executor_.untimed_queue());
}

void LaunchPacer::finish_untimed() {
    if (std::exchange(untimed_ms_, std::nullopt)) executor_.finish(*executor_.untimed_queue());
}

void LaunchPacer::launch_timed(Pending pending, const Piece& piece, const Enqueue& enqueue) {
    const auto submit = [&] { return pending.event = enqueue(piece, executor_.queue()); };
    if (executor_.clock().is_running())
        submit();
    else
        pending.host_ms = executor_.time_of(submit);
    pending_ms_ += pending.expected_ms;
    pending_.push_back(std::move(pending));
}

void LaunchPacer::add_host_time(std::size_t index, double ms) {
    Cost& cost = records_[index].cost;
    ++cost.launches;
    cost.frame_ms += ms;
    if (stop_.stop_requested()) throw Cancelled{};
}

// A slice consists of whole rows of work-groups. If the launch is far wider than it is tall, and is sliced by
// offset, a slice consists of columns instead.
void LaunchPacer::slice(std::size_t index, const KernelCall& call, const Enqueue& enqueue) {
    Record& record = records_[index];
    const Extent group = call.group_size.value_or(Extent{1, 1});
    const Extent groups{call.items[0] / group[0], call.items[1] / group[1]};
    const std::size_t axis =
        call.slicing == KernelCall::Slicing::ByOffset && groups[0] > 16 * groups[1] ? 0 : 1;
    const std::size_t rows = groups.at(axis), across = groups.at(1 - axis),
                      least = ceil_div(groups_to_fill(executor_.device()), across);
    record.cost.slices = 0;
    if (record.extrapolated_ms == 0) record.extrapolated_ms = record.whole_ms;
    double share = record.whole_ms > 0 ? 1 : 0;  // without an estimate, start with the smallest slice
    for (std::size_t done = 0; done < rows;) {
        wait_for_queue_space();
        // Later rows may cost far more than earlier ones, so a slice is at most four times the previous one.
        share = std::min(4 * share, record.extrapolated_ms > 0 ? slice_ms / record.extrapolated_ms : 1);
        std::size_t count =
            std::max<std::size_t>(1, std::llround(share * static_cast<double>(rows)) / least) * least;
        // A driver that chooses the work-group size may recompile for each new global size.
        if (!call.group_size) count = std::bit_floor(count);
        count = std::min(count, rows - done);
        share = static_cast<double>(count) / static_cast<double>(rows);

        Piece piece{{0, 0}, call.items};
        piece.offset.at(axis) = done * group.at(axis);
        piece.items.at(axis) = count * group.at(axis);
        launch_timed({index, share, share * record.extrapolated_ms, done == 0, done + count == rows}, piece,
                     enqueue);
        done += count;
        ++record.cost.slices;
        if (record.extrapolated_ms == 0) finish();
    }
}

void LaunchPacer::wait_for_queue_space() {
    while (pending_.size() >= max_pending || (pending_.size() > 1 && pending_ms_ > queued_ms - slice_ms / 2))
        await_oldest();
    if (stop_.stop_requested()) throw Cancelled{};
}

void LaunchPacer::finish() {
    if (!pending_.empty()) executor_.wait(pending_.back().event);
    while (!pending_.empty()) await_oldest();
}

void LaunchPacer::await_oldest() {
    const Pending oldest = pending_.front();
    pending_.pop_front();
    pending_ms_ -= oldest.expected_ms;
    if (!is_complete(oldest.event)) executor_.wait(oldest.event);
    const double ms =
        std::max(1e-6, oldest.host_ms ? *oldest.host_ms : executor_.clock().ms_of(oldest.event));
    Record& record = records_[oldest.index];
    record.extrapolated_ms = ms / oldest.share;
    record.partial_ms = ms + (oldest.is_first ? 0 : record.partial_ms);
    if (oldest.is_last) record.cost.launch_ms = record.whole_ms = record.partial_ms;
    if (oldest.is_in_frame) record.cost.frame_ms += ms;
}

}  // namespace cleave
