#include "engine/engine.hpp"

#include <algorithm>

#include "compiler/analysis/cost_growth.hpp"
#include "compiler/codegen/launches.hpp"

namespace cleave {
namespace {

constexpr Preflight::Budget interactive{.new_code_ms = 2000, .new_values_ms = 2};

/// Two lessons give a whole picture to one work-item, which no slice can shorten. A GPU takes up to a
/// microsecond for each pixel of that. Elsewhere a lone work-item has a small job, whatever buffers it is
/// given.
void require_short_work_items(const Graph& graph, const Plan& plan, const Device& device) {
    constexpr std::size_t most_pixels = 1'000'000;
    for (const Launch& launch : plan.launches) {
        const auto is_a_lessons = [&](const Node& node) {
            return node.stage && node.stage->is_from_a_lesson() && node.pass->name == launch.kernel;
        };
        if (device.is_cpu() || launch.kind != Launch::Kind::Kernel || launch.items != Extent{1, 1} ||
            std::ranges::none_of(graph, is_a_lessons))
            continue;
        for (const std::size_t buffer : buffers_of(launch))
            if (const Size size = plan.buffers[buffer].layout.size; size.area() > most_pixels)
                throw Error(
                    "'{}' gives all {}x{} pixels to one work-item, which could freeze {} until its driver "
                    "resets it; use a --size of a million pixels at most, or --device cpu",
                    launch.stages.back(), size.width, size.height, device.name);
    }
}

}  // namespace

Graph PreparedRun::present_graph() const {
    const SimulationHistory history = run.simulation() ? run.simulation()->history() : SimulationHistory{};
    Graph present = graph;
    for (Node& node : present) {
        for (std::size_t i = 0; i < node.values.size() && !node.inputs.empty(); ++i) {
            double* number = std::get_if<double>(&node.values[i]);
            if (number == nullptr || !node.pass->parameters[i].is_level()) continue;
            if (const auto widening = node.widening.find(i); widening != node.widening.end())
                *number = history.value_of(widening->second, *number);
            *number = graph[node.inputs[0]].units.true_value(*number);
        }
    }
    return present;
}

std::optional<Range> PreparedRun::present_contrast() const {
    if (!contrast) return std::nullopt;
    Range range = *contrast;
    if (contrast_widening && run.simulation()) {
        const SimulationHistory history = run.simulation()->history();
        range = {history.value_of({*contrast_widening, 0, true}, range.low),
                 history.value_of({*contrast_widening, 1, true}, range.high)};
    }
    return graph.back().units.true_range(range);
}

Engine::Engine(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight)
    : catalogue_(catalogue),
      executor_(executor),
      preflight_(std::move(preflight)),
      uploads_(executor),
      ranges_(catalogue, executor, std::bind_front(&Engine::start_part, this)) {}

// In lanes a Pixel has another type than its author wrote for. So a failed build is tried again without
// them, which either works or gives errors in the author's own terms.
std::shared_ptr<PreparedRun> Engine::prepare(const Request& request, const PreparedRun* previous) {
    Request plain = request;
    plain.shape = options_for(request, request.sink).shape;
    try {
        return prepare_as_is(request, previous);
    } catch (const KernelCrash&) {
        throw;
    } catch (const Error&) {
        if (plain.shape->device_class != DeviceClass::Cpu || !has_users_code(graph_of(request, catalogue_)))
            throw;
    }
    plain.shape->lanes = false;
    return prepare_as_is(plain, previous);
}

std::shared_ptr<PreparedRun> Engine::prepare_as_is(const Request& request, const PreparedRun* previous) {
    Graph graph = settled_graph(request, request.stage);
    const auto colour = colour_of(request, graph_of(request, catalogue_), graph);
    if (request.file == FileKind::Picture) add_stretch(graph, request);
    const Variant& variant = request.chain.variant(request.variant);
    const bool has_look = request.look && request.sink != Sink::Native;
    const auto contrast = has_look ? contrast_of(request, graph) : std::nullopt;
    ViewedPlan shown{{}, contrast.value_or(Contrast{}), has_look ? on_screen(colour) : ScreenColours{}};
    const auto other = has_look ? other_picture(request, shown) : std::nullopt;
    const bool is_viewed = contrast || other || shown.colours.side > 0 || (has_look && request.look->marks);

    shown.plan = approved_plan(request, graph, variant, is_viewed ? Sink::Native : request.sink);
    Plan plan = is_viewed ? with_view(std::move(shown), other, *request.look,
                                      options_for(request, request.sink), catalogue_)
                          : std::move(shown.plan);
    tie_to_inputs(plan, request);
    const auto earlier = request.simulation    ? request.simulation
                         : request.saved       ? std::make_shared<Simulation>(executor_, *request.saved)
                         : previous != nullptr ? previous->run.simulation()
                                               : nullptr;
    PlanRunner run = start(std::move(plan), previous, earlier);
    if (previous != nullptr) run.expect_times_of(previous->run, cost_growth(previous->graph, graph));
    const auto widening = contrast ? contrast->widening : std::nullopt;
    if (run.simulation())
        run.set_monitor(std::make_shared<SimulationMonitor>(
            executor_, catalogue_, run.plan(),
            ranges_.probes(request, graph, widening.has_value(), run.simulation())));

    Strings warnings = run.plan().warnings;
    const auto add = [&](const Strings& more) {
        for (const std::string& warning : more)
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    };
    for (const Launch& launch : run.plan().launches) add(executor_.programs().warnings(launch));
    for (const Node& node : graph)
        if (node.stage && !node.stage->is_built_in()) add(likely_mistakes(*node.pass, node.launch_settings));
    auto prepared = std::make_shared<PreparedRun>(PreparedRun{
        std::move(run), std::move(graph), variant.name, warnings,
        contrast ? std::optional(contrast->range) : std::nullopt, request.serial, colour, widening});
    for (std::size_t i = 0; i < request.inputs.size() && request.look; ++i)
        if (const auto& frame_source = request.inputs[i].frame_source)
            prepared->feeds[i] = {frame_source,
                                  std::make_unique<FrameFeed>(executor_, catalogue_, prepared->run, i,
                                                              frame_source->example())};
    return prepared;
}

void Engine::try_extreme(const ExtremeSetting& extreme, double budget_ms) {
    const Request& request = extreme.request;
    try {
        approve(request, settled_graph(request, request.stage), request.chain.variant(request.variant),
                {budget_ms, budget_ms}, extreme.setting);
    } catch (const KernelCrash&) {
        throw;
    } catch (const Error&) {
        return;  // such as a size past the limits, which is refused without harm
    }
}

PlanOptions Engine::options_for(const Request& request, Sink sink) const {
    return plan_options(request, executor_.device(), sink);
}

bool Engine::allows_tuned_groups(const Plan& plan) {
    return std::ranges::all_of(plan.launches, [&](const Launch& launch) {
        if (!launch.origin.empty() || !launch.group_size || launch.grouping.fixed_because.empty())
            return true;
        const cl::Kernel kernel = executor_.programs().kernel(launch.source, launch.kernel);
        return executor_.allowed_group(kernel, *launch.group_size) == launch.group_size;
    });
}

// A GPU's limit on a kernel's work-group depends on its registers, and so is known only once it is built.
Shape Engine::shape_that_fits(const Request& request, const Graph& graph, const Variant& variant, Sink sink) {
    PlanOptions options = options_for(request, sink);
    if (!executor_.device().is_cpu() && options.shape.tuned)
        options.shape.tuned = allows_tuned_groups(make_plan(graph, variant, options, catalogue_));
    return options.shape;
}

Graph Engine::settled_graph(const Request& request, const std::string& stage) {
    const Graph whole = graph_of(request, catalogue_);
    if (uploads_.follow(colour_converter_.converted(request, whole))) ranges_.forget();
    Graph graph = up_to(whole, stage);
    ranges_.settle(graph, request);
    return graph;
}

std::optional<Plan> Engine::miniature_plan(const Request& request, const Graph& graph, const Variant& variant,
                                           const PlanOptions& options) const {
    try {
        return make_plan(miniature_of(request, graph, catalogue_), variant, options, catalogue_);
    } catch (const Error&) {
        return std::nullopt;  // some chains' sizes do not shrink
    }
}

// The sink is the real one where it can be, so that the child's build fills the driver's cache for ours.
void Engine::approve(const Request& request, const Graph& graph, const Variant& variant,
                     Preflight::Budget budget, const std::string& setting) {
    if (!preflight_ || !has_users_code(graph)) return;
    PlanOptions options =
        options_for(request, request.sink == Sink::SharedImage ? Sink::Rgba8Buffer : request.sink);
    const auto plans_as = [&](const PlanOptions& chosen) -> std::optional<Preflight::Plans> {
        Preflight::Plans plans{make_plan(graph, variant, chosen, catalogue_),
                               miniature_plan(request, graph, variant, chosen)};
        if (executor_.device().memory_limits().holds(resident_layouts(plans.real))) return plans;
        if (plans.miniature) return Preflight::Plans{*plans.miniature};
        return std::nullopt;
    };
    const auto plans = plans_as(options);
    if (!plans) return;
    options.shape = shape_named("gpu-generated");
    preflight_->approve({*plans, uploads_.on_host(), budget, setting},
                        [&] { return plans_as(options).value_or(*plans); });
}

Plan Engine::approved_plan(const Request& request, const Graph& graph, const Variant& variant, Sink sink) {
    Request tried = request;
    tried.sink = sink;
    tried.shape = shape_that_fits(request, graph, variant, sink);
    approve(tried, graph, variant, interactive);
    const PlanOptions options = options_for(tried, sink);
    const MemoryLimits limits = executor_.device().memory_limits();
    Plan plan = make_plan(graph, variant, options, catalogue_);
    require_short_work_items(graph, plan, executor_.device());
    if (!request.may_tile || limits.holds(resident_layouts(plan))) return plan;
    return make_tiled_plan(graph, options, catalogue_, limits);
}

std::shared_ptr<Simulation> Engine::simulation_for(const Plan& plan, std::shared_ptr<Simulation> earlier) {
    if (plan.states.empty()) return nullptr;
    if (earlier && earlier->fits(plan)) return earlier;
    return std::make_shared<Simulation>(executor_, catalogue_, plan,
                                        earlier && earlier->is_continued_by(plan) ? earlier : nullptr);
}

PlanRunner Engine::start(Plan plan, const PreparedRun* previous, std::shared_ptr<Simulation> earlier) {
    std::vector<DeviceImage> spare, buffers;
    for (std::size_t i = 0; previous != nullptr && i < previous->run.buffers().size(); ++i)
        if (const PlannedBuffer& old = previous->run.plan().buffers[i];
            !old.input && !old.is_lasting && !old.is_spilled)
            spare.push_back(previous->run.buffers()[i]);
    for (const auto& [layout, input, is_lasting, is_spilled] : plan.buffers) {
        const auto fit = input || is_lasting || is_spilled
                             ? spare.end()
                             : std::ranges::find(spare, layout, &DeviceImage::layout);
        buffers.push_back(input                ? uploads_.on_device(*input, layout, is_spilled)
                          : is_spilled         ? DeviceImage::on_host(layout)
                          : is_lasting         ? DeviceImage{}
                          : fit != spare.end() ? *fit
                                               : executor_.allocate(layout));
        if (fit != spare.end()) spare.erase(fit);
    }
    auto simulation = simulation_for(plan, std::move(earlier));
    return {executor_, std::move(plan), std::move(buffers), std::move(simulation)};
}

void Engine::tie_to_inputs(Plan& plan, const Request& request) const {
    for (const Input& input : request.inputs)
        plan.identity = 31 * plan.identity + std::hash<const Image*>{}(input.image.get());
    plan.frame_conversions = colour_converter_.frame_conversions();
}

PlanRunner Engine::start_part(const Request& request, const Graph& part,
                              std::shared_ptr<Simulation> simulation) {
    Plan plan = approved_plan(request, part, automatic_variant(), Sink::Native);
    tie_to_inputs(plan, request);
    return start(std::move(plan), nullptr, std::move(simulation));
}

void Engine::add_stretch(Graph& graph, const Request& request) {
    const auto stretch = ranges_.stretch_at(request, graph, graph.back());
    if (!stretch) return;
    const Node& result = graph.back();
    const auto stage = catalogue_.stage(catalogue_.defaults().stretch);
    // A name with a slash is a pass's, so no step has it.
    const std::string name = result.name + "/stretch";
    Node node{name,
              name,
              stage,
              &stage->last(),
              0,
              {result.stage || result.is_input() ? graph.size() - 1 : result.inputs[0]},
              make_stage_use(stage, {}).values,
              result.size,
              result.format};
    for (std::size_t i = 0; i < node.values.size(); ++i) {
        if (!stage->parameters[i].is_limit()) continue;
        const bool is_high_end = stage->parameters[i].type == Parameter::Type::RangeMax;
        node.values[i] = is_high_end ? stretch->range.high : stretch->range.low;
        if (stretch->widening) node.widening[i] = {*stretch->widening, is_high_end ? 1.0 : 0.0, true};
    }
    if (!result.stage && !result.is_input()) graph.pop_back();
    graph.push_back(std::move(node));
}

std::optional<Contrast> Engine::contrast_of(const Request& request, const Graph& graph) {
    const ViewSettings& look = request.look.value();
    const Node& result = graph.back();
    if (look.contrast == ViewSettings::Contrast::Manual)
        return Contrast{
            {result.units.held_value(look.manual.low), result.units.held_value(look.manual.high)}};
    if (look.contrast == ViewSettings::Contrast::Automatic)
        return ranges_.contrast_at(request, graph, result);
    if (result.format != Format::Float || result.units.is_shifted() ||
        std::ranges::any_of(request.inputs, &Input::is_picture))
        return ranges_.stretch_at(request, graph, result);
    // Unlike a file, the window also stretches what a chain has taken out of 0..1 itself.
    const Contrast contrast = ranges_.contrast_at(request, graph, result);
    return contrast.range.low >= 0 && contrast.range.high <= 1 ? std::nullopt : std::optional(contrast);
}

ScreenColours Engine::on_screen(const std::optional<ColourSpace>& space) {
    constexpr std::size_t most_spaces = 8;
    if (!space) return {};
    for (const auto& [known, colours] : screen_colours_)
        if (known == *space) return colours;
    if (screen_colours_.size() == most_spaces) screen_colours_.clear();
    return screen_colours_.emplace_back(*space, screen_colours(*space)).second;
}

std::optional<ViewedPlan> Engine::other_picture(const Request& request, const ViewedPlan& shown) {
    const ViewSettings& look = request.look.value();
    if (look.comparison == ViewSettings::Comparison::None) return std::nullopt;
    if (look.against.empty()) {
        if (!look.snapshot) return std::nullopt;
        const Graph snapshot{{.input = request.inputs.size(),
                              .size = look.snapshot->size,
                              .format = look.snapshot->channels == 1 ? Format::Float : Format::Float4}};
        return ViewedPlan{make_plan(snapshot, automatic_variant(), {}, catalogue_), shown.contrast,
                          shown.colours};
    }
    const Graph whole = graph_of(request, catalogue_);
    if (!find_name(names_of(whole, &Node::name), look.against)) return std::nullopt;
    const Graph graph = settled_graph(request, look.against);
    // Like is stretched as like, so that the wipe shows no seam where the values agree.
    const bool alike = graph.back().format == up_to(whole, request.stage).back().format;
    return ViewedPlan{approved_plan(request, graph, automatic_variant(), Sink::Native),
                      alike ? shown.contrast : contrast_of(request, graph).value_or(Contrast{}),
                      on_screen(colour_of(request, whole, graph))};
}

}  // namespace cleave
