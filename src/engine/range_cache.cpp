#include "engine/range_cache.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/analysis/lineage.hpp"
#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "runtime/pixel_statistics.hpp"

namespace cleave {
namespace {

constexpr std::size_t most_measurements = 256;

/// An animation holds one range, which is measured over these frames. Few things repeat at their steps.
constexpr std::array<std::uint32_t, 8> measured_frames{0, 7, 23, 53, 109, 233, 499, 1123};

/// A simulation has to take every step on the way, so its range begins as that of its first second.
constexpr std::size_t measured_frames_of_simulation = 4;

/// Is equal for graphs that compute the same values from the same inputs.
ResultKey result_key(const Graph& graph) {
    Hasher hasher;
    for (const Node& node : graph) {
        hasher.add(node.source.index(), node.inputs, node.size, node.format);
        if (node.is_input()) hasher.add(node.input_index());
        if (node.is_computed())
            hasher.add(node.pass(), node.call().host, node.call().values, node.next(), node.repeats());
    }
    return hasher.finish<ResultKey>();
}

bool is_unsettled(const Node& node) {
    return std::ranges::any_of(node.values(), follows_range);
}

/// The simulation's name for the range at a node, which stays the same at any size. Nothing where the range
/// is declared, or does not depend on a state.
std::optional<RangeKey> widening_range(const Graph& graph, const Node& node) {
    const Node& origin = range_origin(graph, node);
    const Graph part = up_to(graph, origin.name, false);
    if ((origin.is_computed() && origin.pass().range) || states_of(part).empty()) return std::nullopt;
    Hasher hasher;
    hasher.add(origin.name);
    for (const Node& each : part)
        if (each.is_computed()) hasher.add(each.call().signature);
    return hasher.finish<RangeKey>();
}

bool is_in_step(const Graph& graph, const Node& node) {
    const Graph upstream = up_to(graph, graph[node.inputs[0]].name, false);
    return std::ranges::count(upstream, node.name, &Node::name) > 0;
}

/// An estimate that is soon replaced would only make the picture flicker while a slider moves.
bool takes_long(const VideoRangeMeter& pass, const Plan& plan) {
    constexpr std::size_t most_pixels = 1 << 24, least_pixels_a_frame = 1 << 16;
    return pass.frames() > FrameSource::most_samples &&
           pass.frames() * std::max(plan.size.area(), least_pixels_a_frame) > most_pixels;
}

bool is_within_unit_range(Range range) {
    return range.is_empty() || (range.low >= 0 && range.high <= 1);
}

/// An array of colours may overshoot, as a sharpened picture does, and still be a picture.
bool is_outside_tones(Range range, int channels) {
    return channels == 1 ? !is_within_unit_range(range)
                         : !range.is_empty() && (range.low < -1 || range.high > 2);
}

}  // namespace

void RangeCache::forget() {
    measured_.clear();
    first_frame_is_outside_.clear();
    unfinished_.reset();
}

void RangeCache::settle(Graph& graph, const Request& request) {
    // These cannot wait for a range, since they take part in making the values.
    for (Node& node : graph)
        for (Value& value : node.values())
            if (const auto* percentage = std::get_if<Percentage>(&value);
                percentage != nullptr && (node.inputs.empty() || is_in_step(graph, node)))
                value = percentage->number / 100;

    for (Node& node : graph) {
        for (std::size_t i = 0; i < node.values().size(); ++i) {
            if (!follows_range(node.values()[i])) continue;
            const Node& input = graph[node.inputs[0]];
            const auto* percentage = std::get_if<Percentage>(&node.values()[i]);
            const bool is_high_end = node.pass().parameters[i].type == Parameter::Type::RangeMax;
            const double place = percentage != nullptr ? percentage->number / 100 : is_high_end ? 1 : 0;
            const Contrast unit_range{{input.units.held_value(0), input.units.held_value(1)}};
            const Contrast ends = percentage != nullptr
                                      ? stretch_at(request, graph, input).value_or(unit_range)
                                      : Contrast{or_zero(extremes_at(request, graph, input).of_luminance),
                                                 widening_range(graph, input)};
            if (ends.widening) node.call().widening[i] = {*ends.widening, place, percentage != nullptr};
            node.values()[i] = std::lerp(ends.range.low, ends.range.high, place);
        }
    }
}

Contrast RangeCache::contrast_at(const Request& request, const Graph& graph, const Node& node) {
    return {or_zero(extremes_at(request, graph, node).of_channels), widening_range(graph, node)};
}

std::optional<Contrast> RangeCache::stretch_at(const Request& request, const Graph& graph, const Node& node) {
    const std::vector<const Node*> sources = inputs_behind(graph, node, makes_tones);
    const auto is_picture = [&](const Node* input) {
        return request.inputs[input->input_index()].is_picture();
    };
    const auto is_outside = [&](const Node* input) {
        return !is_picture(input) && is_outside_unit_range(request, graph, *input);
    };
    // A grid that steers a colour picture, as a map of displacements does, leaves it a picture.
    if (node.format != Format::Float && std::ranges::any_of(sources, is_picture)) return std::nullopt;
    if (std::ranges::none_of(sources, is_outside)) return std::nullopt;
    const Contrast contrast = contrast_at(request, graph, node);
    if (is_within_unit_range(node.units.true_range(contrast.range)) && !node.units.is_shifted())
        return std::nullopt;
    return contrast;
}

bool RangeCache::is_outside_unit_range(const Request& request, const Graph& graph, const Node& input) {
    const Input& given = request.inputs[input.input_index()];
    if (given.units.is_shifted()) return true;
    const auto [first, is_new] = first_frame_is_outside_.try_emplace(input.input_index());
    const int channels = given.image->channels;
    if (is_new) first->second = is_outside_tones(finite_range(*given.image), channels);
    if (first->second || (!given.frame_source && given.channels() == 1)) return first->second;
    return is_outside_tones(extremes_at(request, graph, input).of_channels, channels);
}

std::vector<SimulationMonitor::RangeProbe> RangeCache::probes(const Request& request, const Graph& graph,
                                                              bool for_contrast,
                                                              const std::shared_ptr<Simulation>& simulation) {
    std::vector<SimulationMonitor::RangeProbe> probes;
    const auto follow = [&](const Node& node) {
        const auto range = widening_range(graph, node);
        if (!range || std::ranges::count(probes, *range, &SimulationMonitor::RangeProbe::range) > 0) return;
        auto run = std::make_shared<PlanRunner>(
            builder_.start_part(request, up_to(graph, range_origin(graph, node).name), simulation));
        probes.push_back({*range, extremes_at(request, graph, node), run,
                          extremes_meter(executor_, catalogue_, run->result())});
    };
    for (const Node& node : graph)
        if (node.is_computed() && !node.call().widening.empty()) follow(graph[node.inputs[0]]);
    if (for_contrast) follow(graph.back());
    return probes;
}

ValueRanges RangeCache::extremes_at(const Request& request, const Graph& graph, const Node& node) {
    const Node& origin = range_origin(graph, node);
    if (origin.is_computed() && origin.pass().range) return {*origin.pass().range, *origin.pass().range};

    const Graph part = up_to(graph, origin.name, false);
    if (const auto waiting = std::ranges::find_if(part, is_unsettled); waiting != part.end())
        throw Error("'{}' is in the simulation's step, so its range cannot be automatic; give it numbers",
                    waiting->stage_name);
    const ResultKey key = result_key(part);
    if (unfinished_ && unfinished_->key == key) awaits_estimate_ = false;
    const auto known = measured_.find(key);
    if (known != measured_.end() && (!known->second.is_estimate || (!request.file && !awaits_estimate_)))
        return known->second.extremes;
    if (measured_.size() == most_measurements) measured_.clear();

    PlanRunner run = builder_.start_part(request, part, nullptr);
    const Measured measured = VideoRangeMeter::applies(run.plan(), request)
                                  ? over_video(request, run, key)
                                  : Measured{over_time(request, run)};
    return (measured_[key] = measured).extremes;
}

RangeCache::Measured RangeCache::over_video(const Request& request, const PlanRunner& run, ResultKey key) {
    auto pass = std::make_unique<VideoRangeMeter>(executor_, catalogue_, run, request);
    if (!request.file && takes_long(*pass, run.plan())) {
        const ValueRanges estimate = pass->estimate();
        if (std::exchange(awaits_estimate_, false)) unfinished_ = {key, std::move(pass)};
        return {estimate, true};
    }
    while (pass->advance()) {
        if (request.stop.stop_requested()) throw Cancelled{};
        if (request.on_measuring) request.on_measuring(pass->frames_done(), pass->frames());
    }
    return {pass->extremes()};
}

ValueRanges RangeCache::over_time(const Request& request, PlanRunner& run) {
    const auto& simulation = run.simulation();
    const std::size_t count = simulation                 ? measured_frames_of_simulation
                              : run.plan().is_animated() ? measured_frames.size()
                                                         : 1;
    ValueRanges extremes;
    for (const std::uint32_t frame : std::span(measured_frames).first(count)) {
        const double time = frame / 60.0;
        run.enqueue({time, frame, simulation ? run.plan().steps_by(time, frame) - simulation->steps() : 0},
                    nullptr, request.stop);
        extremes.include(measure_extremes(executor_, catalogue_, run.result()));
    }
    return extremes;
}

bool RangeCache::end_request() {
    if (std::exchange(awaits_estimate_, false)) unfinished_.reset();
    return unfinished_.has_value();
}

std::optional<double> RangeCache::share_measured() const {
    if (!unfinished_) return std::nullopt;
    return static_cast<double>(unfinished_->pass->frames_done()) / unfinished_->pass->frames();
}

bool RangeCache::measure_more(double ms) {
    if (!unfinished_) return false;
    const auto& [key, pass] = *unfinished_;
    for (const Stopwatch stopwatch; pass->advance();)
        if (stopwatch.ms() > ms) return false;
    measured_[key] = {pass->extremes()};
    unfinished_.reset();
    return true;
}

}  // namespace cleave
