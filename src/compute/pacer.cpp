#include "compute/pacer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/rounding.hpp"

namespace cleave {
namespace {

/// One slice runs while the next waits, so the device never stands idle.
constexpr double queued_ms = 2 * Pacer::slice_ms;
constexpr std::size_t most_pending = 512;

/// A GPU needs several work-groups on each unit to hide its waits for memory.
std::size_t groups_to_fill(const Device& device) {
    return std::size_t{device.compute_units} * (device.is_cpu() ? 1 : 4);
}

}  // namespace

void Pacer::begin_frame(std::stop_token stop) {
    stop_ = std::move(stop);
    for (Pending& pending : pending_) pending.is_in_frame = false;
    while (!pending_.empty() && is_complete(pending_.front().event)) await_oldest();
    for (Record& record : records_) {
        record.cost.frame_ms = 0;
        record.cost.launches = 0;
    }
}

void Pacer::launch(std::size_t index, const Launch& launch, const Enqueue& enqueue) {
    Cost& cost = records_[index].cost;
    ++cost.launches;
    if (launch.slicing != Launch::Slicing::None && cost.launch_ms.value_or(HUGE_VAL) > 2 * slice_ms)
        return slice(index, launch, enqueue);
    make_room();
    cost.slices = 1;
    pending_.push_back({index, enqueue({{0, 0}, launch.items}), 1, cost.launch_ms.value_or(0), true, true});
    pending_ms_ += pending_.back().expected_ms;
}

void Pacer::add_host_time(std::size_t index, double ms) {
    Cost& cost = records_[index].cost;
    ++cost.launches;
    cost.frame_ms += ms;
    if (stop_.stop_requested()) throw Cancelled{};
}

// Slices are whole rows of work-groups, unless there are more of those across than down.
void Pacer::slice(std::size_t index, const Launch& launch, const Enqueue& enqueue) {
    Record& record = records_[index];
    const Extent group = launch.group_size.value_or(Extent{1, 1});
    const Extent groups{launch.items[0] / group[0], launch.items[1] / group[1]};
    const std::size_t axis =
        launch.slicing == Launch::Slicing::ByOffset && groups[0] > 16 * groups[1] ? 0 : 1;
    const std::size_t rows = groups.at(axis), across = groups.at(1 - axis),
                      least = parts_to_cover(groups_to_fill(executor_.device()), across);
    record.cost.slices = 0;
    double share = record.cost.launch_ms ? 1 : 0;  // one that has never been timed begins with the least
    for (std::size_t done = 0; done < rows;) {
        make_room();
        // The rows ahead may cost far more than those behind, so a slice grows only fourfold.
        share = std::min(4 * share, record.share_ms > 0 ? slice_ms / record.share_ms : 1);
        std::size_t count =
            std::max<std::size_t>(1, std::llround(share * static_cast<double>(rows)) / least) * least;
        // A driver that picks the work-groups may compile anew for each size that it is given.
        if (!launch.group_size) count = std::bit_floor(count);
        count = std::min(count, rows - done);
        share = static_cast<double>(count) / static_cast<double>(rows);

        Piece piece{{0, 0}, launch.items};
        piece.offset.at(axis) = done * group.at(axis);
        piece.items.at(axis) = count * group.at(axis);
        pending_.push_back(
            {index, enqueue(piece), share, share * record.share_ms, done == 0, done + count == rows});
        pending_ms_ += pending_.back().expected_ms;
        done += count;
        ++record.cost.slices;
        if (record.share_ms == 0) finish();
    }
}

void Pacer::make_room() {
    while (pending_.size() >= most_pending || (pending_.size() > 1 && pending_ms_ > queued_ms - slice_ms / 2))
        await_oldest();
    if (stop_.stop_requested()) throw Cancelled{};
}

void Pacer::finish() {
    if (!pending_.empty()) executor_.wait(pending_.back().event);
    while (!pending_.empty()) await_oldest();
}

void Pacer::await_oldest() {
    const Pending oldest = pending_.front();
    pending_.pop_front();
    pending_ms_ -= oldest.expected_ms;
    if (!is_complete(oldest.event)) executor_.wait(oldest.event);
    const double ms = std::max(1e-6, device_ms(oldest.event));
    Record& record = records_[oldest.index];
    record.share_ms = ms / oldest.share;
    record.partial_ms = ms + (oldest.is_first ? 0 : record.partial_ms);
    if (oldest.is_last) record.cost.launch_ms = record.partial_ms;
    if (oldest.is_in_frame) record.cost.frame_ms += ms;
}

}  // namespace cleave
