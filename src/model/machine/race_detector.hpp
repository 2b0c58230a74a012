#pragma once

#include <array>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "model/machine/launch_shape.hpp"
#include "model/machine/memory.hpp"

namespace cleave::model {

enum class AccessKind : std::uint8_t {
    Read,
    Write,
    Atomic,
    /// An atomic, such as `atomic_cmpxchg` or `atomic_max`, that is right even after a stale plain read. So
    /// is any other whose result the kernel tests.
    CheckingAtomic,
};

/// What an access does to its place.
struct Effect {
    bool changes = false;     ///< it gives the place another value
    bool overwrites = false;  ///< that value does not depend on the old one
    bool is_first = false;    ///< the place had never been written
};

/// Two accesses to one place, by different work-items, that may happen in either order with different
/// results.
struct Race {
    struct Side {
        AccessKind kind = AccessKind::Read;
        Line line = 0;
        Extent group{0, 0};
        std::size_t lane = 0;
    };

    const Memory* memory = nullptr;
    std::size_t offset = 0;
    Side earlier, later;
    Line unfenced_barrier = no_line;  ///< a barrier between the two, whose flags leave this memory out
    bool may_be_locked = false;       ///< the kernel may order the two with atomics of its own
};

/// Finds races from what OpenCL promises, and not from the order in which the model happens to run. Only a
/// barrier with the right fence orders two work-items, and only within a group.
class RaceDetector {
public:
    void begin_group(Extent group);
    void pass_barrier(Line line, bool fences_local, bool fences_global);
    /// A kernel can order its own accesses with a lock, or with a fence before a counter. The detector does
    /// not follow such code, so it only notes that the group may have used it.
    void note_fence() { has_fence_ = true; }
    void finish_atomic(bool may_be_lock);

    /// The line's plain reads of that memory are then no race with checking atomics.
    void note_rechecked_read(const Memory& memory, Line line) {
        rechecked_reads_[{&memory, line}] = Evidence::Code;
    }
    /// Returns whether the same holds for a line whose code does not show it, since such an atomic came after
    /// it.
    bool was_seen_rechecked(const Memory& memory, Line line) const {
        const auto known = rechecked_reads_.find({&memory, line});
        return known != rechecked_reads_.end() && known->second == Evidence::Run;
    }
    /// Notes that such a read has reached a result. That makes it a race after all, unless `atomic_cmpxchg`
    /// confirms it.
    void note_stored_guess() { has_stored_guess_ = true; }
    void note_comparing_atomic(const Memory& memory) { compared_.insert(&memory); }

    /// Records one lane's access to a scalar.
    void access(Target target, std::size_t bytes, AccessKind kind, Effect effect, std::size_t lane,
                Line line);

    /// Returns one race for each memory and pair of lines.
    std::vector<Race> races() const;
    std::size_t races_seen() const { return races_.size(); }
    std::size_t bytes_used() const { return bytes_used_; }

private:
    /// An interval runs from one barrier or atomic to the next. They are numbered from 1, through all the
    /// groups.
    using Interval = std::uint32_t;

    enum class Evidence { Code, Run };

    struct Record {
        Interval interval = 0;
        std::uint32_t lane : 10 = 0, kind : 2 = 0, line : 20 = 0;
    };
    /// The latest access, and one by another work-item. At least one of them is not by whoever comes next.
    using RecordPair = std::array<Record, 2>;
    /// The accesses to one word or byte. Those that left its value as it was count as observers. An atomic
    /// that gives the place its first value counts as a write, since no other atomic can use the place before
    /// it.
    struct Cell {
        Record write;
        RecordPair atomics, observers;
    };
    using Page = std::array<Cell, 64>;
    struct Shadow {
        const Memory* memory = nullptr;
        std::size_t cell_shift = 2;
        std::vector<std::unique_ptr<Page>> pages;
    };

    struct GroupTimes {
        Extent id{0, 0};
        Interval start = 0;
        /// The intervals that began with its last two atomics, the latest first, and with its last possible
        /// lock.
        std::array<Interval, 2> atomics{};
        Interval lock = 0;
    };

    const GroupTimes& group_at(Interval interval) const;
    bool may_be_locked(Record earlier, Record now) const;
    Shadow& shadow_of(const Memory& memory);
    Cell& cell_at(Shadow& shadow, std::size_t index);
    void split_into_bytes(Shadow& shadow);
    void access_cell(Cell& cell, Target target, Record now, Effect effect);
    bool is_unordered(Record earlier, Record now, const Memory& memory) const;
    void remember(RecordPair& pair, Record now, const Memory& memory) const;
    void add_race(Target target, Record earlier, Record now);

    std::vector<Shadow> shadows_;
    std::vector<GroupTimes> groups_;
    Interval interval_ = 0, group_start_ = 0, barrier_interval_ = 0, local_fence_ = 0, global_fence_ = 0;
    Line last_barrier_ = no_line;
    bool has_fence_ = false, has_stored_guess_ = false;
    std::set<const Memory*> compared_;
    // These lanes wrote the value that another had just written, so it is what they read in any order.
    std::set<std::tuple<const Memory*, std::size_t, std::size_t>> repeated_writes_;
    std::map<std::pair<const Memory*, Line>, Evidence> rechecked_reads_;
    std::set<std::tuple<const Memory*, Line, Line, bool>> known_;
    std::vector<Race> races_;
    std::size_t bytes_used_ = 0;
};

}  // namespace cleave::model
