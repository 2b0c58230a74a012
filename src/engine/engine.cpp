#include "engine/engine.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "engine/cost_growth.hpp"
#include "engine/footage_range.hpp"
#include "pipeline/launches.hpp"

namespace cleave {
namespace {

constexpr std::size_t most_measurements = 256;
constexpr Trial::Budget interactive{.new_code_ms = 2000, .new_values_ms = 2};

/// An animation holds one range, which is measured over these frames. Few things repeat at their steps.
constexpr std::array<std::uint32_t, 8> measured_frames{0, 7, 23, 53, 109, 233, 499, 1123};

/// A simulation has to take every step on the way, so it is measured only over its first second.
constexpr std::size_t measured_frames_of_simulation = 4;

/// Equal for graphs that compute the same values from the same inputs.
std::string fingerprint(const Graph& graph) {
    std::string text;
    for (const Node& node : graph)
        text +=
            fmt::format("{} {} {} {} {} {}x{} {} {} {};", node.host, node.stage ? node.pass->name : "",
                        node.stage ? std::hash<std::string>{}(node.pass->source) : node.input, node.inputs,
                        names_of(node.values, to_text), node.size.width, node.size.height,
                        type_name(node.format), node.next.value_or(graph.size()), node.repeats.value_or(0));
    return text;
}

bool has_automatic_limit(const Node& node) {
    return std::ranges::count(node.values, Value(Automatic{})) > 0;
}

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

bool is_picture(const Input& input) {
    return input.image->depth != 0;
}

}  // namespace

// In lanes a Pixel has another type than its author wrote for. So a failed build is tried again without
// them, which either works or gives errors in the author's own terms.
std::shared_ptr<Prepared> Engine::prepare(const Request& request, const Prepared* previous) {
    Request plain = request;
    plain.shape = options_for(request, request.sink).shape;
    try {
        return prepare_as_is(request, previous);
    } catch (const Accident&) {
        throw;
    } catch (const Error&) {
        if (plain.shape->device_class != DeviceClass::Cpu || !has_users_code(graph_of(request, catalogue_)))
            throw;
    }
    plain.shape->lanes = false;
    return prepare_as_is(plain, previous);
}

std::shared_ptr<Prepared> Engine::prepare_as_is(const Request& request, const Prepared* previous) {
    Graph graph = settled_graph(request, request.stage);
    const Variant& variant = request.chain.variant(request.variant);
    const bool has_look = request.look && request.sink != Sink::Native;
    const auto contrast = has_look ? contrast_of(request, graph) : std::nullopt;
    const auto other = has_look ? other_picture(request, contrast) : std::nullopt;
    const bool is_viewed = contrast || other || (has_look && request.look->marks);

    Plan plan = approved_plan(request, graph, variant, is_viewed ? Sink::Native : request.sink);
    if (is_viewed)
        plan = with_view({plan, contrast.value_or(Range{0, 1})}, other, *request.look,
                         options_for(request, request.sink), catalogue_);
    for (const Input& input : request.inputs)
        plan.identity = 31 * plan.identity + std::hash<const Image*>{}(input.image.get());
    const auto earlier = request.simulation    ? request.simulation
                         : request.saved       ? std::make_shared<Simulation>(executor_, *request.saved)
                         : previous != nullptr ? previous->run.simulation()
                                               : nullptr;
    Run run = start(std::move(plan), previous, earlier);
    if (previous != nullptr) run.expect_times_of(previous->run, cost_growth(previous->graph, graph));

    Names warnings = run.plan().warnings;
    const auto add = [&](const Names& more) {
        for (const std::string& warning : more)
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    };
    for (const Launch& launch : run.plan().launches) add(executor_.programs().warnings(launch));
    for (const Node& node : graph)
        if (node.stage && !node.stage->is_built_in()) add(likely_mistakes(*node.pass, node.launching));
    auto prepared = std::make_shared<Prepared>(
        Prepared{std::move(run), std::move(graph), variant.name, warnings, contrast, request.serial});
    for (std::size_t i = 0; i < request.inputs.size() && request.look; ++i)
        if (const auto& footage = request.inputs[i].footage)
            prepared->feeds[i] = {footage, std::make_unique<FrameFeed>(executor_, catalogue_, prepared->run,
                                                                       i, footage->example())};
    return prepared;
}

void Engine::try_extreme(const Extreme& extreme, double budget_ms) {
    const Request& request = extreme.request;
    try {
        approve(request, settled_graph(request, request.stage), request.chain.variant(request.variant),
                {budget_ms, budget_ms}, extreme.setting);
    } catch (const Accident&) {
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
    Graph graph = up_to(graph_of(request, catalogue_), stage);
    if (uploads_.follow(request)) measured_.clear();
    for (Node& node : graph) {
        for (std::size_t i = 0; i < node.values.size(); ++i) {
            if (!std::holds_alternative<Automatic>(node.values[i])) continue;
            const Range range = or_zero(extremes_at(request, graph, graph[node.inputs[0]]).of_luminance);
            node.values[i] =
                node.pass->parameters[i].type == Parameter::Type::RangeMin ? range.low : range.high;
        }
    }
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
void Engine::approve(const Request& request, const Graph& graph, const Variant& variant, Trial::Budget budget,
                     const std::string& setting) {
    if (!trial_ || !has_users_code(graph)) return;
    PlanOptions options =
        options_for(request, request.sink == Sink::SharedImage ? Sink::Rgba8Buffer : request.sink);
    const auto plans_as = [&](const PlanOptions& chosen) -> std::optional<Trial::Plans> {
        Trial::Plans plans{make_plan(graph, variant, chosen, catalogue_),
                           miniature_plan(request, graph, variant, chosen)};
        if (executor_.device().room().holds(resident_layouts(plans.real))) return plans;
        if (plans.miniature) return Trial::Plans{*plans.miniature};
        return std::nullopt;
    };
    const auto plans = plans_as(options);
    if (!plans) return;
    options.shape = shape_named("gpu-generated");
    trial_->approve({*plans, uploads_.on_host(), budget, setting},
                    [&] { return plans_as(options).value_or(*plans); });
}

Plan Engine::approved_plan(const Request& request, const Graph& graph, const Variant& variant, Sink sink) {
    Request tried = request;
    tried.sink = sink;
    tried.shape = shape_that_fits(request, graph, variant, sink);
    approve(tried, graph, variant, interactive);
    const PlanOptions options = options_for(tried, sink);
    const Room room = executor_.device().room();
    Plan plan = make_plan(graph, variant, options, catalogue_);
    require_short_work_items(graph, plan, executor_.device());
    if (!request.may_tile || room.holds(resident_layouts(plan))) return plan;
    return make_tiled_plan(graph, options, catalogue_, room);
}

std::shared_ptr<Simulation> Engine::simulation_for(const Plan& plan, std::shared_ptr<Simulation> earlier) {
    if (plan.states.empty()) return nullptr;
    if (earlier && earlier->fits(plan)) return earlier;
    return std::make_shared<Simulation>(executor_, catalogue_, plan,
                                        earlier && earlier->is_continued_by(plan) ? earlier : nullptr);
}

Run Engine::start(Plan plan, const Prepared* previous, std::shared_ptr<Simulation> earlier) {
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

Extremes Engine::extremes_at(const Request& request, const Graph& graph, const Node& node) {
    const Node& origin = range_origin(graph, node);
    if (origin.stage && origin.pass->range) return {*origin.pass->range, *origin.pass->range};

    const Graph part = up_to(graph, origin.name, false);
    if (const auto waiting = std::ranges::find_if(part, has_automatic_limit); waiting != part.end())
        throw Error("'{}' is in the simulation's step, so its range cannot be automatic; give it numbers",
                    waiting->step);
    const std::string key = fingerprint(part);
    if (const auto known = measured_.find(key); known != measured_.end()) return known->second;
    if (measured_.size() == most_measurements) measured_.clear();

    Run run = start(approved_plan(request, part, automatic_variant(), Sink::Native), nullptr);
    if (const auto sampled = extremes_over_footage(executor_, catalogue_, run, request.inputs))
        return measured_[key] = *sampled;
    Extremes extremes;
    const auto& simulation = run.simulation();
    for (const std::uint32_t frame : std::span(measured_frames)
                                         .first(simulation                 ? measured_frames_of_simulation
                                                : run.plan().is_animated() ? measured_frames.size()
                                                                           : 1)) {
        run.enqueue({frame / 60.0, frame,
                     simulation ? run.plan().steps_by(frame / 60.0, frame) - simulation->steps() : 0},
                    nullptr, request.stop);
        extremes.include(measure_extremes(executor_, catalogue_, run.result()));
    }
    return measured_[key] = extremes;
}

std::optional<Range> Engine::contrast_of(const Request& request, const Graph& graph) {
    const Look& look = request.look.value();
    if (look.contrast == Look::Contrast::Manual) return look.manual;
    const bool is_grid =
        graph.back().format == Format::Float && std::ranges::none_of(request.inputs, is_picture);
    if (look.contrast == Look::Contrast::Usual && !is_grid) return std::nullopt;
    const Range range = or_zero(extremes_at(request, graph, graph.back()).of_channels);
    if (look.contrast == Look::Contrast::Usual && range.low >= 0 && range.high <= 1) return std::nullopt;
    return range;
}

std::optional<Viewed> Engine::other_picture(const Request& request, std::optional<Range> contrast) {
    const Look& look = request.look.value();
    if (look.comparison == Look::Comparison::None) return std::nullopt;
    if (look.against.empty()) {
        if (!look.snapshot) return std::nullopt;
        const Graph snapshot{{.input = request.inputs.size(),
                              .size = look.snapshot->size,
                              .format = look.snapshot->channels == 1 ? Format::Float : Format::Float4}};
        return Viewed{make_plan(snapshot, automatic_variant(), {}, catalogue_),
                      contrast.value_or(Range{0, 1})};
    }
    if (!find_name(names_of(graph_of(request, catalogue_), &Node::name), look.against)) return std::nullopt;
    const Graph graph = settled_graph(request, look.against);
    // Like is stretched as like, so that the wipe shows no seam where the values agree.
    const bool alike =
        graph.back().format == up_to(graph_of(request, catalogue_), request.stage).back().format;
    const auto own = alike ? contrast : contrast_of(request, graph);
    return Viewed{approved_plan(request, graph, automatic_variant(), Sink::Native),
                  own.value_or(Range{0, 1})};
}

}  // namespace cleave
