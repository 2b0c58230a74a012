#include "model/machine/machine.hpp"

#include <algorithm>
#include <utility>

#include "model/limits.hpp"
#include "runtime/launch_pacer.hpp"

namespace cleave::model {
namespace {

/// What the interpreter spends on an operation before it comes to the lanes.
constexpr Work overhead = 80;

}  // namespace

Machine::Machine(std::span<const SourceLocation> lines, const LaunchShape& launch_shape, std::stop_token stop)
    : shape(launch_shape), counter(lines.size()), findings(lines, launch_shape), stop_(std::move(stop)) {}

Bits Machine::add_memory(Memory memory) {
    if (memory.data == nullptr) {
        const std::size_t copies = memory.space == AddressSpace::Private ? shape.group_items() : 1;
        const std::size_t bytes = std::min(memory.bytes, max_working_bytes) * copies;
        const bool has_origins = memory.space == AddressSpace::Private || memory.space == AddressSpace::Local;
        bytes_allocated_ += bytes * (2 + sizeof(Origin));
        constexpr std::size_t max_memories = (std::size_t{1} << (64 - pointer::offset_bits)) - 2;
        if (bytes_allocated_ > max_working_bytes || memories.size() >= max_memories)
            throw Stopped{Stopped::Reason::TooLarge, calling_line};
        memory.own.resize(bytes);
        memory.origins.resize(has_origins ? bytes : 0);
        memory.unset_bits.resize(memory.origins.size());
        memory.data = memory.own.data();
    }
    memories.push_back(std::move(memory));
    return pointer::to(memories.size() - 1);
}

void Machine::begin_group(Extent id, Work limit) {
    group = id;
    limit_ = limit;
    next_check_ = 0;
    group_lanes = mask =
        Mask::whole(shape.group_items()).where([&](std::size_t lane) { return shape.has_item(id, lane); });
    group_copies.clear();
    races.begin_group(id);
    findings.begin_group(id);
    work_ += 8 * shape.group_items();
    for (Memory& memory : memories) {
        if (memory.space != AddressSpace::Local) continue;
        std::ranges::fill(memory.origins, origin::unwritten);
        std::ranges::fill(memory.own, std::byte{});
        work_ += memory.bytes / 4;
    }
}

void Machine::run_uncounted(std::span<const std::function<void(Machine&)>> code) {
    const Counter counted = counter;
    const auto recorded = std::exchange(recorder, std::nullopt);
    mask = mask.where([](std::size_t lane) { return lane == 0; });
    for (const auto& each : code) each(*this);
    mask = group_lanes;
    counter = counted;
    recorder = recorded;
}

void Machine::operate(Site site, Work work) {
    counter.count_operation(line_of(site), mask);
    counter.count_idle_lanes(mask, group_lanes);
    if (recorder) recorder->add_operation(mask);
    spend(site, overhead + work);
}

Value Machine::operated(Site site, Value value, Work work_per_lane) {
    Work work = 0;
    for (const Column& column : value)
        work += overhead / 2 + (column.bits.is_uniform() ? 0 : work_per_lane * mask.count());
    operate(site, work);
    return value;
}

bool Machine::is_short_of_memory() const {
    return 2 * races.bytes_used() + bytes_allocated_ > max_working_bytes;
}

void Machine::check_limits(Site site) {
    constexpr Work work_between_checks = 100'000;
    if (stop_.stop_requested()) throw Cancelled{};
    if (work_ > limit_ || (recorder && recorder->is_full()))
        throw Stopped{Stopped::Reason::TooLong, line_of(site)};
    if (races.bytes_used() + bytes_allocated_ > max_working_bytes)
        throw Stopped{Stopped::Reason::TooLarge, line_of(site)};
    next_check_ = work_ + work_between_checks;
}

void Machine::begin_statement(Site site) {
    if (recorder && !site.is_in_helper) recorder->add_statement(site.line, mask);
}

Mask Machine::branch(Site site, const Column& test) {
    require_known(site, test, "decides a branch");
    Mask taken = !test.bits.is_uniform()
                     ? mask.where([bits = test.bits.reader()](std::size_t lane) { return bits[lane] != 0; })
                 : test.bits[0] != 0 ? mask
                                     : Mask(mask.group_items());
    if (taken.count() != mask.count()) taken.narrowed_at = line_of(site);
    if (taken.count() != mask.count() && !taken.empty() &&
        counter.lines()[line_of(site)].split < Split::Mixed)
        counter.note_split(line_of(site), split_of(mask, taken, shape, group));
    if (recorder && !site.is_in_helper) recorder->add_branch(site.line, mask, taken);
    spend(site, overhead + (test.bits.is_uniform() ? 0 : 2 * mask.count()));
    return taken;
}

// After a barrier that only some lanes reach, the model goes on as if all had, so that one fault is not
// reported again as many races.
void Machine::barrier(Site site, bool fences_local, bool fences_global) {
    const Line line = line_of(site);
    operate(site, 0);
    if (mask.count() != group_lanes.count()) {
        const std::size_t missing = group_lanes.without(mask).first();
        const auto left =
            std::ranges::find_if(returns, [&](const auto& each) { return each.first.contains(missing); });
        const bool has_returned = left != returns.end();
        findings.add_divergent_barrier(line, mask.first(), missing,
                                       has_returned ? left->second : mask.narrowed_at, has_returned);
    }
    races.pass_barrier(line, fences_local, fences_global);
    if (recorder) recorder->add_barrier(line, mask, group_lanes);
}

bool Machine::check_use(Site site, const Column& column, std::string_view use) {
    if (column.origins.is_uniform() && column.origins[0] <= origin::unfinished)
        return column.origins[0] == origin::unfinished;
    bool is_unfinished = false;
    Origin first_unwritten = origin::known;
    mask.for_each([&](std::size_t lane) {
        const Origin each = column.origins[lane];
        is_unfinished |= each == origin::unfinished;
        if (first_unwritten == origin::known && each >= origin::first_unwritten_read) first_unwritten = each;
    });
    if (first_unwritten != origin::known) findings.add_unwritten_use(first_unwritten, line_of(site), use);
    return is_unfinished;
}

void Machine::require_known(Site site, const Column& column, std::string_view use) {
    if (check_use(site, column, use)) throw Stopped{Stopped::Reason::NeedsFinishedInput, line_of(site)};
}

PerLane<Origin> Machine::origins_as_read(Site site, const PerLane<Origin>& origins, const std::string& name) {
    PerLane<Origin> simplest = origins.simplified(mask);
    if (simplest.is_uniform() && simplest[0] != origin::unwritten) return simplest;
    const Origin read = findings.origin_of_unwritten(line_of(site), name, 0);
    return PerLane<Origin>::generate(mask, [&](std::size_t lane) {
        return simplest[lane] == origin::unwritten ? read + static_cast<Origin>(lane) : simplest[lane];
    });
}

}  // namespace cleave::model
