#include "engine/range_cache.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <variant>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "runtime/pixel_statistics.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_cached_ranges = 256;

/// An animation has one fixed range, which is measured at these frames. They are spaced irregularly, so that
/// a periodic animation is seen at different phases.
constexpr std::array<std::uint32_t, 8> measured_frames{0, 7, 23, 53, 109, 233, 499, 1123};

/// A simulation cannot skip steps, so its range starts from only the frames in its first second.
constexpr std::size_t measured_frames_of_simulation = 4;

bool is_unresolved(const Node& node) {
    return std::ranges::any_of(node.values(), follows_range);
}

/// Returns the key under which a simulation tracks the range at a node. The key does not depend on the
/// picture's size. Returns nothing if the range is declared, or does not depend on a state.
std::optional<RangeKey> widening_range(const Graph& graph, const Node& node) {
    const Node& origin = range_origin(graph, node);
    const Graph part = graph_up_to(graph, origin.name, false);
    if ((origin.is_computed() && origin.pass().range) || states_of(part).empty()) return std::nullopt;
    Hasher hasher;
    hasher.add(origin.name);
    for (const Node& each : part)
        if (each.is_computed()) hasher.add(each.call().signature);
    return hasher.finish<RangeKey>();
}

/// Returns whether the node feeds back into its own input, through a simulation's state.
bool is_in_feedback_loop(const Graph& graph, const Node& node) {
    const Graph upstream = graph_up_to(graph, graph[node.inputs[0]].name, false);
    return std::ranges::count(upstream, node.name, &Node::name) > 0;
}

/// Returns whether a video is long enough to start with an estimate. An estimate that is replaced at once
/// would only make the picture flicker while a slider moves.
bool takes_long(const VideoRangeMeter& meter, const Plan& plan) {
    constexpr std::size_t max_pixels = 1 << 24, min_pixels_per_frame = 1 << 16;
    return meter.frames() > FrameSource::most_samples &&
           meter.frames() * std::max(plan.size.area(), min_pixels_per_frame) > max_pixels;
}

bool is_within_unit_range(Range range) {
    return range.is_empty() || (range.low >= 0 && range.high <= 1);
}

/// Returns whether the values are too far outside 0..1 to be a picture's. Colours get a wide margin, because
/// a picture can overshoot, as it does after sharpening.
bool is_outside_tones(Range range, int channels) {
    return channels == 1 ? !is_within_unit_range(range)
                         : !range.is_empty() && (range.low < -1 || range.high > 2);
}

}  // namespace

void RangeCache::clear() {
    measured_.clear();
    first_frame_is_outside_.clear();
    pending_.reset();
}

void RangeCache::resolve(Graph& graph, const Request& request) {
    // A node with no input has no range to follow, and a node in a simulation's step helps to make its own
    // input. Their percentages are taken of 0..1.
    for (Node& node : graph)
        for (Value& value : node.values())
            if (const auto* percentage = std::get_if<Percentage>(&value);
                percentage != nullptr && (node.inputs.empty() || is_in_feedback_loop(graph, node)))
                value = percentage->number / 100;

    for (Node& node : graph) {
        for (std::size_t i = 0; i < node.values().size(); ++i) {
            if (!follows_range(node.values()[i])) continue;
            const Node& input = graph[node.inputs[0]];
            const auto* percentage = std::get_if<Percentage>(&node.values()[i]);
            const bool is_high_end = node.pass().parameters[i].type == Parameter::Type::RangeMax;
            const double fraction = percentage != nullptr ? percentage->number / 100 : is_high_end ? 1 : 0;
            const Contrast unit_range{{input.units.stored_value(0), input.units.stored_value(1)}};
            const Contrast ends = percentage != nullptr
                                      ? stretch_at(request, graph, input).value_or(unit_range)
                                      : Contrast{or_zero(extremes_at(request, graph, input).of_luminance),
                                                 widening_range(graph, input)};
            if (ends.widening) node.call().widening[i] = {*ends.widening, fraction, percentage != nullptr};
            node.values()[i] = std::lerp(ends.range.low, ends.range.high, fraction);
        }
    }
}

Contrast RangeCache::contrast_at(const Request& request, const Graph& graph, const Node& node) {
    return {or_zero(extremes_at(request, graph, node).of_channels), widening_range(graph, node)};
}

std::optional<Contrast> RangeCache::stretch_at(const Request& request, const Graph& graph, const Node& node) {
    if (is_data(node.format) || is_integer_format(node.format)) {
        const Contrast contrast = contrast_at(request, graph, node);
        const bool keeps_tones =
            !contrast.widening && is_within_unit_range(contrast.range) && !node.units.is_shifted();
        return keeps_tones ? Contrast{} : contrast;
    }
    const std::vector<const Node*> sources = upstream_inputs(graph, node, has_unit_range);
    const auto is_picture = [&](const Node* input) {
        return request.inputs[input->input_index()].is_picture();
    };
    const auto is_outside = [&](const Node* input) {
        return !is_picture(input) && is_outside_unit_range(request, graph, *input);
    };
    // A colour picture stays a picture when a grid only controls it, as a displacement map does.
    if (node.format != Format::Float && std::ranges::any_of(sources, is_picture)) return std::nullopt;
    if (std::ranges::none_of(sources, is_outside) && !comes_from_data(graph, node)) return std::nullopt;
    const Contrast contrast = contrast_at(request, graph, node);
    if (is_within_unit_range(node.units.true_range(contrast.range)) && !node.units.is_shifted())
        return std::nullopt;
    return contrast;
}

