#include "profiler/benchmark.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "compiler/graph/phases.hpp"
#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

std::vector<StageWork> work_of(const Graph& graph, std::int64_t steps) {
    std::vector<StageWork> work;
    for (const Phase phase : {Phase::Step, Phase::Draw})
        for (const Node& node : phase_of(graph, phase))
            if (node.is_computed())
                for (const auto& [unit, amount] : node.call().work)
                    work.push_back(
                        {node.name, unit, amount * static_cast<double>(phase == Phase::Step ? steps : 1)});
    return work;
}

}  // namespace

std::vector<Timings> time_variants(Engine& engine, const Executor& executor, Request request,
                                   const Strings& variants, int frames) {
    constexpr int frames_per_round = 25;
    std::vector<std::shared_ptr<PreparedRun>> prepared;
    std::vector<Timings> timings;
    for (const std::string& variant : variants) {
        request.variant = variant;
        prepared.push_back(engine.prepare(request));
        timings.push_back(prepared.back()->run.empty_timings(prepared.back()->variant, frames));
        timings.back().work =
            work_of(prepared.back()->graph, benchmark_frame(prepared.back()->run.plan(), 0).steps);
    }
    for (int first = 0; first < frames; first += frames_per_round) {
        for (std::size_t v = 0; v < prepared.size(); ++v) {
            // The first frame is not timed, because the driver may compile at a first launch, and another
            // variant's data is still in the caches.
            PlanRunner& run = prepared[v]->run;
            run.enqueue(benchmark_frame(run.plan(), first));
            executor.finish();
            for (int frame = first; frame < std::min(frames, first + frames_per_round); ++frame) {
                const Stopwatch stopwatch;
                run.enqueue(benchmark_frame(run.plan(), frame));
                executor.finish();
                timings[v].frame_ms.add(stopwatch.ms());
                run.finish();
                run.record(timings[v]);
            }
        }
    }
    return timings;
}

}  // namespace cleave
