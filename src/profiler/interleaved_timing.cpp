#include "profiler/interleaved_timing.hpp"

#include "core/timing/stopwatch.hpp"
#include "profiler/benchmark.hpp"

namespace cleave {
namespace {

constexpr std::size_t least_rounds = 11, most_rounds = 21, most_in_a_turn = 64;
constexpr double turn_ms = 8;

double one_turn(const Timer& timer, const std::stop_token& stop) {
    std::vector<double> times;
    for (const Stopwatch turn; times.empty() || (turn.ms() < turn_ms && times.size() < most_in_a_turn);) {
        if (stop.stop_requested()) throw Cancelled{};
        times.push_back(timer());
    }
    if (times.size() > 1) times.erase(times.begin());  // another has had the caches
    return quantile(times, 0.5);
}

}  // namespace

std::vector<std::vector<double>> time_interleaved(std::span<const Timer> timers, double budget_ms,
                                                  const std::stop_token& stop) {
    for (const Timer& timer : timers) timer();  // the driver may compile at a first launch
    std::vector<std::vector<double>> rounds(timers.size());
    const Stopwatch all;
    for (std::size_t round = 0; round < least_rounds || (round < most_rounds && all.ms() < budget_ms);
         ++round) {
        for (std::size_t turn = 0; turn < timers.size(); ++turn) {
            const std::size_t whose = (round + turn) % timers.size();
            rounds[whose].push_back(one_turn(timers[whose], stop));
        }
    }
    return rounds;
}

// Every frame is of one moment, so that an animation gives each rival the same work.
Timer frame_timer(std::shared_ptr<PreparedRun> prepared, const Executor& executor, std::stop_token stop,
                  Timings* timings) {
    return [prepared = std::move(prepared), &executor, stop = std::move(stop), timings] {
        PlanRunner& run = prepared->run;
        const Stopwatch stopwatch;
        run.enqueue_timed(timed_frame(run.plan(), 90), stop);
        executor.queue().finish();
        const double ms = stopwatch.ms();
        run.finish();
        if (timings != nullptr) run.record(*timings);
        return ms;
    };
}

}  // namespace cleave
