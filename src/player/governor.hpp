#pragma once

#include <climits>
#include <optional>

#include "core/timing/statistics.hpp"
#include "session/quality.hpp"

namespace cleave {

/// Finds the highest quality level that holds a frame rate. The governor moves between discrete levels, down
/// quickly and up slowly. Each time a level fails again, it waits twice as long before retrying that level.
class Governor {
public:
    /// What one frame cost.
    struct Sample {
        double kernels_ms;   ///< scaled to the target frame rate
        double others_ms;    ///< transfers and drawing
        double interval_ms;  ///< since the previous frame
        double age_s;        ///< of the simulation
    };

    explicit Governor(const QualityBounds& quality_bounds);

    /// Records a frame, and may change the level. Pass only frames that were made at the current level.
    void observe(const Sample& sample, double target_fps);

    /// Forgets which levels have failed. Call it when the window's size or the target has changed.
    void reset_history();

    QualityLevel quality() const { return {quality_at(level_), quality_at(level_at_start_)}; }
    int changes() const { return changes_; }

private:
    static constexpr std::size_t remembered_decisions = 100;

    double quality_at(int level) const;
    void forget_loads();
    void decide(double load, double kernels_load, double kernels_share);
    void move_to(int level);

    int lowest_, highest_;
    int level_ = 0, level_at_start_ = 0, changes_ = 0;
    int failed_level_ = INT_MAX;
    double retry_after_s_, since_failure_s_ = 0;
    bool was_over_ = false;
    int frames_to_skip_ = 0;
    double observed_ms_ = 0;
    RecentSamples loads_, kernels_loads_, kernels_shares_;  // of the frames since the last decision
    // The kernels' load at the latest decisions on this level.
    RecentSamples sustained_loads_{remembered_decisions};
    std::optional<double> last_kernels_load_;
};

}  // namespace cleave
