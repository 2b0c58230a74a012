#pragma once

#include "gui/state.hpp"
#include "player/session_set.hpp"

namespace cleave {

/// Keeps a governor for each pipeline and device, so that one that comes round again starts at its own level.
class GovernorSet {
public:
    explicit GovernorSet(const Options& options)
        : target_fps_(options.target_fps), is_capped_(!options.no_vsync) {}

    /// 0 turns it off.
    void set_target(double fps) { target_fps_ = fps; }

    /// Call it once a redraw. `is_fair` says that there is a new frame, which nothing else has slowed.
    void govern(SessionSet& sessions, double monitor_fps, bool is_fair);

    /// Nothing for a chain that gives it no bounds.
    std::optional<ui::GovernorStatus> describe(const SessionSet& sessions) const;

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
