#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/job_loading.hpp"
#include "cli/messages.hpp"
#include "cli/report.hpp"
#include "core/timing/stopwatch.hpp"
#include "platform/files.hpp"
#include "profiler/benchmark.hpp"
#include "profiler/launch_analysis.hpp"
#include "profiler/timeline.hpp"
#include "startup/drivers.hpp"

namespace cleave {
namespace {

struct BenchOptions : JobOptions {
    std::optional<int> frames;
    std::string race, trace;
    bool why = false, native = false;
};

/// Times the request on two devices, which take turns frame by frame. The transfer time is that of
/// downloading the finished picture to the host.
std::array<RaceTimes, 2> race_devices(const BenchOptions& options, const Catalogue& catalogue,
                                      const Request& request, const std::array<Device, 2>& devices,
                                      int frames) {
    require_two_devices(devices[0], devices[1]);
    std::array<Executor, 2> executors{Executor(devices[0]), Executor(devices[1])};
    std::array<std::shared_ptr<PreparedRun>, 2> prepared;
    std::array<RecentSamples, 2> kernels{RecentSamples(frames), RecentSamples(frames)}, transfers = kernels;
    for (const std::size_t side : {0, 1})
        prepared.at(side) =
            Engine(catalogue, executors.at(side), preflight_for(options.preflight_server(), devices.at(side)))
                .prepare(request);
    std::vector<std::byte> picture(prepared[0]->run.result().layout.bytes());
    for (int frame = 0; frame <= frames; ++frame) {
        for (const std::size_t side : {0, 1}) {
            PlanRunner& run = prepared.at(side)->run;
            Stopwatch stopwatch;
            run.enqueue(benchmark_frame(run.plan(), frame));
            executors.at(side).finish();
            // The first frame's time includes the build. The samples keep only the last `frames` values, so
            // they drop it.
            kernels.at(side).add(stopwatch.lap_ms());
            executors.at(side).queue().enqueueReadBuffer(run.result().buffer, CL_TRUE, 0, picture.size(),
                                                         picture.data());
            transfers.at(side).add(stopwatch.ms());
        }
    }
    const auto times = [&](std::size_t side) {
        return RaceTimes{devices.at(side).name, kernels.at(side).summary()->median,
                         transfers.at(side).summary()->median};
    };
    return {times(0), times(1)};
}

void run_bench(const BenchOptions& options, const Catalogue& catalogue) {
    Job job = load_checked_job(options, catalogue, options.spec.size.value_or(OutputSizing{}.bounds));
    refuse_to_replace(options.trace, job);
    Request& request = job.request;
    request.sink = options.native ? Sink::Native : Sink::Rgba8Buffer;
    request.may_tile = options.race.empty();
    const std::vector<Device> devices = start_drivers();
    auto [executor, engine] = CommandEngine(options, catalogue, choose_device(devices, options.device));
    if (!options.trace.empty()) require_writable(options.trace);
    include_tuning(request, options, catalogue, executor.device());

    {
        const auto prepared = engine.prepare(request);
        print_warnings(prepared->warnings);
        if (prepared->run.plan().is_tiled()) print_tiling_note(executor.device().name);
    }
    const int frames = options.frames.value_or(200);
    Json race_report;
    if (!options.race.empty())
        race_report = race_json(race_devices(
            options, catalogue, request, {executor.device(), choose_device(devices, options.race)}, frames));
    const std::vector<Timings> results =
        time_variants(engine, executor, request, variants_to_run(request), frames);

    Json header = report_header(request.chain.name, executor.device().name,
                                graph_up_to(graph_of(request, catalogue), request.stage).back().size);
    header["frames"] = frames;
    if (!options.race.empty()) header["race"] = race_report;
    std::vector<std::vector<LaunchAnalysis>> analyses;
    std::vector<NamedTimeline> timelines;
    for (const Timings& result : results) {
        request.variant = result.variant;
        if (options.why) analyses.push_back(analyse_launches(engine, request));
        if (!options.trace.empty()) timelines.push_back({result.variant, record_timeline(engine, request)});
    }
    print_timings(options.json, header, results, analyses);
    if (!options.trace.empty()) write_file(options.trace, chrome_trace(timelines, executor.device().name));
}

}  // namespace

void add_bench_command(CommandLine& line) {
    const auto options = std::make_shared<BenchOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_bench(*options, catalogue); };
    Command& command = line.add("bench", "Time every variant, kernel by kernel", options->json, run);
    add_job_options(command, *options);
    add_variant_options(command, *options);
    require_pipeline(command, "bench", *options);
    add_frames_option(command, options->frames, "Frames to time (default 200)");
    add_race_option(command, options->race);
    command.flag("--why", options->why, "Say what limits each kernel: memory, arithmetic or launches");
    command.flag("--native", options->native,
                 "Leave the result in its own type, instead of the window's RGBA8");
    command.option("--trace", options->trace, "Write a frame of each variant as a Chrome trace")
        .value_name("FILE");
}

}  // namespace cleave
