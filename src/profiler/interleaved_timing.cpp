#include "profiler/interleaved_timing.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

constexpr std::size_t min_rounds = 11, max_rounds = 21, max_runs_per_turn = 64;
constexpr double turn_ms = 8;

double one_turn(const Timer& timer, const std::stop_token& stop) {
    std::vector<double> times;
    for (const Stopwatch turn; times.empty() || (turn.ms() < turn_ms && times.size() < max_runs_per_turn);) {
        if (stop.stop_requested()) throw Cancelled{};
        times.push_back(timer());
    }
    // The first time is dropped, because the caches still held another timer's data.
    if (times.size() > 1) times.erase(times.begin());
    return quantile(times, 0.5);
}

}  // namespace

std::vector<std::vector<double>> time_interleaved(std::span<const Timer> timers, double budget_ms,
                                                  const std::stop_token& stop) {
    for (const Timer& timer : timers) timer();  // the driver may compile at a first launch
    std::vector<std::vector<double>> rounds(timers.size());
    const Stopwatch elapsed;
    for (std::size_t round = 0; round < min_rounds || (round < max_rounds && elapsed.ms() < budget_ms);
         ++round) {
        for (std::size_t turn = 0; turn < timers.size(); ++turn) {
            const std::size_t index = (round + turn) % timers.size();
            rounds[index].push_back(one_turn(timers[index], stop));
        }
    }
    return rounds;
}

// The same frame is timed each time, so that every variant of an animation does the same work.
Timer frame_timer(std::shared_ptr<PreparedRun> prepared, const Executor& executor, std::stop_token stop,
                  Timings* timings) {
    return [prepared = std::move(prepared), &executor, stop = std::move(stop), timings] {
        PlanRunner& run = prepared->run;
        const Stopwatch stopwatch;
        run.enqueue_without_view(benchmark_frame(run.plan(), 90), stop);
        executor.finish();
        const double ms = stopwatch.ms();
        run.finish();
        if (timings != nullptr) run.record(*timings);
        return ms;
    };
}

}  // namespace cleave
