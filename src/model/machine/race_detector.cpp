#include "model/machine/race_detector.hpp"

#include <algorithm>
#include <utility>

namespace cleave::model {
namespace {

bool is_atomic(AccessKind kind) {
    return kind >= AccessKind::Atomic;
}

/// Returns the side that is a plain read, if the other is a checking atomic.
const Race::Side* read_beside_atomic(const Race& race) {
    if (race.earlier.kind == AccessKind::Read && race.later.kind == AccessKind::CheckingAtomic)
        return &race.earlier;
    if (race.later.kind == AccessKind::Read && race.earlier.kind == AccessKind::CheckingAtomic)
        return &race.later;
    return nullptr;
}

}  // namespace

void RaceDetector::begin_group(Extent group) {
    group_start_ = barrier_interval_ = local_fence_ = global_fence_ = ++interval_;
    groups_.push_back({group, interval_});
    repeated_writes_.clear();
}

void RaceDetector::pass_barrier(Line line, bool fences_local, bool fences_global) {
    barrier_interval_ = ++interval_;
    if (fences_local) local_fence_ = interval_;
    if (fences_global) global_fence_ = interval_;
    last_barrier_ = line;
    std::erase_if(repeated_writes_, [&](const auto& write) {
        return fences_local && std::get<0>(write)->space == AddressSpace::Local;
    });
}

void RaceDetector::finish_atomic(bool may_be_lock) {
    GroupTimes& group = groups_.back();
    group.atomics = {++interval_, group.atomics[0]};
    if (may_be_lock || has_fence_) group.lock = interval_;
}

const RaceDetector::GroupTimes& RaceDetector::group_at(Interval interval) const {
    return *(std::ranges::upper_bound(groups_, interval, {}, &GroupTimes::start) - 1);
}

// It takes an atomic after the first access to release it, and another before the second to acquire it.
bool RaceDetector::may_be_locked(Record earlier, Record now) const {
    if (is_atomic(static_cast<AccessKind>(earlier.kind)) || is_atomic(static_cast<AccessKind>(now.kind)))
        return false;
    const Interval release = group_at(earlier.interval).atomics[earlier.interval >= group_start_ ? 1 : 0];
    return release > earlier.interval && groups_.back().lock > earlier.interval;
}

RaceDetector::Shadow& RaceDetector::shadow_of(const Memory& memory) {
    const auto known = std::ranges::find(shadows_, &memory, &Shadow::memory);
    return known != shadows_.end() ? *known : shadows_.emplace_back(Shadow{&memory});
}

RaceDetector::Cell& RaceDetector::cell_at(Shadow& shadow, std::size_t index) {
    constexpr std::size_t page_cells = std::tuple_size_v<Page>;
    if (shadow.pages.empty()) {
        shadow.pages.resize((shadow.memory->bytes >> shadow.cell_shift) / page_cells + 1);
        bytes_used_ += shadow.pages.size() * sizeof(void*);
    }
    std::unique_ptr<Page>& page = shadow.pages[index / page_cells];
    if (!page) {
        page = std::make_unique<Page>();
        bytes_used_ += sizeof(Page);
    }
    return (*page)[index % page_cells];
}

// Most kernels touch only whole words, and then a cell for each byte would cost four times as much.
void RaceDetector::split_into_bytes(Shadow& shadow) {
    const auto words = std::exchange(shadow.pages, {});
    shadow.cell_shift = 0;
    for (std::size_t page = 0; page < words.size(); ++page) {
        if (!words[page]) continue;
        const std::size_t page_bytes = 4 * words[page]->size(), first = page * page_bytes;
        for (std::size_t byte = first; byte < std::min(first + page_bytes, shadow.memory->bytes); ++byte)
            cell_at(shadow, byte) = (*words[page])[(byte - first) / 4];
    }
}

void RaceDetector::access(Target target, std::size_t bytes, AccessKind kind, Effect effect, std::size_t lane,
                          Line line) {
    Shadow& shadow = shadow_of(*target.memory);
    if (shadow.cell_shift != 0 && (target.offset | bytes) % 4 != 0) split_into_bytes(shadow);
    const Record now{interval_, static_cast<std::uint32_t>(lane) & 1023, static_cast<std::uint32_t>(kind) & 3,
                     line & 0xfffff};
    for (const std::size_t end = target.offset + bytes; target.offset < end;
         target.offset += 1 << shadow.cell_shift)
        access_cell(cell_at(shadow, target.offset >> shadow.cell_shift), target, now, effect);
}

bool RaceDetector::is_unordered(Record earlier, Record now, const Memory& memory) const {
    const bool is_local = memory.space == AddressSpace::Local;
    if (earlier.interval < group_start_) return earlier.interval != 0 && !is_local;
    return earlier.lane != now.lane && earlier.interval >= (is_local ? local_fence_ : global_fence_);
}

void RaceDetector::remember(RecordPair& pair, Record now, const Memory& memory) const {
    const bool keeps_other_group = pair[1].interval < group_start_ && is_unordered(pair[1], now, memory);
    if (!keeps_other_group && is_unordered(pair[0], now, memory)) pair[1] = pair[0];
    pair[0] = now;
}

void RaceDetector::access_cell(Cell& cell, Target target, Record now, Effect effect) {
    const Memory& memory = *target.memory;
    const auto kind = static_cast<AccessKind>(now.kind);
    const bool sets_atomically = is_atomic(kind) && effect.overwrites;
    if (is_unordered(cell.write, now, memory) &&
        !(sets_atomically && is_atomic(static_cast<AccessKind>(cell.write.kind)))) {
        if (kind == AccessKind::Write && !effect.changes)
            repeated_writes_.insert({&memory, target.offset, std::size_t{now.lane}});
        else if (kind != AccessKind::Read ||
                 !repeated_writes_.contains({&memory, target.offset, std::size_t{now.lane}}))
            add_race(target, cell.write, now);
    }
    if (!is_atomic(kind))
        for (const Record atomic : cell.atomics)
            if (is_unordered(atomic, now, memory)) add_race(target, atomic, now);
    if (kind == AccessKind::CheckingAtomic)
        for (const Record observer : cell.observers)
            if (observer.interval >= barrier_interval_ &&
                static_cast<AccessKind>(observer.kind) == AccessKind::Read)
                rechecked_reads_.try_emplace({&memory, Line{observer.line}}, Evidence::Run);
    if (!effect.changes) return remember(cell.observers, now, memory);

    for (const Record observer : cell.observers)
        if (is_unordered(observer, now, memory) &&
            !(is_atomic(kind) && is_atomic(static_cast<AccessKind>(observer.kind))))
            add_race(target, observer, now);
    if (is_atomic(kind) && !(sets_atomically && effect.is_first))
        remember(cell.atomics, now, memory);
    else
        cell.write = now;
}

void RaceDetector::add_race(Target target, Record earlier, Record now) {
    const auto side_of = [&](Record record) {
        return Race::Side{static_cast<AccessKind>(record.kind), record.line, group_at(record.interval).id,
                          record.lane};
    };
    const bool has_barrier_between = earlier.interval >= group_start_ && earlier.interval < barrier_interval_;
    const Race race{target.memory,
                    target.offset,
                    side_of(earlier),
                    side_of(now),
                    has_barrier_between ? last_barrier_ : no_line,
                    may_be_locked(earlier, now)};
    const auto [first, last] = std::minmax(race.earlier.line, race.later.line);
    if (known_.insert({target.memory, first, last, read_beside_atomic(race) != nullptr || race.may_be_locked})
            .second)
        races_.push_back(race);
}

std::vector<Race> RaceDetector::races() const {
    std::vector<Race> races = races_;
    std::erase_if(races, [&](const Race& race) {
        const Race::Side* read = read_beside_atomic(race);
        return read != nullptr && rechecked_reads_.contains({race.memory, read->line}) &&
               (!has_stored_guess_ || compared_.contains(race.memory));
    });
    return races;
}

}  // namespace cleave::model
