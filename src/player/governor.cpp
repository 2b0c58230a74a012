#include "player/governor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleave {
namespace {

/// Each level moves the parameter with the widest bounds by a sixth of an octave. The cost usually grows as
/// the square of that parameter, and at worst as its cube.
constexpr double levels_per_octave = 6, usual_growth = 1.26, worst_growth = 1.42;

/// These loads are fractions of a frame's time budget. The governor moves up only if it expects to stay below
/// `target_load`, so that moving up does not force it back down.
constexpr double max_load = 0.97, target_load = 0.9, severe_load = 1.5;

/// If the kernels take less of the frame than this, a lower quality would look worse and gain little.
constexpr double min_kernels_share = 0.2;

constexpr double decision_period_ms = 400, first_retry_after_s = 60, settling_s = 6;
constexpr int warm_up_frames = 2;

int levels_for(const QualityBounds& quality_bounds, double QualityBounds::GovernedParameter::*end,
               double least_octaves) {
    double octaves = least_octaves;
    for (const QualityBounds::GovernedParameter& parameter : quality_bounds.parameters)
        octaves = std::max(octaves, std::abs(std::log2(parameter.*end / parameter.usual)));
    return static_cast<int>(std::ceil(levels_per_octave * octaves));
}

}  // namespace

Governor::Governor(const QualityBounds& quality_bounds)
    : lowest_(-levels_for(quality_bounds, &QualityBounds::GovernedParameter::least,
                          -std::log2(quality_bounds.least_resolution))),
      highest_(levels_for(quality_bounds, &QualityBounds::GovernedParameter::most, 0)),
      retry_after_s_(first_retry_after_s / 2) {}

double Governor::quality_at(int level) const {
    return level == 0 ? 0 : static_cast<double>(level) / (level < 0 ? -lowest_ : highest_);
}

void Governor::forget_loads() {
    sustained_loads_ = RecentSamples(remembered_decisions);
    last_kernels_load_.reset();
}

void Governor::reset_history() {
    forget_loads();
    failed_level_ = INT_MAX;
    retry_after_s_ = first_retry_after_s / 2;
}

void Governor::observe(const Sample& sample, double target_fps) {
    since_failure_s_ += sample.interval_ms / 1000;
    if (frames_to_skip_ > 0) {
        --frames_to_skip_;
        return;
    }
    const double budget_ms = 1000 / target_fps, cost_ms = sample.kernels_ms + sample.others_ms;
    // A late frame counts as over budget, whatever its measured parts add up to.
    loads_.add(std::max(cost_ms / budget_ms, sample.interval_ms > 1.08 * budget_ms ? 1.0 : 0.0));
    kernels_loads_.add(sample.kernels_ms / budget_ms);
    kernels_shares_.add(sample.kernels_ms / cost_ms);
    observed_ms_ += sample.interval_ms;
    if (observed_ms_ < decision_period_ms || loads_.values().size() < 3) return;
    const auto take_median = [](RecentSamples& samples) {
        return std::exchange(samples, {}).summary()->median;
    };
    decide(take_median(loads_), take_median(kernels_loads_), take_median(kernels_shares_));
    observed_ms_ = 0;
    if (sample.age_s < settling_s) level_at_start_ = level_;
}

void Governor::decide(double load, double kernels_load, double kernels_share) {
    // Only the kernels' own load is remembered, and only if it lasts for two decisions. Otherwise one brief
    // delay, such as opening the window, would hold the quality down for as long as it is remembered.
    if (last_kernels_load_) sustained_loads_.add(std::min(kernels_load, *last_kernels_load_));
    last_kernels_load_ = kernels_load;
    const bool is_over = load > max_load, was_over = std::exchange(was_over_, is_over);
    if (is_over) {
        if (!(was_over || load > severe_load) || kernels_share < min_kernels_share || level_ == lowest_)
            return;
        // The wait doubles only when the same level, or a higher one, fails again, because one failure may be
        // chance.
        if (failed_level_ == INT_MAX || level_ >= failed_level_) retry_after_s_ *= 2;
        const int drop = std::max(1, static_cast<int>(std::log(load / target_load) / std::log(usual_growth)));
        failed_level_ = level_;
        since_failure_s_ = 0;
        return move_to(level_ - drop);
    }
    // A load that varies is judged by its peak.
    double peak = kernels_load;
    for (const double earlier : sustained_loads_.values()) peak = std::max(peak, earlier);
    const double headroom = (target_load - (load - kernels_load)) / peak;
    const int ceiling = since_failure_s_ > retry_after_s_ ? highest_ : failed_level_ - 1;
    if (headroom > worst_growth && level_ < ceiling)
        move_to(std::min(
            ceiling, level_ + static_cast<int>(std::min(6.0, std::log(headroom) / std::log(worst_growth)))));
}

void Governor::move_to(int level) {
    level = std::clamp(level, lowest_, highest_);
    if (std::exchange(level_, level) == level) return;
    ++changes_;
    forget_loads();
    frames_to_skip_ = warm_up_frames;
    was_over_ = false;
}

}  // namespace cleave
