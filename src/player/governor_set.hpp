#pragma once

#include <map>
#include <optional>
#include <string>

#include "player/governor.hpp"
#include "player/session_set.hpp"

namespace cleave {

/// What the panel shows about the governor.
struct GovernorStatus {
    double target_fps;   ///< 0 if the governor is off
    std::string choice;  ///< the values that it has chosen, or why it is off
};

/// Keeps a governor for each pipeline and device, so that a pipeline that plays again resumes at its own
/// level.
class GovernorSet {
public:
    /// Without a `target_fps`, the target is the monitor's refresh rate, or 30 on a CPU.
    GovernorSet(std::optional<double> target_fps, bool is_capped_by_monitor)
        : target_fps_(target_fps), is_capped_by_monitor_(is_capped_by_monitor) {}

    /// Sets the target frame rate. 0 turns the governors off.
    void set_target(double fps) { target_fps_ = fps; }

    /// Call it once per redraw. `has_valid_sample` means that a new frame has finished, and that no other
    /// work slowed it.
    void govern(SessionSet& sessions, double monitor_fps, bool has_valid_sample);

    /// Returns the active session's status, or nothing if its chain has no quality bounds.
    std::optional<GovernorStatus> describe(const SessionSet& sessions) const;

    int changes() const { return changes_; }

private:
    /// A governor, with the picture size and the target that it last worked with.
    struct GovernorState {
        Governor governor;
        Size bounds;
        double target_fps = 0;
    };

    double target_for(const SessionSet& sessions) const;
    GovernorState* state_of(const DeviceSession& device_session);

    std::optional<double> target_fps_;
    bool is_capped_by_monitor_;
    double monitor_fps_ = 60;
    std::map<std::string, GovernorState> states_;
    int changes_ = 0;
};

}  // namespace cleave
