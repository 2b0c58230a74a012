#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "profiler/interleaved_timing.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// How a variant did beside the best so far. It is rejected if its picture differs, and has failed if it
/// cannot run.
enum class AttemptOutcome { BestSoFar, Tie, Slower, Rejected, Failed };

inline const char* name_of(AttemptOutcome outcome) {
    return std::array{"best so far", "tie", "slower", "rejected", "failed"}.at(
        static_cast<std::size_t>(outcome));
}

/// One variant that the tuner tried, and how it did.
struct TuningAttempt {
    Variant variant;
    AttemptOutcome outcome = AttemptOutcome::Failed;
    std::optional<double> ms;  ///< the frame time, estimated from its ratio to the best so far
    std::string remark;
};

/// The result of tuning a chain.
struct Tuning {
    Variant winner;
    Size size;
    double ms = 0, default_ms = 0;  ///< from a final race between the winner and the default
    bool beats_default = false;
    bool is_finished = true;  ///< false if the time ran out
    std::vector<TuningAttempt> attempts;
};

/// Identifies a plan's launches. Variants that compile to the same launches have the same key.
using KernelsKey = HashKey<struct KernelsTag>;

/// Compares variants of a chain with the best one so far, which starts as the default variant.
class VariantJudge {
public:
    VariantJudge(Engine& engine, Request request, std::function<void(const TuningAttempt&)> on_attempt);

    /// Tries a variant, which becomes the best if it gives the same picture and is faster by more than the
    /// noise. Returns its frame time, or infinity if it failed, was rejected or timed out. A variant whose
    /// kernels have already been tried is not run again.
    double try_variant(const Variant& variant);

    const Variant& best() const { return best_; }

    /// Returns the request with `variant` as its only variant.
    Request with(const Variant& variant) const;

    /// Races the best variant against the default once more, and returns the result.
    Tuning result();

private:
    TuningAttempt judge(const Variant& variant, const std::shared_ptr<PreparedRun>& prepared);
    std::optional<Image> render_with_timeout(PlanRunner& run) const;

    Engine& engine_;
    Request request_;
    std::function<void(const TuningAttempt&)> on_attempt_;
    Variant best_;
    Image expected_;
    Timer default_timer_, best_timer_;
    double best_ms_ = 0;
    std::map<KernelsKey, double> ms_by_kernels_;
    std::vector<TuningAttempt> attempts_;
};

}  // namespace cleave
