#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/job_loading.hpp"
#include "cli/report.hpp"
#include "runtime/device/driver_macros.hpp"
#include "startup/drivers.hpp"

namespace cleave {
namespace {

void run_source(const JobOptions& options, const Catalogue& catalogue) {
    Request request = load_checked_job(options, catalogue, options.spec.size.value_or(Size{64, 36})).request;
    const Device device = choose_device(start_drivers(), options.device);
    use_tuning(request, options, catalogue, device);
    Graph graph = graph_up_to(graph_of(request, catalogue), request.stage);
    // No parameter value changes the source, so automatic limits can be 0 instead of measured.
    for (Node& node : graph) std::ranges::replace_if(node.values(), follows_range, Value(0.0));
    const Variant& variant = request.chain.variant(request.variant);
    Executor executor(device);
    CodeCache code(catalogue, std::bind_front(query_driver_macros, std::ref(executor)));
    const Plan plan = make_plan(graph, variant, plan_options(request, device, Sink::Rgba8Buffer), code);

    Json report = report_header(request.chain.name, device.name, plan.size);
    report["variant"] = variant.name;
    report["kernels"] = Json::array();
    for (const Launch& launch : plan.launches) {
        if (!launch.is_kernel()) continue;
        const KernelCall& call = launch.kernel();
        const Size picture = call.grouping.picture;
        Json schedule = Json::array();
        for (const InnerPicture& inner : call.inner_pictures)
            schedule.push_back({{"picture", inner.name},
                                {"placement", name_of(inner.placement)},
                                {"local_bytes", inner.local_bytes},
                                {"repeats", inner.repeats}});
        report["kernels"].push_back({{"stages", launch.stages},
                                     {"kernel", call.code.entry},
                                     {"size", {picture.width, picture.height}},
                                     {"work_size", call.items},
                                     {"group_size", call.group_size ? Json(*call.group_size) : Json()},
                                     {"in_lanes", call.code.kind == KernelCode::Kind::InLanes},
                                     {"schedule", schedule},
                                     {"source", call.code.source.text()}});
        if (!options.json)
            fmt::print("// ==== {}: kernel {}\n{}\n", KernelTimings{launch.stages, launch.name()}.label(),
                       call.code.entry, call.code.source.text());
    }
    if (options.json) print_json(report);
}

}  // namespace

void add_source_command(CommandLine& line) {
    const auto options = std::make_shared<JobOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_source(*options, catalogue); };
    Command& command =
        line.add("source", "Print the OpenCL C that the engine writes for a pipeline", options->json, run);
    add_job_options(command, *options);
    add_variant_options(command, *options);
    require_pipeline(command, "source", *options);
}

}  // namespace cleave
