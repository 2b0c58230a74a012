#include "engine/run_builder.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "compiler/schedule/tiles.hpp"
#include "core/error.hpp"
#include "core/mapped.hpp"
#include "runtime/device/driver_macros.hpp"

namespace cleave {
namespace {

constexpr Preflight::Budget interactive_budget{.new_code_ms = 2000, .new_values_ms = 2};

/// Throws if a kernel gives a large picture to a single work-item. Slicing cannot shorten such a launch, and
/// a GPU takes up to a microsecond for each pixel.
void require_short_work_items(const Graph& graph, const Plan& plan, const Device& device) {
    constexpr std::size_t max_pixels = 1'000'000;
    for (const Launch& launch : plan.launches) {
        const auto takes_all = [&](const Node& node) {
            return node.is_computed() && node.call().launch_settings.single_item_reads_all &&
                   node.pass().name == launch.name();
        };
        if (!launch.is_kernel() || launch.kernel().items != Extent{1, 1} ||
            std::ranges::none_of(graph, takes_all))
            continue;
        for (const std::size_t buffer : launch.buffers())
            if (const Size size = plan.buffers[buffer].layout.size; size.area() > max_pixels)
                throw Error(
                    "'{}' gives all {}x{} pixels to one work-item, which could freeze {} until its driver "
                    "resets it; use a --size of a million pixels at most, or --device cpu",
                    launch.stages.back(), size.width, size.height, device.name);
    }
}

using BuffersByIndex = std::map<std::size_t, DeviceImage>;

/// Returns the buffers of `previous` that hold earlier frames of the pictures that the plan keeps too.
BuffersByIndex earlier_frames_to_keep(const Plan& plan, const PlanRunner& previous) {
    BuffersByIndex kept;
    for (const PlannedHistory& history : plan.histories) {
        const auto& known = previous.plan().histories;
        const auto same = std::ranges::find(known, history.name, &PlannedHistory::name);
        if (same == known.end() || same->frames.size() != history.frames.size() ||
            previous.buffers()[same->frames[0]].layout != plan.buffers[history.frames[0]].layout)
            continue;
        for (std::size_t i = 0; i < history.frames.size(); ++i)
            kept[history.frames[i]] = previous.buffers()[same->frames[i]];
    }
    return kept;
}

}  // namespace

RunBuilder::RunBuilder(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight)
    : catalogue_(catalogue),
      executor_(executor),
      preflight_(std::move(preflight)),
      code_(catalogue, std::bind_front(query_driver_macros, std::ref(executor))),
      uploads_(executor) {}

bool RunBuilder::set_inputs(const Request& request, const Graph& whole) {
    return uploads_.update(colour_converter_.converted(request, whole));
}

// A change of colour space or of channels leaves an input with other values than its file had.
PlanOptions RunBuilder::options_for(const Request& request, Sink sink) const {
    PlanOptions options = plan_options(request, executor_.device(), sink);
    options.inputs = mapped(uploads_.on_host(), samples_in);
    return options;
}

Plan RunBuilder::plan(const Request& request, const Graph& graph, const Variant& variant, Sink sink) {
    const Device& device = executor_.device();
    PlanOptions options = options_for(request, sink);
    Plan plan = make_plan(graph, variant, options, code_);
    if (!device.is_cpu() && options.shape.tuned && !allows_tuned_groups(plan)) {
        options.shape.tuned = false;
        plan = make_plan(graph, variant, options, code_);
    }
    try {
        preflight(request, graph, variant, options, &plan, interactive_budget, std::nullopt);
    } catch (const KernelCrash& crash) {
        Diagnostics with_likely_causes = crash.diagnostics();
        with_likely_causes.insert(with_likely_causes.end(), plan.warnings.begin(), plan.warnings.end());
        throw KernelCrash(with_likely_causes);
    }
    if (!device.is_cpu()) require_short_work_items(graph, plan, device);
    if (!(request.may_tile || request.view_settings) || device.memory_limits().holds(resident_layouts(plan)))
        return plan;
    return make_tiled_plan(graph, options, code_, device.memory_limits());
}

Plan RunBuilder::untried_plan(const Request& request, const Graph& graph, const Variant& variant) {
    PlanOptions options = options_for(request, Sink::Native);
    // Whether a GPU allows a tuned kernel's work-groups is known only once that kernel has been built.
    if (!executor_.device().is_cpu()) options.shape.tuned = false;
    return make_plan(graph, variant, options, code_);
}

void RunBuilder::preflight_plan(const Plan& plan) {
    if (!preflight_ || !plan.users_code()) return;
    preflight_->approve({{plan}, uploads_.on_host(), interactive_budget, std::nullopt},
                        [&] { return Preflight::Plans{plan}; });
}

void RunBuilder::preflight_setting(const ExtremeSetting& extreme, const Graph& graph, double budget_ms) {
    const Request& request = extreme.request;
    preflight(request, graph, request.chain.variant(request.variant), options_for(request, request.sink),
              nullptr, {budget_ms, budget_ms}, extreme.setting);
}

// A GPU limits a kernel's work-group size by the registers that it uses, so the limit is known only after the
// kernel is built.
bool RunBuilder::allows_tuned_groups(const Plan& plan) {
    return std::ranges::all_of(plan.launches, [&](const Launch& launch) {
        if (!launch.is_kernel() || launch.is_users_kernel()) return true;
        const KernelCall& call = launch.kernel();
        if (!call.group_size || !call.grouping.fixed_because) return true;
        return executor_.allowed_group(executor_.programs().kernel(call.code), *call.group_size) ==
               call.group_size;
    });
}

/// Returns the plans to preflight, at the real size and in miniature, or nothing if neither size can be
/// tried. `real` is the plan for these options, or null if it has not been made yet.
std::optional<Preflight::Plans> RunBuilder::plans_to_try(const Request& request, const Graph& graph,
                                                         const Variant& variant, const PlanOptions& options,
                                                         const Plan* real) {
    Preflight::Plans plans{real != nullptr ? *real : make_plan(graph, variant, options, code_)};
    try {
        plans.miniature = make_plan(miniature_of(request, graph, catalogue_), variant, options, code_);
    } catch (const Error&) {
        plans.miniature.reset();  // some chains cannot be shrunk
    }
    if (executor_.device().memory_limits().holds(resident_layouts(plans.real))) return plans;
    if (plans.miniature) return Preflight::Plans{*plans.miniature};
    return std::nullopt;
}

// Where it can, the child process builds exactly the kernels that will run here, because that fills the
// driver's cache for them.
void RunBuilder::preflight(const Request& request, const Graph& graph, const Variant& variant,
                           PlanOptions options, const Plan* real, Preflight::Budget budget,
                           const std::optional<std::string>& setting) {
    if (!preflight_ || !has_users_code(graph)) return;
    if (options.sink == Sink::SharedImage) {  // the child process has no texture to share
        options.sink = Sink::Rgba8Buffer;
        real = nullptr;
    }
    const auto plans = plans_to_try(request, graph, variant, options, real);
    if (!plans) return;
    options.shape = shape_named("gpu-generated");
    preflight_->approve({*plans, uploads_.on_host(), budget, setting}, [&] {
        return plans_to_try(request, graph, variant, options, nullptr).value_or(*plans);
    });
}

PlanRunner RunBuilder::start(Plan plan, const Request& request, const PlanRunner* previous,
                             std::shared_ptr<Simulation> earlier) {
    // A simulation starts again when it gets other inputs.
    for (const Input& input : request.inputs)
        plan.simulation = key_of<SimulationKey>(plan.simulation, input.image);
    std::vector<DeviceImage> buffers = buffers_for(plan, previous);
    auto simulation = simulation_for(plan, std::move(earlier));
    PlanRunner run(executor_, std::move(plan), std::move(buffers), std::move(simulation));
    run.set_frame_conversions(colour_converter_.frame_conversions());
    return run;
}

PlanRunner RunBuilder::start_part(const Request& request, const Graph& part,
                                  std::shared_ptr<Simulation> simulation) {
    return start(plan(request, part, automatic_variant(), Sink::Native), request, nullptr,
                 std::move(simulation));
}

std::vector<DeviceImage> RunBuilder::buffers_for(const Plan& plan, const PlanRunner* previous) {
    const auto is_temporary = [](const PlannedBuffer& buffer) {
        return !buffer.input && !buffer.is_persistent && !buffer.is_spilled;
    };
    std::vector<DeviceImage> spare, buffers;
    for (std::size_t i = 0; previous != nullptr && i < previous->buffers().size(); ++i)
        if (is_temporary(previous->plan().buffers[i]) && !previous->plan().keeps_earlier_frame_in(i))
            spare.push_back(previous->buffers()[i]);
    const auto kept = previous != nullptr ? earlier_frames_to_keep(plan, *previous) : BuffersByIndex{};
    for (const PlannedBuffer& buffer : plan.buffers) {
        if (kept.contains(buffers.size())) {
            buffers.push_back(kept.at(buffers.size()));
        } else if (buffer.input) {
            buffers.push_back(uploads_.on_device(*buffer.input, buffer.layout, buffer.is_spilled));
        } else if (buffer.is_spilled) {
            buffers.push_back(DeviceImage::on_host(buffer.layout));
        } else if (buffer.is_persistent) {
            buffers.emplace_back();  // the simulation owns it
        } else if (const auto fit = std::ranges::find(spare, buffer.layout, &DeviceImage::layout);
                   fit != spare.end()) {
            buffers.push_back(*fit);
            spare.erase(fit);
        } else {
            buffers.push_back(executor_.allocate(buffer.layout));
        }
    }
    return buffers;
}

std::shared_ptr<Simulation> RunBuilder::simulation_for(const Plan& plan,
                                                       std::shared_ptr<Simulation> earlier) {
    if (plan.states.empty()) return nullptr;
    if (earlier && earlier->fits(plan)) return earlier;
    return std::make_shared<Simulation>(executor_, catalogue_, plan,
                                        earlier && earlier->is_continued_by(plan) ? earlier : nullptr);
}

}  // namespace cleave
