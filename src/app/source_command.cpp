#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/report.hpp"

namespace cleave {

void source_command(const Options& options, const Catalogue& catalogue) {
    Request request = load_job(options, catalogue, options.size.value_or(Size{64, 36})).request;
    Graph graph = up_to(graph_of(request, catalogue), request.stage);
    // No value changes the source, so limits need not be measured, and nothing is built or run.
    for (Node& node : graph) std::ranges::replace(node.values, Value(Automatic{}), Value(0.0));
    const Device device = choose_device(list_devices(), options.device);
    const Variant& variant = request.chain.variant(request.variant);
    const Plan plan = make_plan(
        graph, variant, {request.shape.value_or(device.shape()), Sink::Rgba8Buffer, device.max_group_size},
        catalogue);

    Json report = report_header(request.chain.name, device.name, plan.size);
    report["variant"] = variant.name;
    for (const Launch& launch : plan.launches) {
        report["kernels"].push_back(
            {{"stages", launch.stages}, {"kernel", launch.kernel}, {"source", launch.source}});
        if (!options.json)
            fmt::print("// ==== {}: kernel {}\n{}\n", KernelTimings{launch.stages}.label(), launch.kernel,
                       launch.source);
    }
    if (options.json) print_json(report);
}

}  // namespace cleave
