#include "engine/probe_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/graph/phases.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns the graph of every stage, including those that the request's variant leaves out.
Graph graph_of_all_stages(const Request& request, const Graph& whole, const Catalogue& catalogue) {
    if (request.chain.variant(request.variant).result.empty()) return whole;
    Request all = request;
    for (Variant& variant : all.chain.variants) variant.result.clear();
    return graph_of(all, catalogue);
}

/// Returns the name of the node that a probe reads. Like any reader, it gets a bypassed stage's input.
std::string probed_node(const Probe& probe, const Chain& chain, const Graph& graph) {
    const auto is_node = [&](const std::string& name) {
        return std::ranges::count(graph, name, &Node::name) > 0;
    };
    std::string name =
        is_node(probe.stage) || probe.stands_in_for.empty() ? probe.stage : probe.stands_in_for;
    for (std::size_t i = chain.stages.size(); i-- > 0;)
        if (chain.stages[i].bypassed && chain.stages[i].name == name)
            name = chain.stages[i].source_of(0).text();
    if (!is_node(name))
        throw Error(probe.origin, "the probe '{}' reads '{}', which is not computed", probe.name,
                    probe.stage);
    return name;
}

/// Returns the part of `all` that ends at the probed node, with exactly the states that `whole` runs.
Graph probed_part(const Probe& probe, const std::string& node, Graph all, const Graph& whole) {
    const Graph needed = graph_up_to(all, node, false);
    for (const std::size_t index : states_of(all)) {
        Node& state = all[index];
        if (std::ranges::count(whole, state.name, &Node::name) > 0) continue;
        if (std::ranges::count(needed, state.name, &Node::name) > 0)
            throw Error(probe.origin, "the probe '{}' needs the state '{}', which this variant does not run",
                        probe.name, state.name);
        state.call().next.reset();
    }
    return graph_up_to(all, node);
}

ProbeRecorder::Place place_of(const Probe& probe, const Node& node) {
    const Size size = node.size;
    if (!probe.pixel && size.area() > 1)
        throw Error(
            probe.origin,
            "the probe '{}' needs one number, and '{}' is {}x{}. Probe a `reduce` stage that reads it, "
            "or choose a pixel with pixel = [x, y]",
            probe.name, probe.stage, size.width, size.height);
    const auto coordinate = [&](std::size_t axis) {
        const Variables variables{{"width", size.width}, {"height", size.height}};
        // The small offset keeps a result such as 0.29 * 100 from rounding down to 28.
        return probe.pixel ? std::floor(probe.pixel->at(axis).unrounded_value(variables) + 1e-9) : 0;
    };
    const double x = coordinate(0), y = coordinate(1);
    if (!(x >= 0 && x < size.width && y >= 0 && y < size.height))
        throw Error(probe.origin, "the probe '{}' reads the pixel ({}, {}), and '{}' is only {}x{}",
                    probe.name, x, y, probe.stage, size.width, size.height);

    const int channels = channels_of(node.format);
    const int channel = probe.channel.value_or(0);
    if (!probe.channel && channels > 1)
        throw Error(
            probe.origin,
            "the probe '{}' needs one number, and '{}' has {} channels; choose one with channel = 0 to {}",
            probe.name, probe.stage, channels, channels - 1);
    if (channel >= channels)
        throw Error(probe.origin, "the probe '{}' reads channel {}, and the last channel of '{}' is {}",
                    probe.name, channel, probe.stage, channels - 1);
    const Units units = is_colour(node.format) && channel == 3 ? Units{} : node.units;
    return {.name = probe.name,
            .unit = probe.unit,
            .x = static_cast<int>(x),
            .y = static_cast<int>(y),
            .channel = channel,
            .offset = units.offset,
            .scale = units.scale};
}

ProbeRecorder::Source source_of(const Request& request, const Graph& part,
                                const std::shared_ptr<Simulation>& simulation, RunBuilder& builder) {
    auto run = std::make_shared<PlanRunner>(builder.start_part(request, part, simulation));
    if (run->simulation() != simulation)
        throw Error("'{}' cannot be probed in this variant, which starts its simulation differently",
                    part.back().name);
    // A state is read where it is, because its plan would copy all of it at every step.
    const Graph drawing = phase_of(part, Phase::Draw);
    if (const auto* state = std::get_if<StateRead>(&drawing[result_index(drawing)].source);
        state != nullptr && simulation->layout(state->index) == run->result().layout)
        return {nullptr, state->index};
    return {std::move(run)};
}

}  // namespace

PreparedProbes prepare_probes(const Request& request, const Graph& whole,
                              const std::shared_ptr<Simulation>& simulation, const Catalogue& catalogue,
                              const Executor& executor, RunBuilder& builder, RangeCache& ranges) {
    PreparedProbes prepared;
    if (request.probing == Probing::None || request.chain.probes.empty()) return prepared;
    const Graph all = graph_of_all_stages(request, whole, catalogue);
    std::vector<ProbeRecorder::Source> sources;
    std::vector<ProbeRecorder::Place> places;
    Strings nodes;
    for (const Probe& probe : request.chain.probes) {
        try {
            const std::string node = probed_node(probe, request.chain, all);
            ProbeRecorder::Place place = place_of(probe, *std::ranges::find(all, node, &Node::name));
            place.source = std::ranges::find(nodes, node) - nodes.begin();
            if (place.source == nodes.size()) {
                Graph part = probed_part(probe, node, all, whole);
                ranges.resolve(part, request);
                sources.push_back(source_of(request, part, simulation, builder));
                prepared.graphs.push_back(std::move(part));
                nodes.push_back(node);
            }
            places.push_back(std::move(place));
        } catch (const Error& error) {
            // A mistake in a stage's code is reported as it is anywhere else.
            if (request.probing == Probing::All || dynamic_cast<const CodeError*>(&error) != nullptr) throw;
            prepared.warnings.push_back(warning_at(error.location(), error.message()));
        }
    }
    if (!places.empty())
        prepared.recorder =
            std::make_shared<ProbeRecorder>(executor, simulation, std::move(sources), std::move(places));
    return prepared;
}

}  // namespace cleave
