#include "debugger/trace_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "debugger/traced_node.hpp"

namespace cleave {
namespace {

/// Returns the plan without the launches from `first` to just before `end`, which must not split a loop.
Plan without_launches(Plan plan, std::size_t first, std::size_t end) {
    const auto at = [&](std::size_t index) {
        return plan.launches.begin() + static_cast<std::ptrdiff_t>(index);
    };
    plan.launches.erase(at(first), at(end));
    std::erase_if(plan.loops, [&](const Loop& loop) { return loop.first >= first && loop.first < end; });
    for (Loop& loop : plan.loops) {
        if (loop.first < end) continue;
        loop.first -= end - first;
        loop.end -= end - first;
    }
    return plan;
}

Plan up_to_last_launch(const Plan& plan) {
    return without_launches(plan, plan.launches.size() - 1, plan.launches.size());
}

/// The traced node must have a launch of its own, and a loop's kernels must not follow its number of turns.
Variant variant_for_tracing(const Request& request, const Graph& graph) {
    Variant variant = automatic_variant();
    const Node& traced = graph.back();
    for (const std::size_t input : traced.inputs) variant.schedule[graph[input].name] = Placement::Stored;
    for (const Node& node : graph)
        if (node.loop() != nullptr) variant.schedule[node.loop()->result] = Placement::Stored;
    for (const auto& [stage, size] : request.chain.variant(request.variant).group_sizes)
        if (copy_name(stage) == traced.name && traced.pass().is_plain())
            variant.group_sizes[traced.name] = size;
    return variant;
}

/// Makes a generated kernel run its stage once, with a new buffer for the log. Returns that buffer's index.
std::size_t aim_at_one_pixel(KernelCall& call, std::size_t log_words, Plan& plan) {
    // The log stands in for the letters of the stage's last parameter.
    const auto log = std::find_if(call.arguments.rbegin(), call.arguments.rend(), [](const Argument& each) {
        return std::holds_alternative<argument::Data>(each);
    });
    if (log == call.arguments.rend() || call.code.kind != KernelCode::Kind::PerPixel)
        throw std::logic_error("a traced stage must take a log, and run one pixel at a time");
    *log = argument::Buffer{plan.buffers.size()};
    plan.buffers.push_back({{{static_cast<int>(log_words), 1}, Format::Uint, Storage::Packed}});
    std::fill(call.arguments.end() - 2, call.arguments.end(),
              Argument(1));  // these are the width and the height
    call.grouping = {.picture = {1, 1}};
    call.cover({1, 1}, {1, 1});
    return plan.buffers.size() - 1;
}

/// Returns the index of a plain kernel's log.
std::size_t keep_log(KernelCall& call, const Pass& pass) {
    const auto buffer_at = [&](std::size_t index) {
        return std::get<argument::Buffer>(call.arguments[index]).index;
    };
    const std::size_t log = buffer_at(call.arguments.size() - 3),
                      output = *pass.argument_with({Pass::Binding::Output});
    std::erase(call.cleared, log);
    // Clearing a large picture takes longer than the trace.
    if (!pass.usage.arguments[output].is_read) std::erase(call.cleared, buffer_at(output));
    return log;
}

/// A run can share earlier frames only if it keeps as many.
Plan with_histories_of(Plan plan, const Plan& running) {
    for (PlannedHistory& history : plan.histories) {
        const auto same = std::ranges::find(running.histories, history.name, &PlannedHistory::name);
        while (same != running.histories.end() && history.frames.size() < same->frames.size()) {
            history.frames.push_back(plan.buffers.size());
            plan.buffers.push_back(PlannedBuffer(plan.buffers[history.frames[0]]));
        }
    }
    return plan;
}

Plan only_launch(Plan plan, const Launch& launch) {
    plan.launches = {launch};
    plan.loops.clear();
    return plan;
}

}  // namespace

TracePlan plan_trace(Engine& engine, const Request& request, const Graph& graph,
                     std::shared_ptr<const TracedSource> source) {
    const Node& node = graph.back();
    Plan plan = engine.builder().untried_plan(request, graph, variant_for_tracing(request, graph));
    const auto first_of = [&](Phase phase) -> std::size_t {
        return std::ranges::lower_bound(plan.launches, phase, {}, &Launch::phase) - plan.launches.begin();
    };
    plan = without_launches(plan, first_of(Phase::Step), first_of(Phase::Draw));
    while (!plan.launches.empty() && plan.launches.back().stages != Strings{node.name})
        plan.launches.pop_back();
    KernelCall& call = plan.launches.at(plan.launches.size() - 1).kernel();
    // A CPU's driver would build the kernel again for slices, and it has no watchdog.
    if (!node.pass().is_plain() || engine.executor().device().is_cpu())
        call.slicing = KernelCall::Slicing::None;
    const std::size_t log = node.pass().is_plain() ? keep_log(call, node.pass())
                                                   : aim_at_one_pixel(call, source->layout.words, plan);
    if (!engine.executor().device().memory_limits().holds(resident_layouts(plan)))
        throw Error("The pictures are too large to trace on this device.");
    return {std::move(plan), log, std::move(source), node.size, node.pass().is_plain()};
}

TraceRun::TraceRun(Engine& engine, const Request& request, TracePlan plan, const PlanRunner& running,
                   const TraceRun* previous)
    : executor_(engine.executor()),
      plan_(std::move(plan)),
      has_video_(request.has_video()),
      upstream_(engine.builder().start(with_histories_of(up_to_last_launch(plan_.plan), running.plan()),
                                       request, previous != nullptr ? &previous->upstream_ : nullptr,
                                       running.simulation())),
      traced_(executor_, only_launch(upstream_.plan(), plan_.plan.launches.back()), upstream_.buffers(),
              upstream_.simulation()) {
    upstream_.frame_history()->follow(*running.frame_history());
    traced_.frame_history()->follow(*upstream_.frame_history());
}

LaunchInputs TraceRun::launch_inputs_for(const FrameInputs& frame_inputs) const {
    const double rate = plan_.plan.step_rate;
    LaunchInputs inputs;
    if (rate > 0) inputs.dt = 1 / rate;
    if (plan_.phase == Phase::Start) return inputs;
    inputs.pointer = frame_inputs.pointer;
    inputs.step = upstream_.simulation() ? static_cast<std::uint32_t>(upstream_.simulation()->steps()) : 0;
    inputs.frame = plan_.phase == Phase::Step ? inputs.step : frame_inputs.frame;
    inputs.time = plan_.phase == Phase::Step && rate > 0 ? inputs.step / rate : frame_inputs.time;
    return inputs;
}

TraceLog TraceRun::run(const LogHeader& header, const LaunchInputs& launch_inputs,
                       const std::stop_token& stop) {
    const Pointer& pointer = launch_inputs.pointer;
    const auto moment =
        key_of<MomentKey>(launch_inputs.time, launch_inputs.frame, launch_inputs.step, pointer.x, pointer.y,
                          pointer.button, upstream_.simulation() ? upstream_.simulation()->changes() : 0);
    // The window feeds a video at times of its own, and a kernel that works in place spoils its input.
    if (std::exchange(computed_, std::nullopt) != moment || has_video_ || traced_call().is_in_place)
        upstream_.draw_while_locked(launch_inputs, stop);
    computed_ = moment;
    TraceLog log = TraceLog::starting_with(header, plan_.source->layout);
    const cl::Buffer& buffer = upstream_.buffers()[plan_.log].buffer;
    const std::size_t bytes = std::span(log.words).size_bytes();
    executor_.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, log.words.data());
    traced_.draw_while_locked(launch_inputs, stop);
    traced_.finish();
    executor_.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, log.words.data());
    return log;
}

