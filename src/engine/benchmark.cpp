#include "engine/benchmark.hpp"

#include "core/stopwatch.hpp"

namespace cleave {

std::vector<Timings> time_variants(Engine& engine, const Executor& executor, Request request,
                                   const Names& variants, int frames) {
    constexpr int frames_per_round = 25;
    request.sink = Sink::Rgba8Buffer;
    std::vector<std::shared_ptr<Prepared>> prepared;
    std::vector<Timings> timings;
    for (const std::string& variant : variants) {
        request.variant = variant;
        prepared.push_back(engine.prepare(request));
        timings.push_back(prepared.back()->run.blank_timings(prepared.back()->variant, frames));
    }
    for (int first = 0; first < frames; first += frames_per_round) {
        for (std::size_t v = 0; v < prepared.size(); ++v) {
            // Untimed: the driver may compile at a first launch, and another variant has had the caches.
            prepared[v]->run.enqueue({});
            executor.queue().finish();
            for (int frame = first; frame < std::min(frames, first + frames_per_round); ++frame) {
                const Stopwatch stopwatch;
                const FrameEvents events = prepared[v]->run.enqueue(
                    {static_cast<float>(frame) / 60, static_cast<std::uint32_t>(frame)});
                executor.queue().finish();
                timings[v].frame_ms.add(stopwatch.ms());
                events.record(timings[v]);
            }
        }
    }
    return timings;
}

}  // namespace cleave
