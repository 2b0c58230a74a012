#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/report.hpp"
#include "engine/benchmark.hpp"

namespace cleave {

void bench_command(const Options& options, const Catalogue& catalogue) {
    Request request = load_job(options, catalogue, options.size.value_or(Sizing{}.bounds)).request;
    request.sink = Sink::Rgba8Buffer;
    Executor executor(choose_device(list_devices(), options.device));
    Engine engine(catalogue, executor, trial_for(options, executor.device()));
    print_warnings(engine.prepare(request)->warnings);
    const int frames = options.frames.value_or(200);
    const std::vector<Timings> results =
        time_variants(engine, executor, request, variants_to_run(request), frames);

    Json header = report_header(request.chain.name, executor.device().name,
                                up_to(graph_of(request, catalogue), request.stage).back().size);
    header["frames"] = frames;
    print_timings(options.json, header, results);
}

}  // namespace cleave
