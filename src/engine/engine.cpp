#include "engine/engine.hpp"

#include <algorithm>

#include "compiler/analysis/cost_growth.hpp"

namespace cleave {

Engine::Engine(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight)
    : catalogue_(catalogue),
      executor_(executor),
      builder_(catalogue, executor, std::move(preflight)),
      ranges_(catalogue, executor, builder_) {}

Image Engine::render(const Request& request, const FrameInputs& frame) {
    return prepare(request)->run.render(frame, request.stop);
}

// In lanes, a Pixel has another type than its author wrote for. So a failed build is repeated without lanes,
// which gives any error in the author's own terms. If it then builds, the compiler was wrong to use lanes,
// and that is reported.
std::shared_ptr<PreparedRun> Engine::prepare(const Request& request, const PreparedRun* previous) {
    try {
        return prepare_in_its_shape(request, previous);
    } catch (const BuildError& in_lanes) {
        Request plain = request;
        plain.shape = plan_options(request, executor_.device(), request.sink).shape;
        const bool had_lanes =
            std::exchange(plain.shape->lanes, false) && plain.shape->device_class == DeviceClass::Cpu;
        if (!had_lanes || !has_users_code(graph_of(request, catalogue_))) throw;
        auto prepared = prepare_in_its_shape(plain, previous);
        prepared->warnings.push_back(warning_at(
            in_lanes.location(), fmt::format("cleave could not make this work on several pixels at once "
                                             "({}), so the chain runs one pixel at a time, which is slower",
                                             in_lanes.message())));
        return prepared;
    }
}

std::shared_ptr<PreparedRun> Engine::prepare_in_its_shape(const Request& request,
                                                          const PreparedRun* previous) {
    const Graph whole = graph_of(request, catalogue_);
    Graph graph = settled_graph(request, whole, request.stage);
    const auto colour = colour_of(request, whole, graph);
    if (request.file == FileKind::Picture)
        if (const auto stretch = ranges_.stretch_at(request, graph, graph.back()))
            add_stretch(graph, *stretch, catalogue_);

    const Variant& variant = request.chain.variant(request.variant);
    const bool is_for_window = request.look && request.sink != Sink::Native;
    const auto contrast = is_for_window ? contrast_of(request, graph) : std::nullopt;
    Plan plan = is_for_window ? plan_for_window(request, whole, graph, contrast)
                              : builder_.plan(request, graph, variant, request.sink);

    const auto earlier = request.simulation    ? request.simulation
                         : request.saved       ? std::make_shared<Simulation>(executor_, *request.saved)
                         : previous != nullptr ? previous->run.simulation()
                                               : nullptr;
    PlanRunner run =
        builder_.start(std::move(plan), request, previous != nullptr ? &previous->run : nullptr, earlier);
    if (previous != nullptr) run.expect_times_of(previous->run, cost_growth(previous->graph, graph));
    const auto widening = contrast ? contrast->widening : std::nullopt;
    if (run.simulation())
        run.set_monitor(std::make_shared<SimulationMonitor>(
            executor_, catalogue_, run.plan(),
            ranges_.probes(request, graph, widening.has_value(), run.simulation())));

    const Diagnostics warnings = warnings_about(run.plan(), graph);
    auto prepared = std::make_shared<PreparedRun>(PreparedRun{
        std::move(run), std::move(graph), variant.name, warnings,
        contrast ? std::optional(contrast->range) : std::nullopt, request.serial, colour, widening});
    for (std::size_t i = 0; i < request.inputs.size() && request.look; ++i)
        if (const auto& source = request.inputs[i].frame_source)
            prepared->feeds[i] = {source, std::make_unique<FrameFeed>(executor_, catalogue_, prepared->run, i,
                                                                      source->example())};
    return prepared;
}

void Engine::try_extreme(const ExtremeSetting& extreme, double budget_ms) {
    const Request& request = extreme.request;
    try {
        builder_.try_setting(extreme, settled_graph(request, graph_of(request, catalogue_), request.stage),
                             budget_ms);
    } catch (const KernelCrash&) {
        throw;
    } catch (const Error&) {
        return;  // such as a size past the limits, which is refused without harm
    }
}

/// Returns the part of the graph that ends at `stage`, with its automatic limits as numbers.
Graph Engine::settled_graph(const Request& request, const Graph& whole, const std::string& stage) {
    if (builder_.set_inputs(request, whole)) ranges_.forget();
    Graph graph = up_to(whole, stage);
    ranges_.settle(graph, request);
    return graph;
}

/// The last kernel writes straight to the screen, unless the picture has to be stretched, converted, compared
/// or marked first.
Plan Engine::plan_for_window(const Request& request, const Graph& whole, const Graph& graph,
                             const std::optional<Contrast>& contrast) {
    const Variant& variant = request.chain.variant(request.variant);
    ViewedPlan shown{{}, contrast.value_or(Contrast{}), screen_colours_of(request, whole, graph)};
    const auto other = compared_picture(request, whole, shown);
    if (!contrast && !other && shown.colours.side == 0 && !request.look->marks)
        return builder_.plan(request, graph, variant, request.sink);
    shown.plan = builder_.plan(request, graph, variant, Sink::Native);
    return with_view(std::move(shown), other, *request.look,
                     plan_options(request, executor_.device(), request.sink), code());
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

ScreenColours Engine::screen_colours_of(const Request& request, const Graph& whole, const Graph& graph) {
    const auto space = colour_of(request, whole, graph);
    return space ? screen_colours_.of(*space) : ScreenColours{};
}

std::optional<ViewedPlan> Engine::compared_picture(const Request& request, const Graph& whole,
                                                   const ViewedPlan& shown) {
    const ViewSettings& look = request.look.value();
    if (look.comparison == ViewSettings::Comparison::None) return std::nullopt;
    if (look.against.empty()) {
        if (!look.snapshot) return std::nullopt;
        const Graph snapshot{{.source = InputRead{request.inputs.size()},
                              .size = look.snapshot->size,
                              .format = look.snapshot->channels == 1 ? Format::Float : Format::Float4}};
        return ViewedPlan{make_plan(snapshot, automatic_variant(), {}, code()), shown.contrast,
                          shown.colours};
    }
    if (!find_name(names_of(whole, &Node::name), look.against)) return std::nullopt;
    const Graph graph = settled_graph(request, whole, look.against);
    // Pictures of one format get one contrast, so that the wipe shows no seam where their values agree.
    const bool alike = graph.back().format == up_to(whole, request.stage).back().format;
    return ViewedPlan{builder_.plan(request, graph, automatic_variant(), Sink::Native),
                      alike ? shown.contrast : contrast_of(request, graph).value_or(Contrast{}),
                      screen_colours_of(request, whole, graph)};
}

Diagnostics Engine::warnings_about(const Plan& plan, const Graph& graph) {
    Diagnostics warnings = plan.warnings;
    const auto add = [&](const Diagnostics& more) {
        for (const Diagnostic& warning : more)
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    };
    for (const Launch& launch : plan.launches)
        if (launch.is_kernel()) add(executor_.programs().warnings(launch.kernel().code));
    for (const Node& node : graph)
        if (node.is_users_stage()) add(likely_mistakes(node.pass(), node.call().launch_settings));
    return warnings;
}

}  // namespace cleave
