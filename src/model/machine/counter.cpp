#include "model/machine/counter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/rounding.hpp"

namespace cleave::model {
namespace {

/// Returns the step that at least half of the neighbouring lanes have between them.
std::optional<std::int64_t> usual_stride(std::span<const Target> lanes) {
    std::vector<std::int64_t> steps;
    for (std::size_t i = 1; i < lanes.size(); ++i)
        steps.push_back(from_bits<std::int64_t>(lanes[i].offset - lanes[i - 1].offset));
    for (const std::int64_t step : steps)
        if (2 * static_cast<std::size_t>(std::ranges::count(steps, step)) >= steps.size()) return step;
    return std::nullopt;
}

/// Fills `units` with the distinct sectors or words that the lanes touch. Each memory starts at a whole
/// sector, and in bank 0.
void find_units(std::vector<std::uintptr_t>& units, std::span<const Target> lanes,
                std::span<const Part> parts, std::size_t unit_bytes) {
    const int shift = std::countr_zero(unit_bytes);
    units.clear();
    for (const Part& part : parts) {
        const std::size_t last_byte = part.offset + bytes_of(part.scalar) - 1;
        for (const Target& lane : lanes) {
            const std::uintptr_t base = reinterpret_cast<std::uintptr_t>(lane.memory->data) * bank_count;
            for (std::size_t unit = (lane.offset + part.offset) >> shift;
                 unit <= (lane.offset + last_byte) >> shift; ++unit)
                if (units.empty() || units.back() != base + unit) units.push_back(base + unit);
        }
    }
    if (!std::ranges::is_sorted(units)) std::ranges::sort(units);
    units.erase(std::ranges::unique(units).begin(), units.end());
}

}  // namespace

LineCounts& LineCounts::operator+=(const LineCounts& other) {
    counts += other.counts;
    idled_lanes += other.idled_lanes;
    split = std::max(split, other.split);
    if (other.worst_global.cost > worst_global.cost) worst_global = other.worst_global;
    if (other.worst_local.cost > worst_local.cost) worst_local = other.worst_local;
    return *this;
}

void Counter::count_idle_lanes(const Mask& mask, const Mask& group) {
    if (mask.narrowed_at == no_line || mask.count() == mask.active_warps() * warp_size) return;
    std::size_t present = 0;
    for (std::size_t warp = 0; warp < mask.group_warps(); ++warp)
        if (mask.of_warp(warp) != 0) present += std::popcount(group.of_warp(warp));
    lines_[mask.narrowed_at].idled_lanes += present - mask.count();
}

Counts Counter::count_access(Line line, std::span<const Target> lanes, std::span<const Part> parts,
                             bool is_write) {
    const Memory& memory = *lanes[0].memory;
    const bool is_local = memory.space == AddressSpace::Local;
    std::size_t bytes = 0;
    for (const Part& part : parts) bytes += bytes_of(part.scalar);
    find_units(units_, lanes, parts, is_local ? bank_bytes : sector_bytes);

    Counts counts;
    std::uint64_t cost = 0;
    if (is_local) {
        std::array<int, bank_count> words{};
        for (const std::uintptr_t word : units_) ++words[word % bank_count];
        counts = {.local_accesses = lanes.size(), .bank_conflicts = std::ranges::max(words)};
        if (std::cmp_greater(counts.bank_conflicts, ceil_div(units_.size(), bank_count)))
            cost = counts.avoidable_conflicts = counts.bank_conflicts;
    } else {
        // A broadcast asks for more than is moved, and must not make up for the waste of another access.
        const std::size_t moved = units_.size() * sector_bytes, asked = std::min(moved, bytes * lanes.size());
        counts = {.global_accesses = lanes.size(), .bytes_asked = asked, .bytes_moved = moved};
        cost = moved - asked;
    }
    LineCounts& total = lines_[line];
    total.counts += counts;
    if (AccessPattern& worst = is_local ? total.worst_local : total.worst_global; cost > worst.cost)
        worst = {memory.name, is_write, bytes, lanes.size(), usual_stride(lanes), cost};
    return counts;
}

}  // namespace cleave::model
