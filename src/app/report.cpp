#include "app/report.hpp"

#include <algorithm>

namespace cleave {
namespace {

Json timings_json(const Timings& timings) {
    Json json{{"variant", timings.variant},
              {"frame_ms", summary_json(timings.frame_ms)},
              {"kernels", Json::array()}};
    for (const KernelTimings& kernel : timings.kernels)
        json["kernels"].push_back(
            {{"stages", kernel.stages}, {"kernel", kernel.kernel}, {"ms", summary_json(kernel.ms)}});
    for (const StepTimings& step : timings.steps)
        json["host"].push_back({{"step", step.name}, {"ms", summary_json(step.ms)}});
    return json;
}

void print_table(const Timings& timings, std::size_t width) {
    const auto row = [&](std::string_view name, const Samples& samples, std::string_view note) {
        const auto summary = samples.summary();
        fmt::print("  {:<{}} {:>9} {:>9}{}{}\n", name, width,
                   summary ? format_duration(summary->median) : "-",
                   summary ? format_duration(summary->p99) : "-", note.empty() ? "" : "  ", note);
    };
    fmt::print("\n{:<{}} {:>9} {:>9}\n", timings.variant, width + 2, "median", "p99");
    for (const KernelTimings& kernel : timings.kernels) row(kernel.label(), kernel.ms, kernel.kernel);
    for (const StepTimings& step : timings.steps) row(step.name, step.ms, "on the host");
    row("whole frame", timings.frame_ms, "");
}

}  // namespace

Json summary_json(const Samples& samples) {
    const auto summary = samples.summary();
    if (!summary) return {{"median", nullptr}, {"p99", nullptr}};
    return {{"median", summary->median}, {"p99", summary->p99}};
}

void print_json(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json report_header(const std::string& pipeline, const std::string& device, Size size) {
    return {{"pipeline", pipeline}, {"device", device}, {"size", {size.width, size.height}}};
}

void print_timings(bool as_json, Json header, std::span<const Timings> results) {
    if (as_json) {
        for (const Timings& timings : results) header["results"].push_back(timings_json(timings));
        return print_json(header);
    }
    fmt::print("{}, {}x{}, on {}\n", header["pipeline"].get<std::string>(), header["size"][0].get<int>(),
               header["size"][1].get<int>(), header["device"].get<std::string>());
    std::size_t width = 12;
    for (const Timings& timings : results)
        for (const KernelTimings& kernel : timings.kernels) width = std::max(width, kernel.label().size());
    for (const Timings& timings : results) print_table(timings, width);
}

}  // namespace cleave
