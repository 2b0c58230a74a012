#include <fmt/format.h>

#include <memory>
#include <string>

#include "cli/commands/commands.hpp"
#include "cli/job_loading.hpp"
#include "cli/model_report.hpp"
#include "media/image_files.hpp"
#include "model/model.hpp"

namespace cleave {
namespace {

struct ExplainOptions : JobOptions {
    std::string output;
};

constexpr Size explained_size{640, 360};

void run_explain(const ExplainOptions& options, const Catalogue& catalogue) {
    const Job job = load_checked_job(options, catalogue, options.spec.size.value_or(explained_size));
    const Request& request = job.request;
    if (!options.output.empty()) {
        require_writable_image(options.output);
        refuse_to_replace(options.output, job);
    }
    auto [executor, engine] = CommandEngine(options, catalogue);
    model::Report report;
    if (options.output.empty()) {
        report = model::explain(engine, request);
    } else {
        auto [whole, picture] = model::compute_picture(engine, request, {});
        write_image(options.output, picture);
        report = std::move(whole);
    }
    const std::string& variant = request.chain.variant(request.variant).name;
    if (!options.json) return print_explanation(request.chain.name, variant, report, catalogue);
    Json json = report_header(request.chain.name, "a modelled GPU", report.size);
    json.update({{"variant", variant}, {"model", true}});
    json.update(explanation_json(report));
    print_json(json);
}

}  // namespace

void add_explain_command(CommandLine& line) {
    const auto options = std::make_shared<ExplainOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_explain(*options, catalogue); };
    Command& command = line.add(
        "explain", "Count a modelled GPU's idle lanes, wasted bytes and bank conflicts", options->json, run);
    add_job_options(command, *options);
    add_variant_options(command, *options);
    require_pipeline(command, "explain", *options);
    command.option("-o,--output", options->output, "Run every work-group, and write the model's first frame")
        .value_name("FILE");
}

}  // namespace cleave
