#include "profiler/launch_analysis.hpp"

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

constexpr double analysis_budget_ms = 800;
constexpr std::size_t max_samples = 4096;

/// A kernel whose time is within this factor of a baseline has the same bottleneck as the baseline.
constexpr double near_factor = 2;

/// Two float4 pictures of this size fit in a CPU core's own cache.
constexpr Size cached_size{168, 96};

/// A plan, and the times of its launches.
struct TimedRun {
    std::shared_ptr<PreparedRun> prepared;
    Timings timings = prepared->run.empty_timings({}, max_samples);

    std::vector<LaunchAnalysis> measurements(const Device& device) const {
        const PlanRunner& run = prepared->run;
        std::vector<LaunchAnalysis> all;
        for (std::size_t i = 0; i < run.plan().launches.size(); ++i) {
            const Launch& launch = run.plan().launches[i];
            if (!launch.is_timed()) continue;
            const KernelTimings& row = timings.kernels[all.size()];
            LaunchAnalysis& analysis =
                all.emplace_back(LaunchAnalysis{row.label(), row.kernel, row.kind, row.stages, row.launches});
            analysis.ms = row.ms.summary().value_or(SampleSummary{}).median / row.launches;
            analysis.bytes = static_cast<double>(run.plan().bytes_moved_by(launch));
            if (!launch.is_kernel()) continue;
            analysis.lanes_obstacle = row.lanes_obstacle;
            analysis.is_tiled = run.plan().is_tiled();
            analysis.private_bytes =
                run.kernel(i).getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device.handle);
            analysis.local_bytes = run.kernel(i).getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle);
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

std::optional<double> speedup_of(const LaunchAnalysis& full, const std::vector<LaunchAnalysis>& cached) {
    const auto small = std::ranges::find(cached, full.label, &LaunchAnalysis::label);
    if (full.stages.empty() || small == cached.end() || small->bytes * 8 > full.bytes) return std::nullopt;
    return small->gigabytes_per_second() / full.gigabytes_per_second();
}

}  // namespace

void classify_bottleneck(LaunchAnalysis& analysis) {
    const auto conclude = [&](const char* bound, std::string reason) {
        analysis.bound = bound;
        analysis.reason = std::move(reason);
    };
    if (analysis.kind == CommandKind::Host)
        return conclude("host", "This is C++ on the host, and no kernel.");
    if (analysis.kind == CommandKind::Transfer)
        return conclude(
            "transfer",
            "It crosses between the host's memory and the device's. Keep pictures on the device.");
    if (analysis.is_tiled)
        return conclude(
            "transfer",
            "Its pictures do not fit on the device, so it runs in tiles. Try a smaller size to see "
            "what limits the kernel itself.");
    if (analysis.ms < near_factor * analysis.overhead_ms)
        return conclude("launches", fmt::format("An empty launch costs {}, so most of its cost is in being "
                                                "launched. Fuse it, or give it more work.",
                                                format_duration(analysis.overhead_ms)));
    if (analysis.ms <= near_factor * analysis.copy_ms)
        return conclude("memory", fmt::format("Only copying its bytes takes {}. Fuse it, or store less.",
                                              format_duration(analysis.copy_ms)));
    if (analysis.cached_speedup.value_or(0) >= near_factor)
        return conclude("memory",
                        fmt::format("Each pixel is {:.1f}× cheaper when the picture fits the cache, so it "
                                    "waits for memory. Look at the order of its reads and writes.",
                                    *analysis.cached_speedup));
    conclude("arithmetic",
             fmt::format("It takes {:.{}f}× as long as copying its bytes. The rest is "
                         "arithmetic, or repeated or scattered reads.",
                         analysis.ms / analysis.copy_ms, analysis.ms < 10 * analysis.copy_ms ? 1 : 0));
}

std::vector<LaunchAnalysis> analyse_launches(Engine& engine, Request request) {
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
    for (const LaunchAnalysis& launch : full.measurements(executor.device()))
        if (!launch.is_tiled && copy_timer_by_bytes.try_emplace(launch.bytes, timers.size()).second)
            timers.push_back(copy_timer(engine, static_cast<std::size_t>(launch.bytes)));
    const auto rounds = time_interleaved(timers, analysis_budget_ms, request.stop);

    std::vector<LaunchAnalysis> analyses = full.measurements(executor.device());
    const auto small = cached ? cached->measurements(executor.device()) : std::vector<LaunchAnalysis>{};
    for (LaunchAnalysis& analysis : analyses) {
        analysis.overhead_ms = quantile(rounds[0], 0.5);
        if (!analysis.is_tiled)
            analysis.copy_ms = quantile(rounds[copy_timer_by_bytes.at(analysis.bytes)], 0.5);
        analysis.cached_speedup = speedup_of(analysis, small);
        classify_bottleneck(analysis);
        if (const auto& obstacle = analysis.lanes_obstacle)
            analysis.reason += fmt::format(" At {}, {}.", obstacle->location->text(), obstacle->message);
        if (analysis.kind == CommandKind::Kernel && analysis.stages.empty())
            analysis.reason =
                "The engine adds it, to convert or shrink a picture for the screen or for another kernel.";
    }
    return analyses;
}

}  // namespace cleave
