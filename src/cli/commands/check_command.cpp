#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/commands/exercise_report.hpp"
#include "cli/job_loading.hpp"
#include "cli/model_report.hpp"
#include "cli/report.hpp"
#include "core/error.hpp"
#include "display/gl_context.hpp"
#include "engine/comparison.hpp"
#include "lessons/lesson.hpp"
#include "lessons/lesson_picture.hpp"
#include "lessons/warp_search.hpp"
#include "model/fault_search.hpp"
#include "startup/drivers.hpp"

namespace cleave {
namespace {

struct CheckOptions : MarkOptions {
    bool all_shapes = false, egl = false;
    std::optional<InteropMode> interop;
    Strings each;
};

constexpr Size test_picture_size{333, 187};

void refuse_options_for_exercise(const CheckOptions& options) {
    if (!options.spec.input_files.empty() || !options.spec.settings.empty() || !options.spec.stage.empty() ||
        !options.spec.shape.empty() || options.interop || options.all_shapes)
        throw UsageError(
            "an exercise is marked on its own pictures and settings, so it takes no -i, --set, --stage, "
            "--shape, --all-shapes or --interop");
}

/// A CheckCase is one way to compute the picture: a variant, a shape, and a route to the result.
struct CheckCase {
    Request request;
    std::string shape;  ///< This is empty unless a shape is forced.
    bool through_gl = false;

