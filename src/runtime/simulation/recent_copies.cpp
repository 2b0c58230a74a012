#include "runtime/simulation/recent_copies.hpp"

#include <algorithm>
#include <utility>

namespace cleave {

void RecentCopies::add(const Executor& executor, const Copy& running) {
    constexpr std::uint64_t max_copies = 4, max_bytes = std::uint64_t{256} << 20;
    const auto bytes_in = [](const Copy& copy) {
        std::uint64_t bytes = 0;
        for (const DeviceImage& state : copy.states) bytes += state.layout.bytes();
        return bytes;
    };
    const std::uint64_t allowed = std::min(max_bytes, executor.device().memory_limits().memory / 8);
    std::uint64_t total = bytes_in(running);
    if (total > allowed) return;
    for (const Copy& copy : copies_) total += bytes_in(copy);

    std::vector<DeviceImage> buffers;
    for (; copies_.size() >= max_copies || total > allowed; copies_.pop_front()) {
        total -= bytes_in(copies_.front());
        buffers = std::move(copies_.front().states);
    }
    if (!std::ranges::equal(buffers, running.states, {}, &DeviceImage::layout, &DeviceImage::layout)) {
        buffers.clear();
        for (const DeviceImage& state : running.states) buffers.push_back(executor.allocate(state.layout));
    }
    for (std::size_t i = 0; i < buffers.size(); ++i)
        executor.queue().enqueueCopyBuffer(running.states[i].buffer, buffers[i].buffer, 0, 0,
                                           buffers[i].layout.bytes());
    copies_.push_back({running.steps, running.history, std::move(buffers)});
}

const RecentCopies::Copy* RecentCopies::go_back_to(std::int64_t steps) {
    const auto found = std::ranges::find(copies_, steps, &Copy::steps);
    if (found == copies_.end()) return nullptr;
    copies_.erase(found + 1, copies_.end());
    return &copies_.back();
}

std::vector<std::int64_t> RecentCopies::steps() const {
    std::vector<std::int64_t> steps(copies_.size());
    std::ranges::transform(copies_, steps.begin(), &Copy::steps);
    return steps;
}

}  // namespace cleave
