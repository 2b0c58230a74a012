#include "model/machine/accesses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace cleave::model {
namespace {

// The host, like every GPU, puts a number's low byte first.
Bits read_bytes(const std::byte* from, std::size_t bytes) {
    Bits bits = 0;
    bytes == 4 ? std::memcpy(&bits, from, 4) : std::memcpy(&bits, from, bytes);
    return bits;
}

void write_bytes(std::byte* to, std::size_t bytes, Bits bits) {
    bytes == 4 ? std::memcpy(to, &bits, 4) : std::memcpy(to, &bits, bytes);
}

/// One access by all the active lanes.
class Access {
public:
    Access(Machine& machine, Site site, const Column& address, std::span<const Part> parts, AccessKind kind)
        : machine_(machine), site_(site), line_(machine.line_of(site)), parts_(parts), kind_(kind) {
        machine.require_known(site, address, "decides an address");
        find_targets(address);
        if (!machine.group_copies.empty()) check_group_copies();
    }

    Column read(const Part& part) {
        if (memory_ == nullptr) return {};
        const Mask& mask = machine_.mask;
        const std::size_t bytes = bytes_of(part.scalar);
        const Wrap wrap(part.scalar);
        Column result{PerLane<Bits>::generate(mask, [&](std::size_t lane) {
            const Target& target = targets_[lane];
            return target.memory == nullptr
                       ? 0
                       : wrap(read_bytes(target.memory->data + position(lane, part), bytes));
        })};
        result.origins =
            PerLane<Origin>::generate(mask, [&](std::size_t lane) { return origin_at(lane, part, bytes); });
        result.origins = machine_.origins_as_read(site_, result.origins, memory_->name);
        if (!result.origins.is_uniform() || result.origins[0] >= origin::unwritten)
            result.unset_bits = PerLane<Bits>::generate(
                mask, [&](std::size_t lane) { return wrap(unset_at(lane, part, bytes)); });
        if (may_race_ && site_.is_rechecked) machine_.races.note_rechecked_read(*memory_, line_);
        const bool accepts_any_value = site_.is_volatile && memory_->space == AddressSpace::Global;
        if (may_race_ && kind_ == AccessKind::Read && !accepts_any_value &&
            (site_.is_rechecked || machine_.races.was_seen_rechecked(*memory_, line_)))
            result.origins = greater_origins(mask, result.origins, origin::guessed);
        if (has_one_address_) result.bits = result.bits.simplified(mask);
        if (may_race_ && kind_ == AccessKind::Read)
            mask.for_each([&](std::size_t lane) { record(lane, part, bytes, {}); });
        return result;
    }

    void write(const Part& part, const Column& column) {
        if (memory_ == nullptr) return;
        if (memory_->space == AddressSpace::Global && !site_.may_have_spare_parts)
            check_stored(column.origins, false);
        const std::size_t bytes = bytes_of(part.scalar);
        machine_.mask.for_each([&](std::size_t lane) {
            write_lane(lane, part, bytes, {column.bits[lane], column.unset_bits[lane]}, column.origins[lane]);
        });
    }

    /// Any order of the lanes is allowed. This one is the opposite of a CPU's, so code that relies on either
    /// shows.
    Column update(const Atomic& atomic) {
        const Part& part = parts_[0];
        const Mask& mask = machine_.mask;
        Column old = read(part);
        if (memory_ == nullptr) return old;
        if (memory_->space == AddressSpace::Global) check_stored(atomic.operands, atomic.accepts_guesses);
        const std::size_t bytes = bytes_of(part.scalar);
        const Wrap wrap(part.scalar);
        const PerLane<Origin> before = old.origins;
        old.origins = greater_origins(mask, before, atomic.operands);
        std::vector<Bits> held(mask.group_items());
        for (std::size_t lane = mask.group_items(); lane-- > 0;) {
            if (targets_[lane].memory == nullptr) continue;
            held[lane] = wrap(read_bytes(targets_[lane].memory->data + position(lane, part), bytes));
            const Origin since = origin_at(lane, part, bytes);  // another lane may have changed it
            const Origin inherited =
                std::max(before[lane], since == origin::unwritten ? origin::known : since);
            const Origin given = atomic.operands[lane];
            const bool overwrites = wrap(atomic.update({held[lane], all_bits}, lane).unset) == 0;
            const Operand now = atomic.update({held[lane], wrap(unset_at(lane, part, bytes))}, lane);
            const Origin rest = std::max(origin::without_unwritten(given),
                                         overwrites ? origin::known : origin::without_unwritten(inherited));
            write_lane(lane, part, bytes, now,
                       origin_of_mixture(std::max(inherited, given), rest, wrap(now.unset), wrap(all_bits)),
                       overwrites);
        }
        old.bits = PerLane<Bits>::generate(mask, [&](std::size_t lane) { return held[lane]; });
        return old;
    }

