#include "app/job.hpp"

#include <filesystem>

#include "core/error.hpp"
#include "engine/tunings.hpp"
#include "pipeline/variants.hpp"

namespace cleave {
namespace {

bool looks_like_a_file(const std::string& name) {
    std::error_code ignored;
    return name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, ignored);
}

/// Which exists only once the device is known.
bool asks_for_tuned(const Chain& chain, const Options& options) {
    return lower_case(options.variant) == "tuned" &&
           !find_name(names_of(chain.variants, &Variant::name), "tuned");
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

/// Cuts given on the command line become a variant like any other.
std::string variant_asked_for(Chain& chain, const Options& options) {
    const bool is_custom = !options.fuse.empty() || !options.group_sizes.empty();
    if (!is_custom && asks_for_tuned(chain, options)) return {};
    const Variant& named = chain.variant(options.variant);
    if (!is_custom) return options.variant.empty() ? "" : named.name;
    const Variant custom = custom_variant(chain, named, options.fuse, options.group_sizes);
    std::erase_if(chain.variants, [&](const Variant& variant) { return variant.name == custom.name; });
    return chain.variants.emplace_back(custom).name;
}

/// Returns its name, which is empty if there is none to use.
std::string add_tuned(Request& request, const Options& options, const Catalogue& catalogue,
                      const Device& device) {
    if (!request.variant.empty()) return {};
    const bool is_asked_for = asks_for_tuned(request.chain, options);
    std::string tuned = options.untuned ? "" : Tunings(device).offer_to(request, catalogue);
    if (is_asked_for && tuned.empty())
        throw Error("'{}' has no tuned variant for {}; `cleave tune` finds one", request.chain.name,
                    device.name);
    if (is_asked_for) request.variant = tuned;
    return tuned;
}

}  // namespace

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
        request.inputs.push_back(read_input(job.pipeline, options.reading));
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

    for (const std::string& path : options.inputs)
        request.inputs.push_back(read_input(path, options.reading));
    add_samples(request);
    if (test_size && request.inputs.size() < request.chain.inputs_needed()) {
        if (chain.input_kind == InputKind::Series) test_size->height = 1;
        require_within_limits(*test_size, "the test picture");
        fmt::print(stderr, "'{}' lacks its {}, so it gets a {}x{} test picture.\n", chain.name,
                   input_name(request.inputs.size()), test_size->width, test_size->height);
        request.inputs.resize(request.chain.inputs_needed(), test_picture(*test_size));
    }
    graph_of(request, catalogue);
    for (const Input& input : request.inputs) print_remarks(input);
    return job;
}

void use_tuning(Request& request, const Options& options, const Catalogue& catalogue, const Device& device) {
    const std::string tuned = add_tuned(request, options, catalogue, device);
    if (tuned.empty()) return;
    request.variant = tuned;
    fmt::print(stderr, "Using what `cleave tune` found: {}. --untuned leaves it out.\n",
               in_words(request.chain.variant(tuned)));
}

void include_tuning(Request& request, const Options& options, const Catalogue& catalogue,
                    const Device& device) {
    if (const std::string tuned = add_tuned(request, options, catalogue, device); !tuned.empty())
        fmt::print(stderr, "'{}' is what `cleave tune` found: {}.\n", tuned,
                   in_words(request.chain.variant(tuned)));
}

void print_remarks(const Input& input) {
    for (const auto& [kind, text] : input.remarks)
        fmt::print(stderr, "{}: {}{}\n", input.name, kind == Remark::Kind::Warning ? "warning: " : "", text);
}

std::shared_ptr<Trial> trial_for(const Options& options, const Device& device) {
    return options.no_trial ? nullptr : std::make_shared<Trial>(device, options.command == "view");
}

void print_warnings(const Names& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "{}\n", warning);
}

Names variants_to_run(const Request& request) {
    return request.variant.empty() ? names_of(request.chain.variants, &Variant::name)
                                   : Names{request.variant};
}

void require_rivals(const Device& one, const Device& other) {
    if (one.index == other.index) throw Error("a race needs a second device; `cleave devices` lists them");
}

Connection connect_as_asked(const Options& options, const std::vector<Device>& devices,
                            const Catalogue& catalogue) {
    const InteropMode mode = options.interop == "shared" ? InteropMode::Shared
                             : options.interop == "copy" ? InteropMode::Copy
                                                         : InteropMode::Auto;
    return connect_to_gl(choose_device(devices, options.device, device_driving_gl(devices)), mode, catalogue);
}

}  // namespace cleave
