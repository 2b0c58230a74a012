#include "player/governor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleave {
namespace {

/// The widest bound moves by a sixth of an octave a rung. The cost is usually its square, and at worst its
/// cube.
constexpr double rungs_per_octave = 6, usual_growth = 1.26, worst_growth = 1.42;

/// As shares of a frame's time. A rung up must end below `comfortable`, so it cannot cause a step down.
constexpr double too_high = 0.97, comfortable = 0.9, far_too_high = 1.5;

/// Where drawing takes nearly all the time, less work would only look worse.
constexpr double least_kernels_share = 0.2;

constexpr double verdict_ms = 400, first_retry_after_s = 60, settling_s = 6;
constexpr int unsettled_frames = 2;

int rungs_for(const QualityBounds& quality_bounds, double QualityBounds::GovernedParameter::*end,
              double least_octaves) {
    double octaves = least_octaves;
    for (const QualityBounds::GovernedParameter& bound : quality_bounds.parameters)
        octaves = std::max(octaves, std::abs(std::log2(bound.*end / bound.usual)));
    return static_cast<int>(std::ceil(rungs_per_octave * octaves));
}

}  // namespace

Governor::Governor(const QualityBounds& quality_bounds)
    : lowest_(-rungs_for(quality_bounds, &QualityBounds::GovernedParameter::least,
                         -std::log2(quality_bounds.least_resolution))),
      highest_(rungs_for(quality_bounds, &QualityBounds::GovernedParameter::most, 0)),
      retry_after_s_(first_retry_after_s / 2) {}

double Governor::share_at(int rung) const {
    return rung == 0 ? 0 : static_cast<double>(rung) / (rung < 0 ? -lowest_ : highest_);
}

void Governor::forget_loads() {
    lasting_loads_ = RecentSamples(remembered_verdicts);
    last_kernels_load_.reset();
}

void Governor::reconsider() {
    forget_loads();
    failed_rung_ = INT_MAX;
    retry_after_s_ = first_retry_after_s / 2;
}

void Governor::observe(const Sample& sample, double target_fps) {
    since_failure_s_ += sample.interval_ms / 1000;
    if (to_skip_ > 0) {
        --to_skip_;
        return;
    }
    const double budget_ms = 1000 / target_fps, cost_ms = sample.kernels_ms + sample.others_ms;
    // A late frame counts as over, whatever its measured parts add up to.
    loads_.add(std::max(cost_ms / budget_ms, sample.interval_ms > 1.08 * budget_ms ? 1.0 : 0.0));
    kernels_loads_.add(sample.kernels_ms / budget_ms);
    shares_.add(sample.kernels_ms / cost_ms);
    watched_ms_ += sample.interval_ms;
    if (watched_ms_ < verdict_ms || loads_.values().size() < 3) return;
    const auto take_median = [](RecentSamples& samples) {
        return std::exchange(samples, {}).summary()->median;
    };
    judge(take_median(loads_), take_median(kernels_loads_), take_median(shares_));
    watched_ms_ = 0;
    if (sample.age_s < settling_s) rung_at_start_ = rung_;
}

void Governor::judge(double load, double kernels_load, double kernels_share) {
    // Only the kernels' own load is remembered, and only if it lasts. Otherwise one slow moment, such as the
    // window's opening, would keep the governor down for as long as it remembers.
    if (last_kernels_load_) lasting_loads_.add(std::min(kernels_load, *last_kernels_load_));
    last_kernels_load_ = kernels_load;
    const bool is_over = load > too_high, was_over = std::exchange(was_over_, is_over);
    if (is_over) {
        if (!(was_over || load > far_too_high) || kernels_share < least_kernels_share || rung_ == lowest_)
            return;
        // Only a second failure at the same height shows that the first was no accident.
        if (failed_rung_ == INT_MAX || rung_ >= failed_rung_) retry_after_s_ *= 2;
        const int drop = std::max(1, static_cast<int>(std::log(load / comfortable) / std::log(usual_growth)));
        failed_rung_ = rung_;
        since_failure_s_ = 0;
        return move_to(rung_ - drop);
    }
    // A load that comes and goes is judged by its peak.
    double peak = kernels_load;
    for (const double earlier : lasting_loads_.values()) peak = std::max(peak, earlier);
    const double room = (comfortable - (load - kernels_load)) / peak;
    const int ceiling = since_failure_s_ > retry_after_s_ ? highest_ : failed_rung_ - 1;
    if (room > worst_growth && rung_ < ceiling)
        move_to(std::min(ceiling,
                         rung_ + static_cast<int>(std::min(6.0, std::log(room) / std::log(worst_growth)))));
}

void Governor::move_to(int rung) {
    rung = std::clamp(rung, lowest_, highest_);
    if (std::exchange(rung_, rung) == rung) return;
    ++changes_;
    forget_loads();
    to_skip_ = unsettled_frames;
    was_over_ = false;
}

}  // namespace cleave
