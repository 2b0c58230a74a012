#include "bench/turns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/timing/statistics.hpp"
#include "core/timing/stopwatch.hpp"

namespace cleave::bench {

double median(const Rounds& values) {
    RecentSamples samples(values.size());
    for (const double value : values) samples.add(value);
    return samples.summary()->median;
}

double take_turn(const std::function<void()>& frame, int frames) {
    frame();  // The first frame is not timed. It may compile, and another contender has just used the caches.
    std::vector<double> times;
    for (int i = 0; i < frames; ++i) {
        const Stopwatch stopwatch;
        frame();
        times.push_back(stopwatch.ms());
    }
    return median(times);
}

Rounds ratios(const Rounds& ours, const Rounds& theirs, double scale) {
    Rounds result;
    for (std::size_t i = 0; i < ours.size(); ++i) result.push_back(scale * ours[i] / theirs[i]);
    return result;
}

void print_ratio_heading() {
    fmt::print("\n| measure | ratio | middle half of the rounds | target | |\n|---|---|---|---|---|\n");
}

void print_ratio(std::string_view measure, Rounds ratios, double target, bool at_least) {
    std::ranges::sort(ratios);
    const bool met = at_least ? median(ratios) >= target : median(ratios) <= target;
    fmt::print("| {} | {:.2f} | {:.2f} to {:.2f} | {}{} | {} |\n", measure, median(ratios),
               ratios[ratios.size() / 4], ratios[ratios.size() * 3 / 4], at_least ? "at least " : "", target,
               met ? "met" : "MISSED");
}

}  // namespace cleave::bench
