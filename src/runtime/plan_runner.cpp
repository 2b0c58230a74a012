#include "runtime/plan_runner.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <variant>

#include "core/error.hpp"
#include "core/overloaded.hpp"

namespace cleave {
namespace {

cl::NDRange range_of(Extent extent) {
    return {extent[0], extent[1]};
}

LaunchInputs inputs_of_lone_launch(const FrameInputs& frame_inputs) {
    return {.time = frame_inputs.time,
            .frame = frame_inputs.frame,
            .step = frame_inputs.frame,
            .pointer = frame_inputs.pointer};
}

Error failure_in(const Launch& launch, const std::string& cause) {
    const std::string message = fmt::format("kernel {}: {}", launch.name(), cause);
    return launch.is_users_kernel() ? Error(*launch.kernel().code.origin, "{}", message)
                                    : Error("{}", message);
}

Error failure_in(const Launch& launch, const cl::Error& error) {
    return failure_in(launch, describe(error));
}

CrashMessages crash_messages(const Launch& launch, std::uint32_t frame) {
    const auto message = [&](std::string_view what) {
        return Diagnostic{Diagnostic::Severity::Error, launch.kernel().code.origin,
                          fmt::format("'{}' {}", fmt::join(launch.stages, "+"), what)}
            .text();
    };
    return {message(fmt::format("crashed at frame {}: it read or wrote outside a buffer or an array", frame)),
            message(compiler_crash_text)};
}

}  // namespace

PlanRunner::PlanRunner(Executor& executor, Plan plan, std::vector<DeviceImage> buffers,
                       std::shared_ptr<Simulation> simulation)
    : executor_(executor),
      plan_(std::move(plan)),
      buffers_(std::move(buffers)),
      simulation_(std::move(simulation)),
      frame_history_(std::make_shared<FrameHistory>(executor, plan_, buffers_)),
      pacer_(executor, plan_.launches.size()),
      host_(executor, plan_, buffers_) {
    for (Launch& launch : plan_.launches) {
        if (!launch.is_kernel()) {
            kernels_.emplace_back();
            continue;
        }
        const KernelCall& call = launch.kernel();
        cl::Kernel& kernel = kernels_.emplace_back(executor.programs().kernel(call.code));
        if (kernel.getInfo<CL_KERNEL_NUM_ARGS>() != call.arguments.size())
            throw CodeError(call.code.origin,
                            "the driver finds other arguments in '{}' than cleave does; take them out of #if",
                            call.code.entry);
        constants_.set(executor.context(), kernel, call.arguments);
        for (cl_uint i = 0; i < call.arguments.size(); ++i)
            if (const auto* held = std::get_if<argument::RowsHeld>(&call.arguments[i]))
                kernel.setArg(i, cl_int2{{0, plan_.buffers[held->buffer].layout.size.height}});
        limit_group(launch, kernel);
        if (launch.note) executor.clear(buffers_[launch.buffers().back()]);
    }
}

// Shrinks a launch's work-group to the driver's limit for the kernel. A kernel that depends on its group size
// keeps that size, because NVIDIA allows more than it reports.
void PlanRunner::limit_group(Launch& launch, const cl::Kernel& kernel) {
    KernelCall& call = launch.kernel();
    if (!call.group_size || (call.grouping.fixed_because && !call.code.is_generated())) return;
    const Extent wanted = *call.group_size, items = call.items;
    if (call.grouping.fixed_because) {  // a group of any size can compute a generated kernel's tile
        const Extent group = executor_.allowed_group(kernel, wanted);
        return call.cover({items[0] / wanted[0] * group[0], items[1] / wanted[1] * group[1]}, group);
    }
    call.cover(call.grouping.wanted, executor_.allowed_group(kernel, wanted));
    call.items = items;
    if (call.group_size != wanted && call.code.is_users())
        plan_.warnings.push_back(warning_at(
            call.code.origin,
            fmt::format("{} allows '{}' only {} work-items in a group, so it is not run in groups of {}x{}",
                        executor_.device().name, launch.stages.back(), executor_.group_limit(kernel),
                        wanted[0], wanted[1])));
}

void PlanRunner::expect_times_of(const PlanRunner& earlier, double growth) {
    // With more growth than this, the bound is too loose to choose the size of a slice.
    constexpr double max_growth = 1000;
    if (growth > max_growth || !plan_.has_same_code_as(earlier.plan_)) return;
    for (std::size_t i = 0; i < plan_.launches.size(); ++i)
        pacer_.expect(i, growth * earlier.pacer_.expected_ms(i));
}

void PlanRunner::run_launch(std::size_t index, const LaunchInputs& launch_inputs) {
    if (!frame_history_->begin_launch(index)) return;
    const Launch& launch = plan_.launches[index];
    if (launch.is_host_call()) {
        const double ms = host_.call(launch);
        if (observer_) observer_(index, {}, ms);
        return pacer_.add_host_time(index, ms);
    }
    try {
        if (launch.is_kernel() && launch.kernel().in_tiles) return run_in_tiles(index, launch_inputs);
    } catch (const cl::Error& error) {
        throw failure_in(launch, error);
    }
    pacer_.launch(index, launch, [&](const LaunchPacer::Piece& piece, const cl::CommandQueue& queue) {
        cl::Event event = enqueue_piece(index, launch_inputs, piece, queue);
        if (observer_) observer_(index, event, 0);
        return event;
    });
}

cl::Event PlanRunner::launch(std::size_t index, const FrameInputs& frame_inputs) {
    require_whole_pictures(index);
    return enqueue_piece(index, inputs_of_lone_launch(frame_inputs),
                         LaunchPacer::whole_of(plan_.launches[index]), executor_.queue());
}

void PlanRunner::run_alone(std::size_t index, const FrameInputs& frame_inputs) {
    run_launch(index, inputs_of_lone_launch(frame_inputs));
    finish();
}

void PlanRunner::launch_on_no_rows(std::size_t index) {
    const std::vector<Argument>& arguments = plan_.launches[index].kernel().arguments;
    const auto height = static_cast<cl_uint>(arguments.size() - 1);
    kernels_[index].setArg(height, 0);
    const cl::Event event = launch(index, {});
    kernels_[index].setArg(height, std::get<int>(arguments.back()));
    event.wait();
}

cl::Event PlanRunner::launch_part(std::size_t index, const FrameInputs& frame_inputs,
                                  const LaunchPacer::Piece& part) try {
    require_whole_pictures(index);
    // PoCL compiles a kernel once more for launches that have an offset, so an origin is better.
    const bool has_origin =
        plan_.launches[index].kernel().slicing == KernelCall::Slicing::ByOrigin && part.offset[0] == 0;
    bind(index, inputs_of_lone_launch(frame_inputs), {has_origin ? part.offset : Extent{}, part.items});
    return enqueue_kernel(index, has_origin ? Extent{} : part.offset, part.items, executor_.queue());
} catch (const cl::Error& error) {
    throw failure_in(plan_.launches[index], error);
}

void PlanRunner::clear_for(std::size_t index, int turn, const cl::CommandQueue& queue) {
    for (const std::size_t cleared : plan_.launches[index].kernel().cleared)
        executor_.clear(buffer(cleared, index, turn), queue);
}

cl::Event PlanRunner::enqueue_kernel(std::size_t index, Extent offset, Extent items,
                                     const cl::CommandQueue& queue) {
    const Launch& launch = plan_.launches[index];
    const auto& group = launch.kernel().group_size;
    for (const std::size_t axis : {0, 1}) offset.at(axis) += launch.kernel().first_item.at(axis);
    const auto enqueue = [&] {
        cl::Event event;
        queue.enqueueNDRangeKernel(kernels_[index], offset == Extent{} ? cl::NullRange : range_of(offset),
                                   range_of(items), group ? range_of(*group) : cl::NullRange, nullptr,
                                   &event);
        return event;
    };
    try {
        if (!launch.is_users_kernel() || !executor_.device().is_cpu()) return enqueue();
        return executor_.device().hooks->launch_users_kernel(enqueue, crash_messages(launch, frame_));
    } catch (const cl::Error& error) {
        if (error.err() != CL_INVALID_WORK_GROUP_SIZE || !group) throw;
        const std::size_t limit = executor_.group_limit(kernels_[index]);
        if ((*group)[0] * (*group)[1] <= limit) throw;
        throw failure_in(launch, fmt::format("{} allows it {} work-items in a group at most, not {}x{}",
                                             executor_.device().name, limit, (*group)[0], (*group)[1]));
    }
}

cl::Event PlanRunner::enqueue_piece(std::size_t index, const LaunchInputs& launch_inputs,
                                    const LaunchPacer::Piece& piece, const cl::CommandQueue& queue) {
    const Launch& launch = plan_.launches[index];
    try {
        if (const auto* transfer = std::get_if<BufferTransfer>(&launch.work))
            return host_.transfer(*transfer, buffer(transfer->buffer, index, launch_inputs.turn));
        if (const auto copy = as_copy(index, launch_inputs.turn)) return executor_.copy(copy->from, copy->to);
        if (piece.offset == Extent{0, 0}) clear_for(index, launch_inputs.turn, queue);
        if (launch.note) return correct_picture(index, launch_inputs, piece, queue);
        bind(index, launch_inputs, piece);
        return enqueue_kernel(
            index, launch.kernel().slicing == KernelCall::Slicing::ByOffset ? piece.offset : Extent{},
            piece.items, queue);
    } catch (const cl::Error& error) {
        throw failure_in(launch, error);
    }
}

cl::Event PlanRunner::correct_picture(std::size_t index, const LaunchInputs& launch_inputs,
                                      const LaunchPacer::Piece& piece, const cl::CommandQueue& queue) {
    const std::vector<std::size_t> used = plan_.launches[index].buffers();
    const DeviceImage& picture = buffer(used.front(), index, launch_inputs.turn);
    cl::Event event;
    const auto correct = [&](const cl::Buffer& pixels, int pitch) {
        set_arguments(kernels_[index], 0, pixels, pitch, picture.layout.size.width,
                      picture.layout.size.height, buffers_[used.back()].buffer);
        event = enqueue_kernel(index, {}, piece.items, queue);
    };
    if (picture.layout.storage == Storage::Image)
        executor_.use_as_buffer(picture, Executor::Access::ReadAndWrite, correct);
    else
        correct(picture.buffer, picture.layout.pitch());
    return event;
}

Diagnostics PlanRunner::notes() const {
    Diagnostics notes;
    for (const Launch& launch : plan_.launches)
        if (launch.note && executor_.download(buffers_[launch.buffers().back()]).values[0] != 0)
            notes.push_back(*launch.note);
    for (const Loop& loop : plan_.loops)
        if (loop.unfinished_turns && unfinished_turns_of(loop) == loop.turns)
            notes.push_back(loop.never_stopped);
    return notes;
}

void PlanRunner::bind(std::size_t index, const LaunchInputs& launch_inputs, const LaunchPacer::Piece& piece) {
    const std::vector<Argument>& arguments = plan_.launches[index].kernel().arguments;
    cl::Kernel& kernel = kernels_[index];
    frame_ = launch_inputs.frame;
    for (cl_uint i = 0; i < arguments.size(); ++i)
        std::visit(
            Overloaded{[&](argument::Buffer wanted) {
                           kernel.setArg(i, buffer(wanted.index, index, launch_inputs.turn).memory());
                       },
                       [&](argument::Time) { kernel.setArg(i, static_cast<float>(launch_inputs.time)); },
                       [&](argument::Frame) { kernel.setArg(i, launch_inputs.frame); },
                       [&](argument::Turn) { kernel.setArg(i, launch_inputs.turn); },
                       [&](argument::Origin) { kernel.setArg(i, static_cast<int>(piece.offset[1])); },
                       [&](argument::SharedImage) { kernel.setArg(i, *shared_image_); },
                       [&](const argument::Limit& limit) {
                           const double value =
                               simulation_ ? simulation_->history().value_of(limit.limit, limit.first)
                                           : limit.first;
                           kernel.setArg(i, static_cast<float>(value));
                       },
                       [&](const argument::Live& live) {
                           const auto [bytes] =
                               pack(numbers_at(live, launch_inputs), live.scalar_bytes, live.whole);
                           kernel.setArg(i, bytes.size(), bytes.data());
                       },
                       [](const auto& /*set already*/) {}},
            arguments[i]);
}

const DeviceImage& PlanRunner::buffer(std::size_t index, std::size_t launch, int turn) const {
    if (const Loop* loop = loop_around(launch)) index = loop->buffer_at(turn, index);
    for (std::size_t i = 0; i < plan_.states.size() && simulation_; ++i) {
        if (index == plan_.states[i].now) return simulation_->now(i);
        if (index == plan_.states[i].next) return simulation_->next(i);
    }
    const DeviceImage* earlier = frame_history_->find(index);
    return earlier != nullptr ? *earlier : buffers_[index];
}

const Loop* PlanRunner::loop_around(std::size_t launch) const {
    const auto loop =
        std::ranges::find_if(plan_.loops, [&](const Loop& l) { return l.first <= launch && launch < l.end; });
    return loop != plan_.loops.end() ? &*loop : nullptr;
}

std::size_t PlanRunner::first_of(Phase phase) const {
    return std::ranges::lower_bound(plan_.launches, phase, {}, &Launch::phase) - plan_.launches.begin();
}

// On a CPU, the driver's copy takes an eighth of the time of a kernel that calls read_imagef or write_imagef.
// On a GPU the kernel is as fast as the copy, and Mesa's copy stalls and goes through the host.
std::optional<PlanRunner::Copy> PlanRunner::as_copy(std::size_t index, int turn) const {
    const Launch& launch = plan_.launches[index];
    if (!launch.is_kernel() || !launch.kernel().is_copy || !executor_.device().is_cpu()) return std::nullopt;
    const std::vector<Argument>& arguments = launch.kernel().arguments;
    return Copy{buffer(std::get<argument::Buffer>(arguments[0]).index, index, turn),
                buffer(std::get<argument::Buffer>(arguments[2]).index, index, turn)};
}

const DeviceImage* PlanRunner::image_copied_to_result() const {
    const auto copy = plan_.launches.empty() ? std::nullopt : as_copy(plan_.launches.size() - 1, 0);
    return copy && &copy->to == &result() ? &copy->from : nullptr;
}

Image PlanRunner::render(const FrameInputs& frame_inputs, std::stop_token stop) {
    run_and_wait(frame_inputs, nullptr, std::move(stop));
    return executor_.download(result());
}

double PlanRunner::device_ms(Phase phase) const {
    double ms = 0;
    for (std::size_t i = 0; i < plan_.launches.size(); ++i)
        if (plan_.launches[i].phase == phase) ms += pacer_.cost(i).frame_ms;
    return ms;
}

void PlanRunner::record(Timings& timings) const {
    auto row = timings.kernels.begin();
    for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
        if (!plan_.launches[i].is_timed()) continue;
        KernelTimings& kernel = *row++;
        const LaunchPacer::Cost& cost = pacer_.cost(i);
        if (cost.launches == 0) continue;
        kernel.ms.add(cost.frame_ms);
        kernel.launches = cost.launches;
        kernel.slices = cost.slices;
        kernel.is_too_long = plan_.launches[i].is_kernel() && !plan_.launches[i].can_be_sliced() &&
                             cost.launch_ms > 5 * LaunchPacer::slice_ms;
    }
}

Timings PlanRunner::empty_timings(const std::string& variant, std::size_t capacity) const {
    Timings timings{variant, RecentSamples(capacity)};
    for (const Launch& launch : plan_.launches)
        if (launch.is_timed())
            timings.kernels.push_back(
                {.stages = launch.stages,
                 .kernel = launch.name(),
                 .ms = RecentSamples(capacity),
                 .kind = launch.command_kind(),
                 .lanes_obstacle = launch.is_kernel() ? launch.kernel().code.lanes_obstacle : std::nullopt});
    return timings;
}

}  // namespace cleave
