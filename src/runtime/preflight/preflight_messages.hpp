#pragma once

#include <string>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/image/image_view.hpp"
#include "plan/plan.hpp"
#include "platform/process.hpp"

// These are the messages between a Preflight and its child process. `send` and `receive` return false if the
// other process has ended.
namespace cleave {

using Images = std::vector<ImageHandle>;

/// A point in the run of a plan: the launch that computes `stages`, and the share of that launch that is
/// done.
struct PreflightProgress {
    static constexpr int member_count = 2;
    Strings stages;
    double share = 0;
};

/// Asks the child to run a plan. Each of the plan's inputs is sampled from one of `inputs`.
struct PreflightRequest {
    Plan plan;
    double limit_s = 0;  ///< the timeout for each of the user's launches
    /// If this is set, the user's launches run a few work-groups at a time, even if they cannot be sliced.
    /// The timeout then applies to each part.
    bool in_small_parts = false;
    /// When running in small parts, slow code is stopped only after it has come this far. If no stages are
    /// given, it runs to its end.
    PreflightProgress stop_after;
    bool expects_edits = false;
    Images inputs;  ///< an entry is null if the child already has that input
};

/// The child's report to its parent. The child sends one before each launch, so that a crash can be
/// attributed to that launch, and one at the end.
struct PreflightReport {
    enum Kind {
        Building,  ///< the driver is about to compile a kernel, so a crash is the driver's own
        Starting,
        CompilerCrashed,  ///< the launch that was starting has crashed, before its kernel began
        Passed,
        Slow,
        Hung,
        OutOfBounds,  ///< a kernel wrote outside a buffer without crashing, as happens on a GPU
        Lost,         ///< the device was lost during the launch
        BuildFailed,
        LanesFailed,
        Failed,  ///< any other error, after which the child can continue
    };

    static constexpr int member_count = 6;

    Kind kind = Starting;
    std::size_t launch = 0;
    /// This is the measured or estimated time of the user's slowest launch. After a hang or a lost device, it
    /// is the time that the child waited.
    double ms = 0;
    std::string error;
    double share_done = 0;    ///< how much of a launch was done when it hung
    Diagnostics diagnostics;  ///< the details of a failure, whose whole text is in `error`
};

bool send(const ProcessChannel& channel, const PreflightRequest& request);
bool send(const ProcessChannel& channel, const PreflightReport& report);
bool receive(const ProcessChannel& channel, PreflightRequest& request);
bool receive(const ProcessChannel& channel, PreflightReport& report);

}  // namespace cleave
