#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/image/image.hpp"
#include "language/pass.hpp"

// These are the results of the modelled GPU. docs/model.md defines each count.
namespace cleave::model {

inline constexpr std::size_t warp_size = 32, sector_bytes = 32, bank_count = 32, bank_bytes = 4;

/// What the warps did on one line, or in a whole kernel.
struct Counts {
    std::uint64_t operations = 0;       ///< one for each warp that takes part in an operation
    std::uint64_t lane_operations = 0;  ///< one for each lane that does
    std::uint64_t global_accesses = 0, local_accesses = 0;  ///< one for each lane
    std::uint64_t bytes_asked = 0, bytes_moved = 0;         ///< of global memory
    int bank_conflicts = 1;
    /// This leaves out each access that has so many words that no layout could spread them better.
    int avoidable_conflicts = 1;

    /// These two run from 0 to 1, and are 1 if there was nothing to count.
    double active_lanes() const;
    double coalescing() const;

    Counts& operator+=(const Counts& other);
};

struct LineReport {
    SourceLocation location;
    Counts counts;
    std::string advice;  ///< one sentence on what to change here; empty if nothing needs to
};

/// Returns a share from 0 to 1 as a percentage. It rounds down, so that a share that misses 100%, or a
/// target, never looks as if it met it.
std::string percentage(double share, int decimals = 0);

/// A fault that a driver may forgive.
struct Finding {
    enum class Kind { Race, WrongFence, DivergentBarrier, UnwrittenRead, OutOfBounds };

    Kind kind = Kind::Race;
    SourceLocation location;
    std::vector<Extent> work_items;  ///< the global IDs of those that the message names
    std::string message;

    Diagnostic as_error() const { return {Diagnostic::Severity::Error, location, message}; }
};

/// Returns the name that JSON gives the kind, such as "race".
std::string_view name_of(Finding::Kind kind);

/// Adds the finding, unless there is one of its kind on its line.
void add_if_new(std::vector<Finding>& findings, const Finding& finding);

/// What the model saw of one launch.
struct KernelReport {
    std::size_t launch = 0;  ///< its index in the plan, by which `watch_warp` finds it
    std::string kernel;
    Strings stages;  ///< empty if the engine added the launch
    Extent items{1, 1}, group_size{1, 1};
    Extent first_item{0, 0};
    int repeats = 1;    ///< how often a loop of the chain may launch it
    int times_run = 0;  ///< how often the model did, which counts a simulation's steps too
    std::uint64_t groups = 0, groups_run = 0;  ///< in one launch
    std::uint64_t total_groups_run = 0;        ///< in all those times, which is what the counts cover
    Counts counts;
    std::vector<LineReport> lines;  ///< those that ran, by file and line
    std::string advice;             ///< one sentence on what to change first, or that nothing needs to
    std::vector<Finding> findings;
    /// Why the model could not run the launch, or could not finish it. The rest covers what it did run.
    std::optional<Diagnostic> not_checked;
    bool was_too_long = false;  ///< the reason is a bound on work, which a smaller picture may be within

    bool is_sampled() const { return groups_run < groups; }
};

/// What the model saw of one frame.
struct Report {
    Size size;
    std::vector<KernelReport> kernels;

    /// Returns the findings of all the kernels, with each kind only once for each line.
    std::vector<Finding> findings() const;
    Diagnostics not_checked() const;
};

}  // namespace cleave::model
