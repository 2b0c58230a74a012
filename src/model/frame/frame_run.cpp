#include "model/frame/frame_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/schedule/planner.hpp"
#include "core/mapped.hpp"
#include "model/frame/group_order.hpp"
#include "model/frame/warp_tracing.hpp"
#include "model/limits.hpp"

namespace cleave::model {
namespace {

/// Returns the options that a GPU would have. They do not follow the real device, so neither do the counts.
PlanOptions model_options(const Request& request, const Device& device) {
    const PlanOptions real = plan_options(request, device, Sink::Native);
    PlanOptions options{.shape = real.shape,
                        .max_group_size = device.max_group_size,
                        .step_rate = real.step_rate,
                        .inputs_move = real.inputs_move};
    if (options.is_for_cpu())
        options.shape = request.shape ? Shape{.portable = true, .lanes = false}
                                      : Shape{DeviceClass::Gpu, real.shape.tuned};
    return options;
}

}  // namespace

FrameRun::FrameRun(Engine& engine, const Request& request, const FrameInputs& frame, Sampling sampling)
    : engine_(engine), stop_(request.stop), sampling_(sampling) {
    const Graph whole = graph_of(request, engine.catalogue());
    InputUploads inputs(engine.executor());
    inputs.update(InputColourConverter().converted(request, whole));
    PlanOptions options = model_options(request, engine.executor().device());
    options.inputs = mapped(inputs.on_host(), samples_in);
    plan_ = make_plan(engine.resolved_graph(request, whole, request.stage),
                      request.chain.variant(request.variant), options, engine.code());

    std::size_t bytes = 0;
    for (const PlannedBuffer& buffer : plan_.buffers) bytes += buffer.layout.bytes();
    if (bytes > max_picture_bytes)
        throw TooLargeForModel(
            "the pictures take {} MiB, and the model holds {} MiB at most; use a smaller --size or input",
            bytes >> 20, max_picture_bytes >> 20);
    for (const PlannedBuffer& buffer : plan_.buffers)
        buffers_.push_back({buffer.input ? inputs.on_device(*buffer.input, buffer.layout, true)
                                         : DeviceImage::on_host(buffer.layout)});
    commands_ = commands_of(plan_, frame);
    for (std::size_t i = 0; i < plan_.launches.size(); ++i)
        if (plan_.launches[i].is_kernel()) launches_.emplace(i, LaunchState{{plan_, i}});
}

Report FrameRun::run() {
    for (std::size_t i = 0; i < commands_.size(); ++i) run_command(i);
    Report report{plan_.size};
    for (const auto& [index, state] : launches_)
        if (state.has_begun && !plan_.launches[index].note) report.kernels.push_back(state.tally.report());
    return report;
}

/// Translates a launch's kernel at its first occurrence, and gives it an equal part of the work that is left.
FrameRun::LaunchState& FrameRun::begin(std::size_t launch) {
    LaunchState& state = launches_.at(launch);
    if (state.has_begun) return state;
    const auto waiting = std::ranges::count_if(launches_, [&](const auto& each) {
        return !each.second.has_begun && !plan_.launches[each.first].note;
    });
    Work promised = work_;
    for (const Loop& loop : plan_.loops)
        for (std::size_t i = loop.first; i < launch && launch < loop.end; ++i)
            promised += launches_.contains(i) ? launches_.at(i).allowance : 0;
    state.allowance =
        std::max((sampling_.work - std::min(sampling_.work, promised)) / std::max<Work>(waiting, 1),
                 sampling_.work / 4 / launches_.size());
    state.has_begun = true;
    try {
        state.kernel.emplace(plan_.launches[launch].kernel(), engine_.catalogue().parser());
    } catch (const CodeError& error) {
        state.tally.refuse(error.location(), error.message());
        state.has_stopped = true;
    }
    return state;
}

void FrameRun::clear_for(const Command& command) {
    for (const std::size_t index : command.cleared) {
        std::ranges::fill(*buffers_[index].picture.spilled, 0);
        buffers_[index].is_unfinished = false;
        work_ += buffers_[index].picture.spilled->size() / 16;
    }
}

void FrameRun::leave_out(const Command& command) {
    for (const std::vector<std::size_t>* list : {&command.used, &command.cleared})
        for (const std::size_t index : *list) buffers_[index].is_unfinished |= !plan_.buffers[index].input;
}

void FrameRun::run_command(std::size_t index) {
    const Command& command = commands_[index];
    const Launch& launch = plan_.launches[command.launch];
    if (launch.is_host_call()) return leave_out(command);
    if (!launch.is_kernel()) return;
    // The engine's check of alpha needs a whole picture, in a buffer.
    if (const FrameBuffer& picture = buffers_[command.used.at(0)];
        launch.note && (picture.is_unfinished || picture.picture.layout.storage == Storage::Image))
        return;

    LaunchState& state = begin(command.launch);
    if (state.latest_work == 0 && work_ > std::max(max_frame_work, sampling_.work)) {
        state.tally.refuse(
            launch.kernel().code.origin,
            fmt::format("the launches before it took the model's bound of {} million steps for a frame",
                        max_frame_work / 1'000'000),
            true);
        state.has_stopped = true;
    }
    if (state.has_stopped || state.latest_work > state.allowance) return leave_out(command);
    if (try_command(command, state, true)) return;
    finish_on_device(index);
    try_command(command, state, false);
}

bool FrameRun::try_command(const Command& command, LaunchState& state, bool may_retry) {
    clear_for(command);
    const ModelKernel& kernel = *state.kernel;
    LoadedKernel loaded(kernel, command, buffers_, stop_);
    const Machine& machine = loaded.machine;
    const std::uint64_t groups = kernel.shape.groups()[0] * kernel.shape.groups()[1];
    std::uint64_t groups_run = 0;
    try {
        GroupOrder order(kernel.shape.groups(), sampling_.edges_first);
        while (groups_run == 0 || (machine.work() < state.allowance && !machine.is_short_of_memory())) {
            const auto group = order.next();
            if (!group) break;
            loaded.run_group(*group, machine.work() + std::max(max_group_work, state.allowance));
            ++groups_run;
        }
        state.whole_work = static_cast<double>(machine.work()) * static_cast<double>(groups) /
                           static_cast<double>(groups_run);
    } catch (const Stopped& stopped) {
        if (stopped.reason == Stopped::Reason::NeedsFinishedInput && may_retry) return false;
        state.tally.refuse(kernel.program->lines[stopped.line], reason_for(stopped),
                           stopped.reason == Stopped::Reason::TooLong ||
                               stopped.reason == Stopped::Reason::NeedsFinishedInput);
        state.has_stopped = true;
        if (stopped.reason == Stopped::Reason::TooLong) state.whole_work = HUGE_VAL;
    }
    loaded.finish(groups_run == groups);
    if (state.has_stopped) leave_out(command);
    state.tally.add(kernel, machine, groups_run);
    state.latest_work = machine.work() + kernel.program->lines.size() * 100;
    state.allowance -= std::min(state.allowance, state.latest_work);
    work_ += state.latest_work;
    return true;
}

bool FrameRun::is_safe_on_device(std::span<const Command> commands) const {
    double work = 0;
    for (const Command& command : commands) {
        if (plan_.launches[command.launch].is_host_call()) return false;
        const auto state = launches_.find(command.launch);
        if (state == launches_.end()) continue;
        if (state->second.tally.has_findings()) return false;
        work += state->second.whole_work;
    }
    return work <= max_device_work;
}

/// Gives the buffers of a command the contents that they have just before it, if that is possible.
void FrameRun::finish_on_device(std::size_t index) {
    const Command& command = commands_[index];
    const auto earlier = std::span(commands_).first(index);
    has_device_failed_ = has_device_failed_ || !is_safe_on_device(earlier);
    try {
        if (!has_device_failed_ && !device_) {
            engine_.builder().preflight_plan(plan_);
            device_.emplace(engine_.executor(), plan_, buffers_);
        }
        if (!has_device_failed_) device_->run(earlier, stop_);
    } catch (const Error&) {
        has_device_failed_ = true;  // the launch is then reported as not checked
    } catch (const cl::Error&) {
        has_device_failed_ = true;
    }
    if (has_device_failed_) leave_out(command);
    for (std::size_t i = 0; i < command.used.size() && !has_device_failed_; ++i)
        device_->read(command.used[i], buffers_[command.used[i]]);
}

WarpTrace FrameRun::watch(const WarpChoice& choice) {
    const auto is_chosen = [&](const Command& command) {
        const Launch& launch = plan_.launches[command.launch];
        return launch.is_kernel() &&
               (choice.launch ? command.launch == choice.launch : !launch.stages.empty());
    };
    const std::size_t index = std::ranges::find_if(commands_, is_chosen) - commands_.begin();
    if (index == commands_.size()) throw Error("there is no such kernel to watch");
    const Command& command = commands_[index];
    const ModelKernel kernel(plan_.launches[command.launch].kernel(), engine_.catalogue().parser());
    for (std::size_t i = 0; i < index; ++i) run_command(i);
    clear_for(command);
    if (std::ranges::any_of(command.used,
                            [&](std::size_t buffer) { return buffers_[buffer].is_unfinished; })) {
        finish_on_device(index);
        clear_for(command);
    }
    return trace_warp(kernel, command, buffers_, choice, stop_);
}

Image FrameRun::picture() const {
    return engine_.executor().download(buffers_[plan_.result.value()].picture);
}

}  // namespace cleave::model
