#include "engine/job.hpp"

#include <filesystem>

#include "chain/variants.hpp"
#include "engine/checkpoint/checkpoint_file.hpp"
#include "engine/checkpoint/fitting.hpp"

namespace cleave {
namespace {

/// Returns the chosen variant's name, or an empty string for the default. If the spec gives cuts or
/// work-group sizes, they are added to the chain as a custom variant.
std::string choose_variant(Chain& chain, const JobSpec& spec) {
    const bool is_custom = !spec.fuse.empty() || !spec.group_sizes.empty() || !spec.schedule.empty();
    if (!is_custom && asks_for_tuned(spec, chain)) return {};
    const Variant& named = chain.variant(spec.variant);
    if (!is_custom) return spec.variant.empty() ? "" : named.name;
    const Variant custom = custom_variant(chain, named, spec.fuse, spec.group_sizes, spec.schedule);
    std::erase_if(chain.variants, [&](const Variant& variant) { return variant.name == custom.name; });
    return chain.variants.emplace_back(custom).name;
}

void resume_from_checkpoint(Request& request, const JobSpec& spec, const Catalogue& catalogue) {
    request.resumption = {std::make_shared<const Checkpoint>(read_checkpoint(spec.resume)), spec.reset};
    adopt_checkpoint_sizes(request, catalogue);
    // What the user has set is never overruled. If it changes a state's size, that is an error.
    for (const std::string& setting : spec.settings) apply_setting(request.chain, setting);
    require_checkpoint_fits(request, graph_of(request, catalogue));
}

}  // namespace

Input read_job_input(const std::string& path, const JobSpec& spec) {
    Input input = read_input(path, spec.reading);
    if (spec.as_stored) input.description.colour = {};
    return input;
}

bool pipeline_is_input_file(const JobSpec& spec, const Catalogue& catalogue) {
    std::error_code ignored;
    return spec.inputs.empty() && !catalogue.knows(spec.pipeline) &&
           (spec.pipeline.find_first_of("./") != std::string::npos ||
            std::filesystem::exists(spec.pipeline, ignored));
}

bool asks_for_tuned(const JobSpec& spec, const Chain& chain) {
    return lower_case(spec.variant) == "tuned" &&
           !find_name(strings_of(chain.variants, &Variant::name), "tuned");
}

Job load_job(const JobSpec& spec, const Catalogue& catalogue) {
    Job job{spec.pipeline.empty() ? catalogue.defaults().pipeline : spec.pipeline, {.inputs = spec.inputs}};
    Request& request = job.request;
    if (pipeline_is_input_file(spec, catalogue)) {
        request.inputs.push_back(read_job_input(spec.pipeline, spec));
        job.pipeline = pipeline_for(request.inputs[0], catalogue);
    }
    job.given_inputs = request.inputs.size() + spec.input_files.size();
    request.chain = with_inputs(catalogue.open(job.pipeline), job.given_inputs);
    if (!spec.preset.empty()) apply_preset(request.chain, spec.preset);
    for (const std::string& setting : spec.settings) apply_setting(request.chain, setting);
    request.variant = choose_variant(request.chain, spec);
    request.stage = spec.stage;
    request.sizing.exact = spec.size;
    if (!spec.shape.empty()) request.shape = shape_named(spec.shape);

    // The files are read last, so that other mistakes are reported without waiting for them.
    for (const std::string& path : spec.input_files) request.inputs.push_back(read_job_input(path, spec));
    add_samples(request);
    if (!spec.resume.empty()) resume_from_checkpoint(request, spec, catalogue);
    return job;
}

}  // namespace cleave
