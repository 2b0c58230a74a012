#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/report.hpp"
#include "plan/launch.hpp"

namespace cleave::model {

/// A set of a warp's lanes. Lane 0 is the lowest bit.
using WarpLanes = std::uint32_t;

/// One warp's access to global or local memory.
struct WarpAccess {
    enum class Kind { Read, Write, Atomic };

    Kind kind = Kind::Read;
    bool is_local = false;
    std::string memory;                             ///< the name of the array or of the kernel's argument
    std::size_t bytes = 0;                          ///< for each lane
    std::array<std::int64_t, warp_size> offsets{};  ///< in bytes from the start of that memory
    std::array<double, warp_size>
        values{};   ///< the first number that each lane reads or writes; NaN if unknown
    Counts counts;  ///< of this access alone
};

/// The state of one of the group's warps when the watched warp is at a barrier.
struct WarpAtBarrier {
    WarpLanes lanes = 0, arrived = 0;  ///< those that have a work-item, and those that reach the barrier
    /// Its operations since the barrier before. A warp that has fewer than another waits for that one.
    std::uint64_t operations = 0;
};

/// One step of a warp: a statement, or a test, an access or a barrier within one.
struct WarpStep {
    enum class Kind { Statement, Branch, Access, Barrier };

    Kind kind = Kind::Statement;
    SourceLocation location;
    WarpLanes active = 0;              ///< may be empty only at a barrier that the warp misses
    WarpLanes taken = 0;               ///< of a branch: the active lanes for which the test holds
    std::optional<WarpAccess> access;  ///< of an access
    std::vector<WarpAtBarrier> warps;  ///< of a barrier: every warp of the group
};

/// Names one warp of a frame.
struct WarpChoice {
    /// A KernelReport's `launch`. If unset, the first launch that computes a stage.
    std::optional<std::size_t> launch;
    std::optional<Extent> group;  ///< clamped to the launch; if unset, the group in its middle
    std::size_t warp = 0;         ///< clamped to the group

    bool operator==(const WarpChoice&) const = default;
};

/// Returns the warp of the last work-item that a finding names, which for a race is the one on its line.
inline WarpChoice warp_of(const KernelReport& kernel, const Finding& finding) {
    const Extent item = finding.work_items.back();
    const std::size_t x = item[0] - kernel.first_item[0], y = item[1] - kernel.first_item[1];
    const auto [width, height] = kernel.group_size;
    return {kernel.launch, Extent{x / width, y / height}, (y % height * width + x % width) / warp_size};
}

/// All that one warp did.
struct WarpTrace {
    static constexpr std::size_t max_steps = 20'000;

    std::size_t launch = 0;
    std::string kernel;
    KernelSource source;  ///< the lines of the file "<generated>" are those of this text
    Extent group{0, 0}, groups{1, 1}, group_size{1, 1};
    std::size_t warp = 0, warps = 1;
    WarpLanes lanes = 0;                         ///< those that have a work-item
    std::array<Extent, warp_size> work_items{};  ///< each lane's global ID
    std::vector<WarpStep> steps;
    std::vector<Finding> findings;      ///< within the warp's group
    std::optional<Diagnostic> stopped;  ///< why the steps end before the kernel does
};

}  // namespace cleave::model