    /// Counts the access. `first` is the first scalar that was read or written.
    void finish(const Column& first) {
        const Work each = machine_.mask.count() * (2 + parts_.size() * (may_race_ ? 16 : 3));
        const bool is_private = memory_ == nullptr || memory_->space == AddressSpace::Private;
        if (is_private && kind_ == AccessKind::Read) return machine_.spend(site_, 200 * parts_.size() + each);
        machine_.operate(site_, 200 * parts_.size() +
                                    (is_private ? each : each + 8 * machine_.mask.count() * parts_.size()));
        // A GPU reads images and constants through caches of their own, to which sectors do not apply.
        if (is_private || memory_->image || memory_->space == AddressSpace::Constant) return;
        for (std::size_t warp = 0; warp < machine_.mask.group_warps(); ++warp) count_warp(warp, first);
    }

private:
    void check_stored(const PerLane<Origin>& origins, bool accepts_guesses) {
        if (origins.is_always(origin::known)) return;
        machine_.check_use(site_, {{}, origins}, "is written to global memory");
        const Mask guessing =
            machine_.mask.where([&](std::size_t lane) { return origins[lane] == origin::guessed; });
        if (!accepts_guesses && !guessing.empty()) machine_.races.note_stored_guess();
    }

    void find_targets(const Column& address) {
        std::size_t end = 0;
        for (const Part& part : parts_) end = std::max(end, part.offset + bytes_of(part.scalar));
        has_one_address_ = address.bits.is_uniform();
        targets_.resize(machine_.mask.group_items());
        std::size_t latest_index = SIZE_MAX;
        Memory* memory = nullptr;
        machine_.mask.for_each([&](std::size_t lane) {
            const Bits given = address.bits[lane];
            if (const std::size_t index = pointer::memory_of(given); index != latest_index) {
                latest_index = index;
                memory = index < machine_.memories.size() ? &machine_.memories[index] : nullptr;
                if (memory != nullptr) note_use_of(*memory);
            }
            const std::int64_t offset = pointer::offset_of(given);
            if (memory != nullptr && offset >= 0 && offset + end <= memory->bytes)
                targets_[lane] = {memory, static_cast<std::size_t>(offset)};
            else
                machine_.findings.add_overrun(line_, lane, memory, offset, kind_ != AccessKind::Read);
        });
    }

    void check_group_copies() {
        machine_.spend(site_, machine_.group_copies.size() * machine_.mask.count());
        for (const GroupCopy& copy : machine_.group_copies) {
            const bool is_write = kind_ != AccessKind::Read;
            const Mask early = machine_.mask.where([&](std::size_t lane) {
                const auto& [memory, offset] = targets_[lane];
                return memory == copy.memory && offset >= copy.begin && offset < copy.end &&
                       (is_write || copy.fills);
            });
            if (!early.empty())
                machine_.findings.add_missing_wait(line_, early.first(), targets_[early.first()], is_write,
                                                   copy.line);
        }
    }

    void note_use_of(Memory& memory) {
        memory_ = &memory;
        may_race_ |= memory.may_race;
        memory.was_read |= kind_ != AccessKind::Write;
        memory.was_written |= kind_ != AccessKind::Read;
    }

    std::size_t position(std::size_t lane, const Part& part) const {
        return targets_[lane].memory->start_for(lane) + targets_[lane].offset + part.offset;
    }

    Origin origin_at(std::size_t lane, const Part& part, std::size_t bytes) const {
        const Memory* memory = targets_[lane].memory;
        return memory == nullptr ? origin::known : memory->origin_at(position(lane, part), bytes);
    }

    Bits unset_at(std::size_t lane, const Part& part, std::size_t bytes) const {
        const Memory* memory = targets_[lane].memory;
        return memory == nullptr ? 0 : memory->unset_at(position(lane, part), bytes);
    }