// The work-item at the pixel's own position is tried first, because a search has to run the whole kernel.
TraceLog TraceRun::run_kernel(LogHeader header, Strings& notes, const LaunchInputs& launch_inputs,
                              const std::stop_token& stop) {
    const KernelCall& call = traced_call();
    const Extent items = call.grouping.wanted, size = extent_of(plan_.size);
    const bool is_flat = items[1] == 1 && size[1] > 1;
    const Extent guess = is_flat ? Extent{(header.y * size[0] + header.x) * items[0] / plan_.size.area(), 0}
                                 : Extent{header.x * items[0] / size[0], header.y * items[1] / size[1]};
    header.item_x = static_cast<std::uint32_t>(call.first_item[0] + guess[0]);
    header.item_y = static_cast<std::uint32_t>(call.first_item[1] + guess[1]);
    header.items_across = static_cast<std::uint32_t>(call.first_item[0] + call.items[0]);
    TraceLog log = run(header, launch_inputs, stop);
    if (log.header().writes == 0 && plan_.source->sees_writes) {
        LogHeader search = header;
        search.is_searching = 1;
        if (const std::uint32_t writer = run(search, launch_inputs, stop).header().writer; writer > 0) {
            header.item_x = (writer - 1) % header.items_across;
            header.item_y = (writer - 1) / header.items_across;
            log = run(header, launch_inputs, stop);
        }
    }
    const std::string item = fmt::format("work-item ({}, {})", header.item_x, header.item_y);
    if (log.header().writes == 0) {
        notes.push_back(
            fmt::format("No work-item was seen to write this pixel, so these are the values of {}.", item));
    } else if (log.header().later_writes != 0) {
        header.last_write = log.header().writes;
        log = run(header, launch_inputs, stop);
        notes.push_back(fmt::format("These are the values of {}, up to where it writes this pixel.", item));
    } else if (header.item_x != header.x || header.item_y != header.y) {
        notes.push_back(fmt::format("These are the values of {}, which writes this pixel.", item));
    }
    return log;
}

void TraceRun::fill(PixelTrace& trace, Strings& notes, const FrameInputs& frame_inputs,
                    const std::stop_token& stop) {
    const auto& simulation = upstream_.simulation();
    // This gives the states their first values, if the window has not drawn a frame yet.
    if (simulation) upstream_.step({.frame = frame_inputs.frame, .steps = 0}, stop);
    const auto lock = simulation ? simulation->lock() : std::unique_lock<std::mutex>();
    const LaunchInputs launch_inputs = launch_inputs_for(frame_inputs);
    const LogHeader header{static_cast<std::uint32_t>(trace.x), static_cast<std::uint32_t>(trace.y)};
    const TraceLog log =
        plan_.is_plain ? run_kernel(header, notes, launch_inputs, stop) : run(header, launch_inputs, stop);
    trace.lines = log.lines(plan_.source->layout);
    trace.printed = log.printed(plan_.source->layout);
    if (plan_.phase == Phase::Step) notes.emplace_back("These are the values of the simulation's next step.");
    if (log.header().is_cut_short != 0)
        notes.emplace_back("This pixel takes so long that only its start is traced.");
    notes.insert(notes.end(), plan_.source->notes.begin(), plan_.source->notes.end());
}

}  // namespace cleave