bool RangeCache::is_outside_unit_range(const Request& request, const Graph& graph, const Node& input) {
    const Input& given = request.inputs[input.input_index()];
    if (given.units.is_shifted()) return true;
    const auto [first, is_new] = first_frame_is_outside_.try_emplace(input.input_index());
    const int channels = given.image->is_data ? 1 : given.image->channels;
    if (is_new) first->second = is_outside_tones(finite_range(*given.image), channels);
    if (first->second || (!given.frame_source && given.channels() == 1)) return first->second;
    return is_outside_tones(extremes_at(request, graph, input).of_channels, channels);
}

std::vector<SimulationMonitor::RangeProbe> RangeCache::probes(const Request& request, const Graph& graph,
                                                              bool for_contrast,
                                                              const std::shared_ptr<Simulation>& simulation) {
    std::vector<SimulationMonitor::RangeProbe> probes;
    const auto add_probe = [&](const Node& node) {
        const auto range = widening_range(graph, node);
        if (!range || std::ranges::count(probes, *range, &SimulationMonitor::RangeProbe::range) > 0) return;
        auto run = std::make_shared<PlanRunner>(
            builder_.start_part(request, graph_up_to(graph, range_origin(graph, node).name), simulation));
        probes.push_back({*range, extremes_at(request, graph, node), run,
                          make_range_measurer(executor_, catalogue_, run->result())});
    };
    for (const Node& node : graph)
        if (node.is_computed() && !node.call().widening.empty()) add_probe(graph[node.inputs[0]]);
    if (for_contrast) add_probe(graph.back());
    return probes;
}

ValueRanges RangeCache::extremes_at(const Request& request, const Graph& graph, const Node& node) {
    const Node& origin = range_origin(graph, node);
    if (origin.is_computed() && origin.pass().range) return {*origin.pass().range, *origin.pass().range};

    const Graph part = graph_up_to(graph, origin.name, false);
    if (const auto unresolved = std::ranges::find_if(part, is_unresolved); unresolved != part.end())
        throw Error("'{}' is in the simulation's step, so its range cannot be automatic; give it numbers",
                    unresolved->stage_name);
    const ResultKey key = result_key(part);
    if (pending_ && pending_->key == key) awaits_estimate_ = false;
    const auto cached = measured_.find(key);
    if (cached != measured_.end() && (!cached->second.is_estimate || (!request.file && !awaits_estimate_)))
        return cached->second.extremes;
    if (measured_.size() == max_cached_ranges) measured_.clear();

    PlanRunner run = builder_.start_part(request, part, nullptr);
    const CachedRange measured = VideoRangeMeter::applies(run.plan(), request)
                                     ? over_video(request, run, key)
                                     : CachedRange{over_time(request, run)};
    return (measured_[key] = measured).extremes;
}

RangeCache::CachedRange RangeCache::over_video(const Request& request, const PlanRunner& run, ResultKey key) {
    auto meter = std::make_unique<VideoRangeMeter>(executor_, catalogue_, run, request);
    if (!request.file && takes_long(*meter, run.plan())) {
        const ValueRanges estimate = meter->estimate();
        if (std::exchange(awaits_estimate_, false)) pending_ = {key, std::move(meter)};
        return {estimate, true};
    }
    while (meter->advance()) {
        if (request.stop.stop_requested()) throw Cancelled{};
        if (request.on_measuring) request.on_measuring(meter->frames_done(), meter->frames());
    }
    return {meter->extremes()};
}

ValueRanges RangeCache::over_time(const Request& request, PlanRunner& run) {
    const auto& simulation = run.simulation();
    const std::size_t count = simulation                 ? measured_frames_of_simulation
                              : run.plan().is_animated() ? measured_frames.size()
                                                         : 1;
    ValueRanges extremes;
    std::uint32_t next = 0;
    for (const std::uint32_t frame : std::span(measured_frames).first(count)) {
        // Frames that the measured one looks back on are run first, unless they have been already.
        const auto earlier = static_cast<std::uint32_t>(run.plan().earlier_frames);
        for (next = std::max(next, frame - std::min(frame, earlier)); next <= frame; ++next) {
            const double time = next / 60.0;
            run.enqueue({time, next, simulation ? run.plan().steps_by(time, next) - simulation->steps() : 0},
                        nullptr, request.stop);
        }
        extremes.include(measure_ranges(executor_, catalogue_, run.result()));
    }
    return extremes;
}

bool RangeCache::end_request() {
    if (std::exchange(awaits_estimate_, false)) pending_.reset();
    return pending_.has_value();
}

std::optional<double> RangeCache::fraction_measured() const {
    if (!pending_) return std::nullopt;
    return static_cast<double>(pending_->meter->frames_done()) / pending_->meter->frames();
}

bool RangeCache::measure_more(double ms) {
    if (!pending_) return false;
    const auto& [key, meter] = *pending_;
    for (const Stopwatch stopwatch; meter->advance();)
        if (stopwatch.ms() > ms) return false;
    measured_[key] = {meter->extremes()};
    pending_.reset();
    return true;
}

}  // namespace cleave
