#include "cli/commands/commands.hpp"
#include "cli/report.hpp"
#include "cli/variant_choice.hpp"
#include "engine/job.hpp"

namespace cleave {

void source_command(const Options& options, const Catalogue& catalogue) {
    Request request = load_job(options, catalogue, options.size.value_or(Size{64, 36})).request;
    const Device device = choose_device(list_devices(), options.device);
    use_tuning(request, options, catalogue, device);
    Graph graph = up_to(graph_of(request, catalogue), request.stage);
    // No value changes the source, so limits need not be measured, and nothing is built or run.
    for (Node& node : graph) std::ranges::replace_if(node.values, follows_range, Value(0.0));
    const Variant& variant = request.chain.variant(request.variant);
    const Plan plan = make_plan(graph, variant, plan_options(request, device, Sink::Rgba8Buffer), catalogue);

    Json report = report_header(request.chain.name, device.name, plan.size);
    report["variant"] = variant.name;
    report["kernels"] = Json::array();
    for (const Launch& launch : plan.launches) {
        if (launch.kind != Launch::Kind::Kernel) continue;
        const Size picture = launch.grouping.picture;
        report["kernels"].push_back({{"stages", launch.stages},
                                     {"kernel", launch.kernel},
                                     {"size", {picture.width, picture.height}},
                                     {"work_size", launch.items},
                                     {"group_size", launch.group_size ? Json(*launch.group_size) : Json()},
                                     {"source", launch.source}});
        if (!options.json)
            fmt::print("// ==== {}: kernel {}\n{}\n", KernelTimings{launch.stages, launch.kernel}.label(),
                       launch.kernel, launch.source);
    }
    if (options.json) print_json(report);
}

}  // namespace cleave
