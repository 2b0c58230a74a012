#include "cli/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "cli/messages.hpp"

namespace cleave {
namespace {

/// Returns two rates of work per second. The first uses the whole frame's time, and the second the time of
/// the stage's own kernels.
std::pair<double, double> rates_of(const StageWork& work, const Timings& timings) {
    double own_ms = 0;
    for (const KernelTimings& kernel : timings.kernels)
        if (std::ranges::any_of(kernel.stages, [&](const std::string& stage) {
                return stage == work.stage || stage.starts_with(work.stage + '/');
            }))
            own_ms += kernel.ms.summary().value_or(SampleSummary{}).median;
    return {1000 * work.amount / timings.frame_ms.summary().value().median, 1000 * work.amount / own_ms};
}

Json timings_json(const Timings& timings) {
    Json json{{"variant", timings.variant},
              {"frame_ms", summary_json(timings.frame_ms)},
              {"kernels", Json::array()}};
    for (const KernelTimings& kernel : timings.kernels)
        json["kernels"].push_back({{"stages", kernel.stages},
                                   {"kernel", kernel.kernel},
                                   {"kind", name_of(kernel.kind)},
                                   {"ms", summary_json(kernel.ms)},
                                   {"launches", kernel.launches},
                                   {"slices", kernel.slices}});
    for (const StageWork& work : timings.work) {
        const auto [overall, own] = rates_of(work, timings);
        json["work"].push_back({{"stage", work.stage},
                                {"unit", work.unit},
                                {"per_frame", work.amount},
                                {"per_second", overall},
                                {"per_kernel_second", own}});
    }
    for (const HostTimings& task : timings.host_operations)
        json["host"].push_back({{"step", task.name}, {"ms", summary_json(task.ms)}});
    return json;
}

void print_table(const Timings& timings, std::size_t width) {
    const auto row = [&](std::string_view name, const RecentSamples& samples, std::string_view note) {
        const auto summary = samples.summary();
        fmt::print("  {:<{}} {:>9} {:>9}{}{}\n", name, width,
                   summary ? format_duration(summary->median) : "-",
                   summary ? format_duration(summary->p99) : "-", note.empty() ? "" : "  ", note);
    };
    fmt::print("\n{:<{}} {:>9} {:>9}\n", timings.variant, width + 2, "median", "p99");
    for (const KernelTimings& kernel : timings.kernels)
        row(kernel.label(), kernel.ms,
            kernel.kind == CommandKind::Host       ? fmt::format("{}, in C++ on the host", kernel.kernel)
            : kernel.kind == CommandKind::Transfer ? "a transfer"
            : kernel.launches > 1                  ? fmt::format("{} × {}", kernel.kernel, kernel.launches)
                                                   : kernel.kernel);
    for (const HostTimings& task : timings.host_operations) row(task.name, task.ms, "on the host");
    row("whole frame", timings.frame_ms, "");
    for (const StageWork& work : timings.work) {
        const auto [overall, own] = rates_of(work, timings);
        fmt::print("  {:.4g} million {} a second, or {:.4g} by the time of '{}' alone\n", overall / 1e6,
                   work.unit, own / 1e6, work.stage);
    }
}

Json analysis_json(const LaunchAnalysis& analysis) {
    const auto copy = analysis.copy_gigabytes_per_second();
    return {{"bound", analysis.bound},
            {"reason", analysis.reason},
            {"launch_ms", analysis.ms},
            {"estimated_bytes", analysis.bytes},
            {"estimated_gb_per_s", analysis.gigabytes_per_second()},
            {"copy_gb_per_s", copy ? Json(*copy) : Json()},
            {"overhead_ms", analysis.overhead_ms},
            {"private_bytes", analysis.private_bytes},
            {"local_bytes", analysis.local_bytes}};
}

void print_analysis(const LaunchAnalysis& analysis) {
    fmt::print("\n  {}: {}\n    {}\n", analysis.label, analysis.headline(), analysis.reason);
    const auto copy = analysis.copy_gigabytes_per_second();
    fmt::print("    {} moved (an estimate), so {} GB/s{}\n", format_bytes(analysis.bytes),
               format_figure(analysis.gigabytes_per_second()),
               copy ? fmt::format("; this device copies at {} GB/s", format_figure(*copy)) : "");
    if (analysis.kind != CommandKind::Kernel) return;
    fmt::print("    {} a launch, and {} of overhead; {} private and {} local memory\n",
               format_duration(analysis.ms), format_duration(analysis.overhead_ms),
               format_bytes(static_cast<double>(analysis.private_bytes)),
               format_bytes(static_cast<double>(analysis.local_bytes)));
}

void print_race(const Json& race) {
    fmt::print("\n{:>14} {:>14}\n", "with transfers", "without");
    for (const Json& side : race["devices"])
        fmt::print("{:>10.1f} fps {:>10.1f} fps  {}\n", side["fps"].get<double>(),
                   side["fps_without_transfers"].get<double>(), side["device"].get<std::string>());
    fmt::print("{:>13.2f}× {:>13.2f}×  the first over the second\n", race["ratio"].get<double>(),
               race["ratio_without_transfers"].get<double>());
}

}  // namespace

Json summary_json(const RecentSamples& samples) {
    const auto summary = samples.summary();
    if (!summary) return {{"median", nullptr}, {"p99", nullptr}};
    return {{"median", summary->median}, {"p99", summary->p99}};
}

void print_json(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json race_json(const std::array<RaceTimes, 2>& sides) {
    const auto whole_ms = [](const RaceTimes& side) { return side.kernels_ms + side.transfer_ms; };
    Json race{{"ratio", whole_ms(sides[1]) / whole_ms(sides[0])},
              {"ratio_without_transfers", sides[1].kernels_ms / sides[0].kernels_ms}};
    for (const RaceTimes& side : sides)
        race["devices"].push_back({{"device", side.device},
                                   {"fps", 1000 / whole_ms(side)},
                                   {"fps_without_transfers", 1000 / side.kernels_ms}});
    return race;
}

Json difference_json(const Difference& d) {
    Json json{{"ok", d.agrees()}, {"difference", d.share}};
    if (!d.agrees())
        json["pixel"] = {
            {"x", d.x}, {"y", d.y}, {"channel", d.channel}, {"expected", d.expected}, {"actual", d.actual}};
    return json;
}

Json report_header(const std::string& pipeline, const std::string& device, Size size) {
    return {{"pipeline", pipeline}, {"device", device}, {"size", {size.width, size.height}}};
}

void print_header(const Json& header) {
    fmt::print("{}, {}x{}, on {}\n", header["pipeline"].get<std::string>(), header["size"][0].get<int>(),
               header["size"][1].get<int>(), header["device"].get<std::string>());
}

void print_timings(bool as_json, Json header, std::span<const Timings> results,
                   std::span<const std::vector<LaunchAnalysis>> analyses) {
    const auto analyses_of = [&](std::size_t i) {
        return analyses.empty() ? std::vector<LaunchAnalysis>{} : analyses[i];
    };
    if (as_json) {
        for (std::size_t i = 0; i < results.size(); ++i) {
            auto kernel = header["results"].emplace_back(timings_json(results[i]))["kernels"].begin();
            for (const LaunchAnalysis& analysis : analyses_of(i))
                (*kernel++)["why"] = analysis_json(analysis);
        }
        return print_json(header);
    }
    print_header(header);
    std::size_t width = 12;
    for (const Timings& timings : results)
        for (const KernelTimings& kernel : timings.kernels) width = std::max(width, kernel.label().size());
    for (std::size_t i = 0; i < results.size(); ++i) {
        print_table(results[i], width);
        for (const LaunchAnalysis& analysis : analyses_of(i)) print_analysis(analysis);
    }
    if (header.contains("race")) print_race(header["race"]);
}

void print_notes(const Input& input) {
    for (const auto& [kind, text] : input.notes)
        if (kind != ReadNote::Kind::UnusedOption)
            print_message("{}: {}{}\n", input.name, kind == ReadNote::Kind::Warning ? "warning: " : "", text);
}

void print_warnings(const Diagnostics& warnings) {
    for (const Diagnostic& warning : warnings) print_message("{}\n", warning.text());
}

}  // namespace cleave
