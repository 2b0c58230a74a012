#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "model/machine/counter.hpp"
#include "model/machine/findings.hpp"
#include "model/machine/warp_recorder.hpp"

namespace cleave::model {

/// The model's measure of its own work, by which it ends in time. A unit is about what one lane's addition
/// costs. The amounts that each operation is charged are rough, since they decide only how much is sampled.
using Work = std::uint64_t;

/// A place in a kernel's code. What happens in one of cleave's own helpers counts for the line that calls it.
struct Site {
    Line line = 0;
    bool is_in_helper = false;
    bool is_rechecked = false;          ///< it reads a value that an atomic may check later
    bool may_have_spare_parts = false;  ///< it writes a struct or a union that is not a picture's pixel
    bool is_volatile = false;  ///< its function has volatile accesses, and so may expect any recent value
};

/// Thrown when the model cannot go on with a launch.
struct Stopped {
    enum class Reason { Unsupported, TooLong, TooLarge, NeedsFinishedInput };

    Reason reason = Reason::Unsupported;
    Line line = 0;
    std::string what;  ///< the code that is unsupported
};

/// A variable that needs no address.
struct Register {
    Value value;
    std::size_t lanes = 0;  ///< how many were active at its declaration

    /// No other lane can read the variable, so if those lanes are all active, the column is simply replaced.
    void assign(const Mask& mask, std::size_t index, Column column) {
        if (mask.count() == lanes)
            value[index] = std::move(column);
        else
            value[index].assign(mask, column);
    }
};

/// A copy between global and local memory that the group has not yet waited for.
struct GroupCopy {
    Bits event = 0;
    Line line = 0;
    const Memory* memory = nullptr;  ///< the local one
    std::size_t begin = 0, end = 0;
    bool fills = false;  ///< it writes those bytes, and does not only read them
};

/// The state of one launch. All the lanes of a work-group run together, under a mask, so a barrier needs no
/// scheduling: it is right if every lane is in the mask. Groups run one after another.
class Machine {
public:
    /// The lines must outlive the machine.
    Machine(std::span<const SourceLocation> lines, const LaunchShape& launch_shape, std::stop_token stop);

    const LaunchShape shape;
    Extent group{0, 0};
    Mask group_lanes;  ///< those that have a work-item
    Mask mask;         ///< the active lanes; code runs only while there are some
    Line calling_line = 0;
    std::vector<Register> registers;
    std::deque<Memory> memories;
    Register result;         ///< of the innermost function
    Mask broken, continued;  ///< the lanes that have left the innermost loop or `switch`, or this turn of it
    /// The lanes that have returned from the functions that are running, each set with its `return`.
    std::vector<std::pair<Mask, Line>> returns;
    std::vector<Column> assigned_addresses;  ///< of the assignments whose values are being computed
    Value old_value;                         ///< what the place of the latest `+=` or `++` held

    std::vector<GroupCopy> group_copies;
    Bits latest_event = 0;

    Counter counter;
    RaceDetector races;
    Findings findings;
    std::optional<WarpRecorder> recorder;

    /// Adds a memory, and returns a pointer to it. Unless the memory has `data`, this allocates that.
    Bits add_memory(Memory memory);

    /// Starts a group, which may run until the launch's work reaches `limit`.
    void begin_group(Extent id, Work limit);

    /// Runs code in one lane, and leaves it out of the counts.
    void run_uncounted(std::span<const std::function<void(Machine&)>> code);

    Line line_of(Site site) const { return site.is_in_helper ? calling_line : site.line; }

    /// Counts one operation of the active lanes.
    void operate(Site site, Work work);
    /// Counts an operation that has computed `value`, and returns that.
    Value operated(Site site, Value value, Work work_per_lane = 1);
    void spend(Site site, Work work) {
        work_ += work;
        if (work_ > next_check_) check_limits(site);
    }
    Work work() const { return work_; }
    /// Returns whether the records of accesses are so large that no further group should start.
    bool is_short_of_memory() const;

    void begin_statement(Site site);

    /// Returns the active lanes for which the test holds.
    Mask branch(Site site, const Column& test);
    void barrier(Site site, bool fences_local, bool fences_global);

    /// Reports a value that was never written, and returns whether any lane's value is unfinished.
    bool check_use(Site site, const Column& column, std::string_view use);
    /// Does the same for a branch or an address, which the model cannot follow without the value.
    void require_known(Site site, const Column& column, std::string_view use);
    /// Returns the origins, with each `unwritten` replaced by the origin of this read of `name`.
    PerLane<Origin> origins_as_read(Site site, const PerLane<Origin>& origins, const std::string& name);

private:
    void check_limits(Site site);

    std::stop_token stop_;
    Work work_ = 0, limit_ = 0, next_check_ = 0;
    std::size_t bytes_allocated_ = 0;
};

}  // namespace cleave::model
