#include "plan/memory_limits.hpp"

#include <algorithm>

#include "core/rounding.hpp"

namespace cleave {
namespace {

std::uint64_t total_bytes(std::span<const BufferLayout> layouts) {
    std::uint64_t total = 0;
    for (const BufferLayout& layout : layouts) total += layout.bytes();
    return total;
}

std::uint64_t largest_bytes(std::span<const BufferLayout> layouts) {
    return layouts.empty() ? 0 : std::ranges::max(layouts, {}, &BufferLayout::bytes).bytes();
}

}  // namespace

bool MemoryLimits::holds(std::span<const BufferLayout> layouts) const {
    return largest_bytes(layouts) <= largest_allocation && total_bytes(layouts) <= memory;
}

std::string MemoryLimits::shortfall(std::span<const BufferLayout> layouts) const {
    const auto in_mib = [](std::uint64_t bytes) { return ceil_div(bytes, 1U << 20); };
    if (largest_bytes(layouts) > largest_allocation)
        return fmt::format("{} MiB in one piece, and {} allows {} MiB", in_mib(largest_bytes(layouts)),
                           device, largest_allocation >> 20);
    return fmt::format("{} MiB in all, and {} has {} MiB", in_mib(total_bytes(layouts)), device,
                       memory >> 20);
}

std::vector<BufferLayout> resident_layouts(const Plan& plan) {
    std::vector<BufferLayout> layouts;
    for (const PlannedBuffer& buffer : plan.buffers)
        if (!buffer.is_spilled) layouts.push_back(buffer.layout);
    return layouts;
}

}  // namespace cleave
