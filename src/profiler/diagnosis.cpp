#include "profiler/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/image/image_view.hpp"
#include "profiler/baseline_timers.hpp"

namespace cleave {
namespace {

constexpr double diagnosis_budget_ms = 800;
constexpr std::size_t max_samples = 4096;

/// A kernel whose time is within this factor of a baseline has the same bottleneck as the baseline.
constexpr double near_factor = 2;

/// Two float4 pictures of this size fit in a CPU core's own cache.
constexpr Size cached_size{168, 96};

/// A plan, and the times of its launches.
struct TimedRun {
    std::shared_ptr<PreparedRun> prepared;
    Timings timings = prepared->run.empty_timings({}, max_samples);

    std::vector<Diagnosis> measurements(const Device& device) const {
        const PlanRunner& run = prepared->run;
        std::vector<Diagnosis> all;
        for (std::size_t i = 0; i < run.plan().launches.size(); ++i) {
            const Launch& launch = run.plan().launches[i];
            if (!launch.is_timed()) continue;
            const KernelTimings& row = timings.kernels[all.size()];
            Diagnosis& diagnosis =
                all.emplace_back(Diagnosis{row.label(), row.kernel, row.kind, row.stages, row.launches});
            diagnosis.ms = row.ms.summary().value_or(SampleSummary{}).median / row.launches;
            diagnosis.bytes = static_cast<double>(run.plan().bytes_moved_by(launch));
            if (!launch.is_kernel()) continue;
            diagnosis.private_bytes =
                run.kernel(i).getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device.handle);
            diagnosis.local_bytes = run.kernel(i).getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle);
        }
        return all;
    }
};

/// Returns the same work on a corner of the picture that fits the cache, or nothing if the chain cannot be
/// shrunk.
std::optional<TimedRun> cache_sized_run(Engine& engine, Request request) {
    const auto shrunk = [](Size size) {
        return Size{std::min(size.width, cached_size.width), std::min(size.height, cached_size.height)};
    };
    for (Input& input : request.inputs)
        input = {input.name, ImageHandle(cropped(*input.image, {0, 0, shrunk(input.image->size)}))};
    request.sizing.bounds = shrunk(request.sizing.bounds);
    if (request.sizing.exact) request.sizing.exact = shrunk(*request.sizing.exact);
    try {
        return TimedRun{engine.prepare(request)};
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<double> speedup_of(const Diagnosis& full, const std::vector<Diagnosis>& cached) {
    const auto small = std::ranges::find(cached, full.label, &Diagnosis::label);
    if (full.stages.empty() || small == cached.end() || small->bytes * 8 > full.bytes) return std::nullopt;
    return small->gigabytes_per_second() / full.gigabytes_per_second();
}

}  // namespace

void classify_bottleneck(Diagnosis& diagnosis) {
    const auto conclude = [&](const char* bound, std::string reason) {
        diagnosis.bound = bound;
        diagnosis.reason = std::move(reason);
    };
    if (diagnosis.kind == CommandKind::Host)
        return conclude("host", "This is C++ on the host, and no kernel.");
    if (diagnosis.kind == CommandKind::Transfer)
        return conclude(
            "transfer",
            "It crosses between the host's memory and the device's. Keep pictures on the device.");
    if (diagnosis.ms < near_factor * diagnosis.overhead_ms)
        return conclude("launches", fmt::format("An empty launch costs {}, so most of its cost is in being "
                                                "launched. Fuse it, or give it more work.",
                                                format_duration(diagnosis.overhead_ms)));
    if (diagnosis.ms <= near_factor * diagnosis.copy_ms)
        return conclude("memory", fmt::format("Only copying its bytes takes {}. Fuse it, or store less.",
                                              format_duration(diagnosis.copy_ms)));
    if (diagnosis.cached_speedup.value_or(0) >= near_factor)
        return conclude("memory",
                        fmt::format("Each pixel is {:.1f}× cheaper when the picture fits the cache, so it "
                                    "waits for memory. Look at the order of its reads and writes.",
                                    *diagnosis.cached_speedup));
    conclude("arithmetic",
             fmt::format("It takes {:.{}f}× as long as copying its bytes. The rest is "
                         "arithmetic, or repeated or scattered reads.",
                         diagnosis.ms / diagnosis.copy_ms, diagnosis.ms < 10 * diagnosis.copy_ms ? 1 : 0));
}

std::vector<Diagnosis> diagnose(Engine& engine, Request request) {
    const Executor& executor = engine.executor();
    request.sink = Sink::Rgba8Buffer;
    TimedRun full{engine.prepare(request)};
    // A small picture leaves most of a GPU idle, so timing one is useful only on a CPU.
    std::optional<TimedRun> cached =
        executor.device().is_cpu() ? cache_sized_run(engine, request) : std::nullopt;

    std::vector<Timer> timers{launch_timer(engine),
                              frame_timer(full.prepared, executor, request.stop, &full.timings)};
    if (cached) timers.push_back(frame_timer(cached->prepared, executor, request.stop, &cached->timings));
    std::map<double, std::size_t> copy_timer_by_bytes;
    for (const Diagnosis& launch : full.measurements(executor.device()))
        if (copy_timer_by_bytes.try_emplace(launch.bytes, timers.size()).second)
            timers.push_back(copy_timer(engine, static_cast<std::size_t>(launch.bytes)));
    const auto rounds = time_interleaved(timers, diagnosis_budget_ms, request.stop);

    std::vector<Diagnosis> diagnoses = full.measurements(executor.device());
    const auto small = cached ? cached->measurements(executor.device()) : std::vector<Diagnosis>{};
    for (Diagnosis& diagnosis : diagnoses) {
        diagnosis.overhead_ms = quantile(rounds[0], 0.5);
        diagnosis.copy_ms = quantile(rounds[copy_timer_by_bytes.at(diagnosis.bytes)], 0.5);
        diagnosis.cached_speedup = speedup_of(diagnosis, small);
        classify_bottleneck(diagnosis);
        if (diagnosis.kind == CommandKind::Kernel && diagnosis.stages.empty())
            diagnosis.reason =
                "The engine adds it, to convert or shrink a picture for the screen or for another kernel.";
    }
    return diagnoses;
}

}  // namespace cleave
