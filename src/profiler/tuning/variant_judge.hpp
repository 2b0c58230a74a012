#pragma once

#include "profiler/interleaved_timing.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// One way of running a chain, as the tuner found it.
struct TuningAttempt {
    Variant variant;
    std::string outcome;       ///< "best so far", "tie", "slower", "rejected" or "failed"
    std::optional<double> ms;  ///< a frame, by its ratio to the best so far
    std::string remark;
};

struct Tuning {
    Variant winner;
    Size size;
    double ms = 0, default_ms = 0;  ///< from a last race between the two
    bool beats_default = false;
    bool is_finished = true;  ///< otherwise the time ran out
    std::vector<TuningAttempt> attempts;
};

/// Is equal for variants that come to the same launches.
using KernelsKey = HashKey<struct KernelsTag>;

/// Holds the best way of running a chain so far, which others may challenge. The first is the default
/// variant.
class VariantJudge {
public:
    VariantJudge(Engine& engine, Request request, std::function<void(const TuningAttempt&)> tell);

    /// It becomes the best if it gives the same picture, and wins by more than the noise. Returns its frame's
    /// time, or infinity if it is out. A variant whose kernels have been tried is not run again.
    double challenge(const Variant& variant);

    const Variant& best() const { return best_; }

    /// The request, with that variant in force.
    Request with(const Variant& variant) const;

    /// After a last race between the best and the default.
    Tuning result();

private:
    TuningAttempt judge(const Variant& variant, const std::shared_ptr<PreparedRun>& prepared);
    std::optional<Image> picture_in_time(PlanRunner& run) const;

    Engine& engine_;
    Request request_;
    std::function<void(const TuningAttempt&)> tell_;
    Variant best_;
    Image expected_;
    Timer default_timer_, best_timer_;
    double best_ms_ = 0;
    std::map<KernelsKey, double> known_;
    std::vector<TuningAttempt> attempts_;
};

}  // namespace cleave
