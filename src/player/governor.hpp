#pragma once

#include <climits>

#include "core/timing/statistics.hpp"
#include "session/quality.hpp"

namespace cleave {

/// Finds the greatest effort that holds a frame rate. It moves on a ladder, down quickly and up slowly, and
/// each time that a rung fails it waits twice as long before trying that one again.
class Governor {
public:
    /// What one frame cost, in milliseconds.
    struct Sample {
        double kernels_ms;   ///< as it would be at the target rate
        double others_ms;    ///< transfers and drawing
        double interval_ms;  ///< since the frame before
        double age_s;        ///< of the simulation
    };

    explicit Governor(const QualityBounds& quality_bounds);

    /// Give it only frames that were made at its present effort.
    void observe(const Sample& sample, double target_fps);

    /// Forgets what has failed, as the window or the target is another.
    void reconsider();

    QualityLevel quality() const { return {share_at(rung_), share_at(rung_at_start_)}; }
    int changes() const { return changes_; }

private:
    static constexpr std::size_t remembered_verdicts = 100;

    double share_at(int rung) const;
    void forget_loads();
    void judge(double load, double kernels_load, double kernels_share);
    void move_to(int rung);

    int lowest_, highest_;
    int rung_ = 0, rung_at_start_ = 0, changes_ = 0;
    int failed_rung_ = INT_MAX;
    double retry_after_s_, since_failure_s_ = 0;
    bool was_over_ = false;
    int to_skip_ = 0;
    double watched_ms_ = 0;
    RecentSamples loads_, kernels_loads_, shares_;      // of the frames since the last verdict
    RecentSamples lasting_loads_{remembered_verdicts};  // of the kernels, in the latest verdicts on this rung
    std::optional<double> last_kernels_load_;
};

}  // namespace cleave