    std::string label() const {
        return request.variant + (shape.empty() ? "" : ", " + shape) + (through_gl ? ", in a texture" : "");
    }
};

/// Returns the cases to compare. The first case is the reference for the others.
std::vector<CheckCase> cases_to_run(Request request, const CheckOptions& options, const Catalogue& catalogue,
                                    const Device& device) {
    Strings variants = variants_to_run(request);
    const bool through_gl = options.interop.has_value();
    if (through_gl) request.sink = Sink::Rgba8Buffer;

    // A single variant is compared with the chain cut at every stage, unless that would be the same thing.
    if (variants.size() == 1) {
        const Graph graph = graph_up_to(graph_of(request, catalogue), request.stage);
        const auto& fuse = request.chain.variant(variants[0]).fuse;
        if (std::ranges::count_if(graph, [](const Node& node) { return node.is_computed(); }) > 1 &&
            (!fuse || !fuse->empty())) {
            request.chain.variants.push_back(
                {"(fully cut)", "", std::vector<Strings>{}, request.chain.variant(variants[0]).result});
            variants.insert(variants.begin(), request.chain.variants.back().name);
        }
    }

    std::vector<CheckCase> cases;
    if (through_gl) cases.push_back({request, options.spec.shape});
    if (through_gl) cases.back().request.variant = variants[0];
    for (const std::string& shape : options.all_shapes ? device.shapes() : Strings{options.spec.shape}) {
        // An empty name means the device's default shape, which is also among the named ones.
        if (options.all_shapes && shape.empty()) continue;
        for (const std::string& variant : variants) {
            CheckCase& tested = cases.emplace_back(CheckCase{request, shape, through_gl});
            tested.request.variant = variant;
            if (!shape.empty()) tested.request.shape = shape_named(shape);
        }
    }
    return cases;
}

/// Returns the size that the user asked for. If there is none, returns the default size and two that are not
/// a multiple of any vector or tile size.
std::vector<std::optional<Size>> sizes_to_run(const CheckOptions& options) {
    if (options.spec.size) return {options.spec.size};
    return {std::nullopt, Size{517, 301}, Size{33, 7}};
}

/// Returns the request with another output size. A plain kernel on images gets its inputs unresized, and may
/// expect them to match the output, so its inputs become test pictures of that size.
Request at_size(Request request, std::optional<Size> size) {
    const bool is_asked_for = size == request.sizing.exact;
    request.sizing.exact = size;
    if (size && !is_asked_for && !request.inputs.empty() && request.chain.input_kind == InputKind::Any &&
        request.chain.stages[0].stage->last().is_plain())
        std::ranges::fill(request.inputs, test_picture(*size));
    return request;
}

/// Compares each of the user's pixel stages in the CPU and GPU shapes. It throws if they differ even when
/// both run the function as it was written. If only the form in lanes differs, the cause is rounding, and it
/// returns a warning.
Diagnostics check_user_stages(const Request& request, const Graph& graph, Engine& engine) {
    const auto draw = [&](const Request& wanted) { return checked_picture(wanted, engine); };
    Diagnostics warnings;
    for (const Node& node : graph) {
        if (!node.is_users_stage() || node.pass().is_plain()) continue;
        Request on_cpu = request, on_gpu = request;
        on_cpu.stage = on_gpu.stage = node.name;
        on_cpu.shape = shape_named("cpu-generated");
        on_gpu.shape = shape_named("gpu-generated");
        const Difference in_lanes = compare_with(on_gpu, draw(on_cpu), engine, draw);
        if (in_lanes.agrees()) continue;
        on_cpu.shape->lanes = false;
        if (const Difference as_written = compare_with(on_gpu, draw(on_cpu), engine, draw);
            !as_written.agrees())
            throw CodeError(
                node.pass().origin,
                "'{}' gives another pixel at ({}, {}) in a GPU's shape; look for a variable that is not set",
                node.name, as_written.x, as_written.y);
        if (warnings.empty())
            warnings.push_back(
                warning_at(node.pass().origin, fmt::format("'{}' gives another pixel at ({}, {}) in vector "
                                                           "lanes, as it may on another device; it hangs "
                                                           "on how numbers are rounded, as a hash made with "
                                                           "`sin` does, or on a variable that is not set",
                                                           node.name, in_lanes.x, in_lanes.y)));
    }
    return warnings;
}

/// Runs `check_user_stages` on the CPU device, because a GPU cannot run the CPU shape. Code that builds only
/// on the GPU passes unchecked.
Diagnostics check_user_stages_on(const Device& cpu, Request request, const Graph& graph,
                                 const CheckOptions& options, const Catalogue& catalogue) {
    if (!has_users_code(graph)) return {};
    auto [executor, engine] = CommandEngine(options, catalogue, cpu);
    request.shape = shape_named("gpu-generated");
    try {
        engine.prepare(request);
    } catch (const Error&) {
        return {};
    }
    return check_user_stages(request, graph, engine);
}

void check_extremes(const Request& request, Engine& engine) {
    constexpr double budget_ms = 2000;
    const std::vector<ExtremeSetting> extremes = extreme_settings_of(request);
    for (const ExtremeSetting& extreme : extremes)
        engine.preflight_extreme(extreme, budget_ms / static_cast<double>(extremes.size()));
}

/// Looks for faults on the modelled GPU, in each variant and size. A lesson's parameters may be wrong on
/// purpose, so only other chains are tried at the ends of theirs.
model::FaultSearch search_for_faults(const std::vector<CheckCase>& cases, const CheckOptions& options,
                                     Engine& engine) {
    model::FaultSearch search(engine);
    std::set<std::string> variants;
    for (const CheckCase& tested : cases) {
        if (!variants.insert(tested.request.variant).second) continue;
        for (const std::optional<Size> size : sizes_to_run(options))
            search.search(at_size(tested.request, size));
    }
    const Request& request = cases[0].request;
    if (lesson_info_of(request.chain).lesson || !search.findings().empty()) return search;
    for (const ExtremeSetting& extreme : extreme_settings_of(request)) {
        try {
            search.search(extreme.request, extreme.setting);
        } catch (const Error&) {
            continue;  // a setting that is refused, such as a size over the limit, runs no kernel
        }
    }
    return search;
}

Json case_json(const CheckCase& tested, Size size, const Difference& difference) {
    Json json{
        {"variant", tested.request.variant}, {"label", tested.label()}, {"size", {size.width, size.height}}};
    json.update(difference_json(difference));
    if (!tested.shape.empty()) json["shape"] = tested.shape;
    return json;
}

void run_check(const CheckOptions& options, const Catalogue& catalogue) {
    if (!options.each.empty()) {
        refuse_options_for_exercise(options);
        return mark_each(options, options.each, catalogue);
    }
    Request request =
        load_checked_job(options, catalogue, options.spec.size.value_or(test_picture_size)).request;
    const LessonInfo& lesson_info = lesson_info_of(request.chain);
    if (!lesson_info.answers.empty()) {
        refuse_options_for_exercise(options);
        return mark_one(options, catalogue, request);
    }
    if (options.csv)
        throw UsageError("--csv gives marks, so it needs --each, or a chain that `answers` a lesson");
    if (lesson_info.lesson) require_readable(*lesson_info.lesson, catalogue);

    const std::vector<Device> devices = start_drivers();
    const auto gl = options.interop ? make_offscreen_context(options.egl) : nullptr;
    const GlConnection connection =
        gl ? connect_wanted_device(devices, options.device, *options.interop, catalogue)
           : GlConnection{std::make_unique<Executor>(choose_device(devices, options.device))};
    include_tuning(request, options, catalogue, connection.executor->device());
    const std::vector<CheckCase> cases =
        cases_to_run(request, options, catalogue, connection.executor->device());
    Engine engine(catalogue, *connection.executor,
                  preflight_for(options.preflight_server(), connection.executor->device()));
    const auto draw = [&](const Request& wanted) { return checked_picture(wanted, engine); };
    const auto draw_in_texture = [&](Request wanted) {
        wanted.sink = connection.presenter->sink();
        return connection.presenter->render(engine.prepare(wanted)->run, checked_frame);
    };

    // The model goes first, because it can name the line of a fault that would crash the driver.
    const model::FaultSearch faults = search_for_faults(cases, options, engine);
    print_warnings(faults.not_checked());
    const Json modelled{{"findings", findings_json(faults.findings())},
                        {"not_checked", lines_of(faults.not_checked())},
                        {"sampled", faults.has_sampled()}};
    if (options.json && !faults.findings().empty()) {
        Json report = report_header(request.chain.name, connection.executor->device().name,
                                    graph_of(request, catalogue).back().size);
        report.update(modelled);
        report.update(
            {{"results", Json::array()}, {"ok", false}, {"error", faults.findings()[0].as_error().text()}});
        print_json(report);
    }
    model::require_no_findings(faults.findings());

    Request with_probes = cases[0].request;
    with_probes.probing = Probing::Possible;
    const auto first = engine.prepare(with_probes);
    print_warnings(first->warnings);

    Json report =
        report_header(request.chain.name, connection.executor->device().name, first->graph.back().size);
    report["warnings"] = lines_of(first->warnings);
    report.update(modelled);
    if (gl) report["interop"] = connection.shared ? "shared" : "copy";
    report["reference"] = cases[0].label();
    report["results"] = Json::array();
    int failures = 0;
    for (const std::optional<Size> size : sizes_to_run(options)) {
        const Request reference = at_size(cases[0].request, size);
        if (cases.size() == 1) draw(reference);
        for (const CheckCase& tested : std::span(cases).subspan(1)) {
            const Request sized = at_size(tested.request, size);
            const Image picture = tested.through_gl ? draw_in_texture(sized) : draw(sized);
            Difference difference = compare_with(reference, picture, engine, draw);
            // A difference that only lanes make in a user's stage gets a warning from check_user_stages.
            if (!difference.agrees() && !tested.through_gl && has_users_code(first->graph)) {
                const Device& device = connection.executor->device();
                difference = compare_with(without_lanes(reference, device),
                                          draw(without_lanes(sized, device)), engine, draw);
            }
            failures += difference.agrees() ? 0 : 1;
            report["results"].push_back(case_json(tested, picture.size, difference));
            if (!options.json)
                fmt::print("{:>11}  {} against {}: {}\n",
                           fmt::format("{}x{}", picture.size.width, picture.size.height), tested.label(),
                           cases[0].label(), in_words(difference));
        }
    }
    try {
        if (failures > 0)
            throw Error("{} failed its check: {} picture(s) differ by more than 2/255", request.chain.name,
                        failures);
        check_extremes(cases[0].request, engine);
        // The text is written for the lesson's own picture and values.
        if (const JobSpec& spec = options.spec; !spec.size && spec.input_files.empty() &&
                                                spec.settings.empty() && spec.preset.empty() &&
                                                spec.stage.empty())
            require_showable_warps(engine, request);
        const Device* cpu = companion_cpu(connection.executor->device(), devices);
        const Diagnostics warnings =
            cpu != nullptr ? check_user_stages_on(*cpu, request, first->graph, options, catalogue)
            : connection.executor->device().is_cpu() ? check_user_stages(request, first->graph, engine)
                                                     : Diagnostics{};
        print_warnings(warnings);
        for (const Diagnostic& warning : warnings) report["warnings"].push_back(warning.text());
    } catch (const Error& error) {
        report.update({{"ok", false}, {"error", error.what()}});
        if (options.json) print_json(report);
        throw;
    }
    report["ok"] = true;
    if (options.json) return print_json(report);
    if (const std::size_t count = faults.kernels_checked(); count > 0)
        fmt::print("The modelled GPU found no fault in {} kernel{}{}.\n", count, count == 1 ? "" : "s",
                   faults.has_sampled() ? ", with a sample of the work-groups where there were many" : "");
    fmt::print(
        "{}: {}\n", request.chain.name,
        cases.size() == 1 ? "builds and runs; there was nothing to compare it with" : "all pictures agree");
}

}  // namespace

void add_check_command(CommandLine& line) {
    const auto options = std::make_shared<CheckOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_check(*options, catalogue); };
    Command& command = line.add("check", "Find races, compare the variants' pictures, or mark an exercise",
                                options->json, run);
    add_job_options(command, *options);
    add_variant_options(command, *options);
    require_pipeline(command, "check", *options);
    command.flag("--all-shapes", options->all_shapes, "Compare every shape of kernel too");
    add_interop_options(command, options->interop, options->egl,
                        "Pass the pictures through an OpenGL texture: auto, shared or copy");
    command.option("--each", options->each, "Mark these answers to the exercise of the lesson PIPELINE")
        .takes_many()
        .value_name("FILE_OR_FOLDER");
    command.flag("--csv", options->csv, "Print the marks as CSV").excludes({"--json"});
    command.check([options](const Strings& given) {
        if (options->all_shapes) refuse_unused(given, {"--shape"}, "with --all-shapes");
        if (!options->interop) refuse_unused(given, {"--egl"}, "without --interop");
        if (options->each.empty()) return;
        const std::string_view why = "with --each, which marks each answer as it stands";
        refuse_unused(given, {"--variant", "--fuse", "--schedule", "--group-size", "--preset", "--camera"},
                      why);
        refuse_unused(given, options->reading_options, why);
    });
}

}  // namespace cleave
