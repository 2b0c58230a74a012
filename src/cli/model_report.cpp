#include "cli/model_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/error.hpp"

namespace cleave {
namespace {

Json counts_json(const model::Counts& counts) {
    return {{"active_lanes", counts.active_lanes()},     {"coalescing", counts.coalescing()},
            {"bank_conflicts", counts.bank_conflicts},   {"operations", counts.operations},
            {"global_accesses", counts.global_accesses}, {"local_accesses", counts.local_accesses}};
}

void print_counts(std::string_view label, const model::Counts& counts, std::string_view code) {
    const std::string row =
        fmt::format("{:>6}  {:>5}  {:>10}  {:>9}  {}", label, model::percentage(counts.active_lanes()),
                    counts.global_accesses > 0 ? model::percentage(counts.coalescing()) : "-",
                    counts.local_accesses > 0 ? std::to_string(counts.bank_conflicts) : "-", code);
    fmt::print("{}\n", row.substr(0, row.find_last_not_of(' ') + 1));
}

/// Returns no lines for the code that cleave writes round a stage, which is in no file.
Strings lines_of_file(const std::string& file, const Catalogue& catalogue) try {
    Strings lines;
    std::istringstream text(file.starts_with('<') ? "" : catalogue.read(file));
    for (std::string line; std::getline(text, line);) lines.emplace_back(trimmed(line));
    return lines;
} catch (const Error&) {
    return {};  // a #line directive may name a file that does not exist
}

void print_lines(const model::KernelReport& kernel, const Catalogue& catalogue) {
    std::string file;
    Strings source;
    for (const model::LineReport& line : kernel.lines) {
        if (line.location.file != file) {
            file = line.location.file;
            source = lines_of_file(file, catalogue);
            fmt::print("  {}\n",
                       file.starts_with('<') ? "the code that cleave writes round the stages" : file);
        }
        const auto number = static_cast<std::size_t>(line.location.line);
        print_counts(std::to_string(number), line.counts,
                     number - 1 < source.size() ? source[number - 1] : "");
        if (!line.advice.empty()) fmt::print("{:8}^ {}\n", "", line.advice);
    }
}

void print_kernel(const model::KernelReport& kernel, const Catalogue& catalogue) {
    fmt::print(
        "\nKernel {}{}: {}x{} work-items in groups of {}x{}\n", kernel.kernel,
        kernel.stages.empty() ? ", which cleave adds" : fmt::format(" ({})", fmt::join(kernel.stages, "+")),
        kernel.items[0], kernel.items[1], kernel.group_size[0], kernel.group_size[1]);
    if (kernel.is_sampled())
        fmt::print("Sampled: {} of its {} work-groups ran to their end.\n", kernel.groups_run, kernel.groups);
    if (kernel.times_run < kernel.repeats)
        fmt::print("Sampled: {} of its {} repeats ran.\n", kernel.times_run, kernel.repeats);
    if (!kernel.lines.empty()) {
        fmt::print("{:>6}  {:>5}  {:>10}  {:>9}\n", "line", "lanes", "coalescing", "conflicts");
        print_lines(kernel, catalogue);
        print_counts("all", kernel.counts, "");
    }
    fmt::print("Advice: {}\n", kernel.advice);
    for (const model::Finding& finding : kernel.findings) fmt::print("{}\n", finding.as_error().text());
    if (kernel.not_checked) fmt::print("{}\n", kernel.not_checked->text());
}

}  // namespace

Json findings_json(const std::vector<model::Finding>& findings) {
    Json json = Json::array();
    for (const model::Finding& finding : findings)
        json.push_back({{"kind", name_of(finding.kind)},
                        {"file", finding.location.file},
                        {"line", finding.location.line},
                        {"work_items", finding.work_items},
                        {"message", finding.message}});
    return json;
}

Json explanation_json(const model::Report& report) {
    Json json{{"sampled", false}, {"kernels", Json::array()}};
    for (const model::KernelReport& kernel : report.kernels) {
        const bool is_sampled = kernel.is_sampled() || kernel.times_run < kernel.repeats;
        if (is_sampled) json["sampled"] = true;
        Json entry{{"kernel", kernel.kernel},   {"stages", kernel.stages},
                   {"work_size", kernel.items}, {"group_size", kernel.group_size},
                   {"groups", kernel.groups},   {"groups_run", kernel.groups_run},
                   {"sampled", is_sampled}};
        entry.update(counts_json(kernel.counts));
        entry.update({{"advice", kernel.advice},
                      {"findings", findings_json(kernel.findings)},
                      {"not_checked", kernel.not_checked ? Json(kernel.not_checked->text()) : Json()},
                      {"lines", Json::array()}});
        for (const model::LineReport& line : kernel.lines) {
            Json& row =
                entry["lines"].emplace_back(Json{{"file", line.location.file}, {"line", line.location.line}});
            row.update(counts_json(line.counts));
            row["advice"] = line.advice;
        }
        json["kernels"].push_back(entry);
    }
    return json;
}

void print_explanation(const std::string& pipeline, const std::string& variant, const model::Report& report,
                       const Catalogue& catalogue) {
    fmt::print(
        "{}, variant {}, {}x{}, on a modelled GPU with warps of {}.\nThese are a model's counts, and no real "
        "GPU's.\n",
        pipeline, variant, report.size.width, report.size.height, model::warp_size);
    for (const model::KernelReport& kernel : report.kernels) print_kernel(kernel, catalogue);
    if (report.kernels.empty()) fmt::print("\nThis variant launches no kernel.\n");
}

}  // namespace cleave
