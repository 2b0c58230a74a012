#pragma once

#include "core/error.hpp"
#include "core/image/image_view.hpp"
#include "plan/plan.hpp"
#include "platform/process.hpp"

// What a Preflight and its child say to each other. Each function returns false if the other has gone.
namespace cleave {

using Images = std::vector<ImageHandle>;

/// A point in a run: that share of the way through the launch of those stages.
struct PreflightProgress {
    static constexpr int member_count = 2;
    Strings stages;
    double share = 0;
};

/// A plan to run. Each of its inputs is sampled from one of `inputs`.
struct PreflightRequest {
    Plan plan;
    double limit_s = 0;  ///< for any one of the user's launches
    /// Run those a few work-groups at a time, even if they cannot be sliced. The limit is then for each part.
    bool in_small_parts = false;
    /// In small parts, slow code is stopped only once it has come this far. With no stages it runs to its
    /// end.
    PreflightProgress stop_after;
    bool expects_edits = false;
    Images inputs;  ///< null for those that the child has already
};

/// The child sends one before each launch, so that a crash can be laid to it, and one at the end.
struct PreflightReport {
    enum Kind {
        Starting,
        Passed,
        Slow,
        Hung,
        OutOfBounds,  ///< as a GPU does, without crashing
        Lost,         ///< the device failed under it
        BuildFailed,
        Failed,  ///< in any other way that does no harm
    };

    static constexpr int member_count = 6;

    Kind kind = Starting;
    std::size_t launch = 0;
    double ms = 0;  ///< that the user's slowest launch took, or would take; or that it was waited for
    std::string error;
    double share_done = 0;    ///< of a launch that hung
    Diagnostics diagnostics;  ///< of a failure, whose whole text is `error`
};

bool send(const ProcessChannel& channel, const PreflightRequest& request);
bool send(const ProcessChannel& channel, const PreflightReport& report);
bool receive(const ProcessChannel& channel, PreflightRequest& request);
bool receive(const ProcessChannel& channel, PreflightReport& report);

}  // namespace cleave
