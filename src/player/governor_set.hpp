#pragma once

#include "player/governor.hpp"
#include "player/session_set.hpp"

namespace cleave {

struct GovernorStatus {
    double target_fps;  ///< 0 if it is off
    std::string choice;
};

/// Keeps a governor for each pipeline and device, so that one that comes round again starts at its own level.
class GovernorSet {
public:
    /// Without a `target_fps` it aims at the monitor's rate, or at 30 on a CPU.
    GovernorSet(std::optional<double> target_fps, bool is_capped_by_monitor)
        : target_fps_(target_fps), is_capped_(is_capped_by_monitor) {}

    /// 0 turns it off.
    void set_target(double fps) { target_fps_ = fps; }

    /// Call it once a redraw. `is_fair` says that there is a new frame, which nothing else has slowed.
    void govern(SessionSet& sessions, double monitor_fps, bool is_fair);

    /// Nothing for a chain that gives it no bounds.
    std::optional<GovernorStatus> describe(const SessionSet& sessions) const;

    int changes() const { return changes_; }

private:
    struct GovernorState {
        Governor governor;
        Size bounds;
        double target_fps = 0;
    };

    double target_for(const SessionSet& sessions) const;
    GovernorState* state_of(const DeviceSession& device_session);

    std::optional<double> target_fps_;
    bool is_capped_;  // by the monitor
    double monitor_fps_ = 60;
    std::map<std::string, GovernorState> states_;
    int changes_ = 0;
};

}  // namespace cleave
