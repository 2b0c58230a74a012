#include "engine/job.hpp"

#include <filesystem>

#include "cli/messages.hpp"
#include "cli/option_rules.hpp"
#include "cli/report.hpp"
#include "cli/variant_choice.hpp"
#include "core/error.hpp"
#include "render/replaced_input.hpp"

namespace cleave {
namespace {

bool looks_like_a_file(const std::string& name) {
    std::error_code ignored;
    return name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, ignored);
}

Chain open_chain(const std::string& pipeline, const Options& options, const Catalogue& catalogue) {
    // `view` may be left out, so what was taken for its pipeline may be a mistyped command.
    const bool is_stray = options.command == "view" && !catalogue.knows(pipeline) &&
                          !nearest_name(catalogue.pipeline_names(), pipeline) &&
                          !nearest_name(catalogue.lesson_names(), pipeline) &&
                          !nearest_name(catalogue.stage_names(), pipeline);
    if (is_stray && nearest_name(command_names(), pipeline))
        throw UsageError("{}", unknown_name("command", pipeline, command_names()));
    return catalogue.open(pipeline);
}

}  // namespace

Input read_given_input(const std::string& path, const Options& options) {
    Input input = read_input(path, options.reading);
    if (options.as_stored) input.description.colour = {};
    return input;
}

void refuse_to_replace(const std::string& output, const Job& job, const Options& options) {
    std::optional<std::string> replaced = replaced_input({output}, job.request);
    std::error_code ignored;
    for (const std::string& file : {job.pipeline, options.playlist})
        if (std::filesystem::equivalent(file, output, ignored)) replaced = file;
    if (replaced) throw Error("{} would replace the input {}; give it another name", output, *replaced);
}

Job load_job(const Options& options, const Catalogue& catalogue, std::optional<Size> test_size) {
    Job job{options.pipeline.empty() ? catalogue.defaults().pipeline : options.pipeline};
    Request& request = job.request;
    if (options.show && options.pipeline.empty() && options.inputs.empty())
        job.pipeline = catalogue.demo_names().at(0);
    if (!options.each.empty()) request.inputs.emplace_back();
    if (!options.camera.empty()) {
        request.inputs.push_back(camera_input(options.camera));
        if (options.pipeline.empty()) job.pipeline = catalogue.defaults().for_picture;
    }
    if (request.inputs.empty() && !catalogue.knows(job.pipeline) && looks_like_a_file(job.pipeline)) {
        request.inputs.push_back(read_given_input(job.pipeline, options));
        job.pipeline = pipeline_for(request.inputs[0], catalogue);
    }
    const Chain chain = open_chain(job.pipeline, options, catalogue);
    // Until each file takes its place, a size with no pixels lets the rest be checked.
    if (!options.each.empty())
        request.inputs[0].image =
            std::make_shared<Image>(Image{{4096, chain.input_kind == InputKind::Series ? 1 : 4096}});
    request.chain = with_inputs(chain, request.inputs.size() + options.inputs.size());
    if (!options.preset.empty()) apply_preset(request.chain, options.preset);
    for (const std::string& setting : options.settings) apply_setting(request.chain, setting);
    request.variant = variant_asked_for(request.chain, options);
    request.stage = options.stage;
    request.sizing.exact = options.size;
    if (!options.shape.empty()) request.shape = shape_named(options.shape);

    for (const std::string& path : options.inputs) request.inputs.push_back(read_given_input(path, options));
    if (options.each.empty()) refuse_idle_reading_options(options, request.inputs);
    add_samples(request);
    if (test_size && request.inputs.size() < request.chain.inputs_needed()) {
        if (chain.input_kind == InputKind::Series) test_size->height = 1;
        require_within_limits(*test_size, "the test picture");
        print_message("'{}' lacks its {}, so it gets a {}x{} test picture.\n", chain.name,
                      input_name(request.inputs.size()), test_size->width, test_size->height);
        request.inputs.resize(request.chain.inputs_needed(), test_picture(*test_size));
    }
    graph_of(request, catalogue);
    for (const Input& input : request.inputs) print_remarks(input);
    return job;
}

}  // namespace cleave
