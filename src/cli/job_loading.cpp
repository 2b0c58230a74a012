#include "cli/job_loading.hpp"

#include <algorithm>
#include <filesystem>

#include "chain/variants.hpp"
#include "cli/messages.hpp"
#include "cli/report.hpp"
#include "core/error.hpp"
#include "engine/tuning/tuning_store.hpp"
#include "render/replaced_input.hpp"
#include "startup/drivers.hpp"

namespace cleave {
namespace {

void add_test_pictures(Request& request, Size size) {
    const Chain& chain = request.chain;
    if (request.inputs.size() >= chain.inputs_needed()) return;
    if (chain.input_kind == InputKind::Series) size.height = 1;
    require_within_limits(size, "the test picture");
    print_message("'{}' lacks its {}, so it gets a {}x{} test picture.\n", chain.name,
                  input_name(request.inputs.size()), size.width, size.height);
    request.inputs.resize(chain.inputs_needed(), test_picture(size));
}

void check_and_print_notes(const Request& request, const Catalogue& catalogue) {
    graph_of(request, catalogue);
    for (const Input& input : request.inputs) print_notes(input);
}

/// Adds the stored tuning to the chain as a variant. Returns the variant's name, or an empty string if there
/// is none to use.
std::string add_tuned_variant(Request& request, const JobOptions& options, const Catalogue& catalogue,
                              const Device& device) {
    if (!request.variant.empty()) return {};
    const bool is_asked_for = asks_for_tuned(options.spec, request.chain);
    std::string tuned = options.untuned ? "" : TuningStore(device).offer_to(request, catalogue);
    if (is_asked_for && tuned.empty())
        throw Error("'{}' has no tuned variant for {}; `cleave tune` finds one", request.chain.name,
                    device.name);
    if (is_asked_for) request.variant = tuned;
    return tuned;
}

}  // namespace

CommandEngine::CommandEngine(const JobOptions& options, const Catalogue& catalogue,
                             Preflight::Purpose purpose)
    : CommandEngine(options, catalogue, choose_device(start_drivers(), options.device), purpose) {}

CommandEngine::CommandEngine(const JobOptions& options, const Catalogue& catalogue, const Device& device,
                             Preflight::Purpose purpose)
    : executor(device),
      engine(catalogue, executor, preflight_for(options.preflight_server(), device, purpose)) {}

Job load_checked_job(const JobOptions& options, const Catalogue& catalogue, std::optional<Size> test_size) {
    JobSpec spec = options.spec;
    if (!options.camera.empty()) {
        spec.inputs.push_back(camera_input(options.camera));
        if (spec.pipeline.empty()) spec.pipeline = catalogue.defaults().for_picture;
    }
    Job job = load_job(spec, catalogue);
    refuse_unused_reading_options(options, std::span(job.request.inputs).first(job.given_inputs));
    if (test_size) add_test_pictures(job.request, *test_size);
    check_and_print_notes(job.request, catalogue);
    return job;
}

Request load_batch_job(const JobOptions& options, const Catalogue& catalogue) {
    JobSpec spec = options.spec;
    spec.inputs.emplace_back();
    Request request = load_job(spec, catalogue).request;
    // A placeholder with a size but no pixels is enough to check the rest of the job.
    request.inputs[0].image =
        ImageHandle(Image{{4096, request.chain.input_kind == InputKind::Series ? 1 : 4096}});
    check_and_print_notes(request, catalogue);
    return request;
}

void refuse_unused_reading_options(const JobOptions& options, std::span<const Input> inputs) {
    if (inputs.empty())
        refuse_unused(options.reading_options, options.reading_options,
                      "without an input; give one with -i FILE");
    for (const std::string& option : options.reading_options) {
        const auto ignores_option = [&](const Input& input) {
            const auto is_unused_note = [&](const ReadNote& note) {
                return note.kind == ReadNote::Kind::UnusedOption && note.text == option;
            };
            return std::ranges::any_of(input.notes, is_unused_note) ||
                   (input.frame_source && input.frame_source->is_live());
        };
        if (std::ranges::all_of(inputs, ignores_option))
            throw Error("{} means nothing to {}", option,
                        inputs.size() == 1 ? "a file such as " + inputs[0].name : "any of the inputs");
    }
}

void refuse_to_replace(const std::string& output, const Job& job, const std::string& other) {
    std::optional<std::string> replaced = replaced_input({output}, job.request);
    std::error_code ignored;
    for (const std::string& file : {job.pipeline, other})
        if (std::filesystem::equivalent(file, output, ignored)) replaced = file;
    if (replaced) throw Error("{} would replace the input {}; give it another name", output, *replaced);
}

void use_tuning(Request& request, const JobOptions& options, const Catalogue& catalogue,
                const Device& device) {
    const std::string tuned = add_tuned_variant(request, options, catalogue, device);
    if (tuned.empty()) return;
    request.variant = tuned;
    print_message("Using what `cleave tune` found: {}. --untuned leaves it out.\n",
                  in_words(request.chain.variant(tuned)));
}

void include_tuning(Request& request, const JobOptions& options, const Catalogue& catalogue,
                    const Device& device) {
    if (const std::string tuned = add_tuned_variant(request, options, catalogue, device); !tuned.empty())
        print_message("'{}' is what `cleave tune` found: {}.\n", tuned,
                      in_words(request.chain.variant(tuned)));
}

Strings variants_to_run(const Request& request) {
    return request.variant.empty() ? strings_of(request.chain.variants, &Variant::name)
                                   : Strings{request.variant};
}

}  // namespace cleave