    void write_lane(std::size_t lane, const Part& part, std::size_t bytes, Operand value, Origin given,
                    bool overwrites = true) {
        Memory* memory = targets_[lane].memory;
        if (memory == nullptr) return;
        std::byte* place = memory->data + position(lane, part);
        const Bits before = read_bytes(place, bytes);
        const Origin held = memory->may_race ? origin_at(lane, part, bytes) : origin::known;
        write_bytes(place, bytes, value.bits);
        memory->set_origin(position(lane, part), bytes, given, value.unset);
        if (!memory->may_race) return;
        const std::size_t races_before = machine_.races.races_seen();
        const bool is_unfinished = given == origin::unfinished || held == origin::unfinished;
        record(lane, part, bytes,
               {.changes = is_unfinished || held == origin::unwritten || read_bytes(place, bytes) != before,
                .overwrites = overwrites,
                .is_first = held == origin::unwritten});
        // Writing the same value is no race, so the verdict depends on values that the model does not have.
        if (is_unfinished && machine_.races.races_seen() != races_before)
            throw Stopped{Stopped::Reason::NeedsFinishedInput, line_};
    }

    void record(std::size_t lane, const Part& part, std::size_t bytes, Effect effect) {
        if (const Target& target = targets_[lane]; target.memory != nullptr && target.memory->may_race)
            machine_.races.access({target.memory, target.offset + part.offset}, bytes, kind_, effect, lane,
                                  line_);
    }

    void count_warp(std::size_t warp, const Column& first) {
        std::array<Target, warp_size> lanes;
        std::size_t count = 0;
        machine_.mask.for_each_in(warp, [&](std::size_t lane) {
            if (targets_[lane].memory != nullptr) lanes[count++] = targets_[lane];
        });
        if (count == 0) return;
        const Counts counts = machine_.counter.count_access(line_, std::span(lanes).first(count), parts_,
                                                            kind_ != AccessKind::Read);
        if (machine_.recorder && machine_.recorder->warp() == warp) record_step(warp, counts, first);
    }

    void record_step(std::size_t warp, const Counts& counts, const Column& first) {
        WarpAccess access{.kind = kind_ == AccessKind::Read    ? WarpAccess::Kind::Read
                                  : kind_ == AccessKind::Write ? WarpAccess::Kind::Write
                                                               : WarpAccess::Kind::Atomic,
                          .is_local = memory_->space == AddressSpace::Local,
                          .memory = memory_->name,
                          .counts = counts};
        const auto [low, high] = std::ranges::minmax(parts_, {}, &Part::offset);
        access.bytes = high.offset + bytes_of(high.scalar) - low.offset;
        WarpLanes lanes = 0;
        machine_.mask.for_each_in(warp, [&, start = low.offset](std::size_t lane) {
            if (targets_[lane].memory == nullptr) return;
            lanes |= 1U << lane % warp_size;
            access.offsets[lane % warp_size] = static_cast<std::int64_t>(targets_[lane].offset + start);
            access.values[lane % warp_size] = first.origins[lane] <= origin::guessed
                                                  ? AsReal(parts_[0].scalar).read(first.bits[lane])
                                                  : std::nan("");
        });
        machine_.recorder->add_access(line_, lanes, std::move(access));
    }

    Machine& machine_;
    Site site_;
    Line line_;
    std::span<const Part> parts_;
    AccessKind kind_;
    std::vector<Target> targets_;  // by lane
    Memory* memory_ = nullptr;     // of some lane; all have the same address space
    bool has_one_address_ = false, may_race_ = false;
};

}  // namespace

Value load(Machine& machine, Site site, const Column& address, std::span<const Part> parts) {
    if (parts.empty()) return {};
    Access access(machine, site, address, parts, AccessKind::Read);
    Value value;
    value.reserve(parts.size());
    for (const Part& part : parts) value.push_back(access.read(part));
    access.finish(value[0]);
    return value;
}

void store(Machine& machine, Site site, const Column& address, std::span<const Part> parts,
           const Value& value) {
    if (parts.empty()) return;
    Access access(machine, site, address, parts, AccessKind::Write);
    for (std::size_t i = 0; i < parts.size(); ++i) access.write(parts[i], value.at(i));
    access.finish(value[0]);
}

Column update_atomically(Machine& machine, Site site, const Column& address, const Atomic& atomic) {
    const Part part{0, atomic.scalar};
    Access access(machine, site, address, {&part, 1}, atomic.kind);
    Column old = access.update(atomic);
    access.finish(old);
    return old;
}

void reset_private(Machine& machine, Site site, Memory& memory, Origin origin) {
    machine.mask.for_each([&](std::size_t lane) {
        std::fill_n(memory.data + memory.start_for(lane), memory.bytes, std::byte{});
        std::fill_n(memory.origins.data() + memory.start_for(lane), memory.bytes, origin);
    });
    machine.spend(site, machine.mask.count() * (4 + memory.bytes / 4));
}

}  // namespace cleave::model
