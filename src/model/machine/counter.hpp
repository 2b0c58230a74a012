#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/machine/memory.hpp"
#include "model/machine/split.hpp"

namespace cleave::model {

/// Describes one warp's access, so that advice can name its cause.
struct AccessPattern {
    std::string memory;
    bool is_write = false;
    std::size_t bytes = 0, lanes = 0;
    std::optional<std::int64_t> stride;  ///< the bytes from one lane's place to the next, if that is regular
    /// For global memory, the bytes that are moved but not asked for. For local memory, the words in the
    /// fullest bank.
    std::uint64_t cost = 0;
};

struct LineCounts {
    Counts counts;
    std::uint64_t idled_lanes =
        0;  ///< the lanes that a branch on this line kept out of operations on any line
    Split split = Split::None;
    /// The most wasteful access, and the worst conflict that another layout could avoid.
    AccessPattern worst_global, worst_local;

    LineCounts& operator+=(const LineCounts& other);
};

/// Counts what the warps do on each line.
class Counter {
public:
    explicit Counter(std::size_t lines) : lines_(lines) {}

    void count_operation(Line line, const Mask& mask) {
        Counts& counts = lines_[line].counts;
        counts.operations += mask.active_warps();
        counts.lane_operations += mask.count();
    }
    /// `group` has the lanes that have a work-item. No branch is the cause that the others are idle.
    void count_idle_lanes(const Mask& mask, const Mask& group);
    void note_split(Line line, Split split) { lines_[line].split = std::max(lines_[line].split, split); }

    /// Counts one warp's access to the `parts` at each lane's target, and returns the counts of that alone.
    Counts count_access(Line line, std::span<const Target> lanes, std::span<const Part> parts, bool is_write);

    const std::vector<LineCounts>& lines() const { return lines_; }

private:
    std::vector<LineCounts> lines_;
    std::vector<std::uintptr_t> units_;  // the sectors or the words of one access
};

}  // namespace cleave::model
