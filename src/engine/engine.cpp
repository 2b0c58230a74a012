// This file has the part of Engine that turns a request into a run. engine_view.cpp has the part that decides
// how its result is shown.

#include "engine/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/analysis/cost_growth.hpp"
#include "compiler/schedule/result_bands.hpp"
#include "compiler/schedule/unrolling.hpp"
#include "core/error.hpp"
#include "engine/checkpoint/fitting.hpp"
#include "engine/checkpoint/transfer.hpp"
#include "engine/probe_builder.hpp"

namespace cleave {
namespace {

/// Adds the ranges that the graph's parameters follow, each under the name of the stage that is measured.
void name_widening_ranges(const Graph& graph, std::map<std::string, RangeKey>& names) {
    for (const Node& node : graph) {
        if (!node.is_computed()) continue;
        for (const auto& [parameter, limit] : node.call().widening)
            names[range_origin(graph, graph[node.inputs[0]]).name] = limit.range;
    }
}

/// Returns a key that is equal for runs that would keep the same earlier frames.
ResultKey history_key(const Request& request, const Graph& graph, const Plan& plan) {
    Hasher hasher;
    for (const Input& input : request.inputs) hasher.add(input.image);
    for (const PlannedHistory& history : plan.histories)
        if (node_named(graph, history.name) < graph.size())
            hasher.add(result_key(graph_up_to(graph, history.name, false)));
    return hasher.finish<ResultKey>();
}

void name_frame_histories(const PreparedProbes& probes, PreparedRun& prepared) {
    prepared.frame_histories[""] = prepared.run.frame_history();
    for (std::size_t i = 0; i < probes.graphs.size(); ++i)
        if (const auto& run = probes.recorder->sources()[i].run)
            prepared.frame_histories[" for the probe of " + probes.graphs[i].back().name] =
                run->frame_history();
}

}  // namespace

Engine::Engine(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight)
    : catalogue_(catalogue),
      executor_(executor),
      builder_(catalogue, executor, std::move(preflight)),
      ranges_(catalogue, executor, builder_) {}

Image Engine::render(const Request& request, const FrameInputs& frame) {
    return prepare(request)->run.render(frame, request.stop);
}

// The front end has accepted the code by the time that a driver sees it. So if a driver refuses a kernel that
// runs in lanes, or crashes on it, the fault is the driver's or cleave's, and the plain form may still work.
std::shared_ptr<PreparedRun> Engine::prepare(const Request& request, const PreparedRun* previous) {
    try {
        return prepare_as_requested(request, previous);
    } catch (const LanesFailure& failure) {
        auto prepared = prepare_as_requested(without_lanes(request, executor_.device()), previous);
        prepared->warnings.push_back(warning_at(
            failure.location(),
            fmt::format("the driver could not build the vector form of this code ({}), so the chain "
                        "runs one pixel at a time, which is slower. The code itself is not at fault",
                        failure.message())));
        return prepared;
    }
}

std::shared_ptr<PreparedRun> Engine::prepare_as_requested(const Request& request,
                                                          const PreparedRun* previous) {
    const Graph whole = graph_of(request, catalogue_);
    const bool resumes = request.resumption && !request.simulation;
    if (resumes) require_checkpoint_fits(request, whole);
    Graph graph = resolved_graph(request, whole, request.stage);
    auto colour = colour_of(request, whole, graph);
    if (const auto stretch = stretch_for_file(request, graph)) {
        if (is_data(graph.back().format)) colour = ColourSpace{};
        add_stretch(graph, *stretch, catalogue_);
    }
    const Variant& variant = request.chain.variant(request.variant);
    const bool is_for_window = request.view_settings && request.sink != Sink::Native;
    const auto contrast = is_for_window ? contrast_of(request, graph) : std::nullopt;
    Plan plan = is_for_window ? plan_for_window(request, whole, graph, contrast)
                              : builder_.plan(request, graph, variant, request.sink);
    if (request.reads_bands && is_read_in_bands(graph.back()))
        plan_result_in_bands(plan, static_cast<int>(executor_.device().compute_units));

    const auto earlier = request.simulation    ? request.simulation
                         : resumes             ? nullptr
                         : request.saved       ? std::make_shared<Simulation>(executor_, *request.saved)
                         : previous != nullptr ? previous->run.simulation()
                                               : nullptr;
    PlanRunner run =
        builder_.start(std::move(plan), request, previous != nullptr ? &previous->run : nullptr, earlier);
    if (previous != nullptr) run.expect_times_of(previous->run, cost_growth(previous->graph, graph));
    const auto widening = contrast ? contrast->widening : std::nullopt;
    const PreparedProbes probes =
        prepare_probes(request, whole, run.simulation(), catalogue_, executor_, builder_, ranges_);
    run.set_probes(probes.recorder);

    Diagnostics warnings = run.plan().warnings;
    warnings.insert(warnings.end(), probes.warnings.begin(), probes.warnings.end());
    auto prepared = std::make_shared<PreparedRun>(PreparedRun{
        std::move(run), std::move(graph), variant.name, warnings,
        contrast ? std::optional(contrast->range) : std::nullopt, request.serial, colour, widening});
    prepared->history_key = history_key(request, prepared->graph, prepared->run.plan());
    if (is_for_window && previous != nullptr && (prepared->is_animated() || request.has_video()) && !resumes)
        prepared->run.frame_history()->continue_from(*previous->run.frame_history(),
                                                     prepared->history_key == previous->history_key);
    name_frame_histories(probes, *prepared);
    if (prepared->run.simulation()) monitor_simulation(request, probes.graphs, is_for_window, *prepared);
    if (resumes) load_checkpoint(executor_, *request.resumption, *prepared);
    for (std::size_t i = 0; i < request.inputs.size() && request.view_settings; ++i)
        if (const auto& source = request.inputs[i].frame_source)
            prepared->feeds[i] = {source, std::make_unique<InputFeed>(executor_, catalogue_, prepared->run, i,
                                                                      source->example())};
    return prepared;
}

/// Gives the run a monitor for the ranges of its picture and of the `probed` graphs, and notes what a
/// checkpoint needs to know about it.
void Engine::monitor_simulation(const Request& request, const std::vector<Graph>& probed, bool keeps_copies,
                                PreparedRun& prepared) {
    const Graph& graph = prepared.graph;
    const auto& simulation = prepared.run.simulation();
    auto ranges = ranges_.probes(request, graph, prepared.contrast_widening.has_value(), simulation);
    name_widening_ranges(graph, prepared.widening_ranges);
    if (prepared.contrast_widening)
        prepared.widening_ranges[range_origin(graph, graph.back()).name] = *prepared.contrast_widening;
    for (const Graph& part : probed) {
        name_widening_ranges(part, prepared.widening_ranges);
        for (SimulationMonitor::RangeProbe& range : ranges_.probes(request, part, false, simulation))
            if (std::ranges::count(ranges, range.range, &SimulationMonitor::RangeProbe::range) == 0)
                ranges.push_back(std::move(range));
    }
    for (const auto& [stage, key] : prepared.widening_ranges)
        for (const SimulationMonitor::RangeProbe& range : ranges)
            if (range.range == key)
                prepared.frame_histories[" for the range of " + stage] = range.run->frame_history();
    prepared.run.set_monitor(std::make_shared<SimulationMonitor>(executor_, catalogue_, prepared.run.plan(),
                                                                 std::move(ranges), keeps_copies));
    prepared.setup = setup_of(request);
}

void Engine::preflight_extreme(const ExtremeSetting& extreme, double budget_ms) {
    const Request& request = extreme.request;
    try {
        builder_.preflight_setting(
            extreme, resolved_graph(request, graph_of(request, catalogue_), request.stage), budget_ms);
    } catch (const KernelCrash&) {
        throw;
    } catch (const Error&) {
        return;  // an error such as a size over the limit is refused safely, so it is no crash
    }
}

void Engine::build_other_loop_kernels(const Request& request, const PreparedRun& prepared) {
    Graph graph = prepared.graph;
    if (!lengthen_for_every_kernel(graph)) return;
    const Sink sink = request.sink == Sink::SharedImage ? Sink::Rgba8Buffer : request.sink;
    Plan plan = builder_.plan(request, graph, request.chain.variant(request.variant), sink);
    if (plan.is_tiled()) return;
    PlanRunner run = builder_.start(std::move(plan), request, nullptr, nullptr);
    // PoCL does most of its compiling at a kernel's first launch.
    for (const Loop& loop : run.plan().loops)
        for (std::size_t i = loop.first; i < loop.end; ++i)
            if (const Launch& launch = run.plan().launches[i];
                launch.is_kernel() && launch.kernel().code.is_generated())
                run.launch_on_no_rows(i);
}

Graph Engine::resolved_graph(const Request& request, const Graph& whole, const std::string& stage) {
    if (builder_.set_inputs(request, whole)) ranges_.clear();
    Graph graph = graph_up_to(whole, stage);
    ranges_.resolve(graph, request);
    return graph;
}

}  // namespace cleave
