// This file has the part of PlanRunner that puts a frame's steps, loops, measurements and drawing in order.
// plan_runner.cpp has the part that enqueues each launch.

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "runtime/plan_runner.hpp"
#include "runtime/probe_recorder.hpp"
#include "runtime/simulation/simulation_monitor.hpp"

namespace cleave {

void PlanRunner::enqueue(const FrameInputs& frame_inputs, const cl::Memory* shared_image,
                         std::stop_token stop) {
    shared_image_ = shared_image;
    run_frame(frame_inputs, plan_.launches.size(), std::move(stop));
}

double PlanRunner::run_and_wait(const FrameInputs& frame_inputs, const cl::Memory* shared_image,
                                std::stop_token stop) {
    const Stopwatch stopwatch;
    try {
        enqueue(frame_inputs, shared_image, std::move(stop));
    } catch (const Cancelled&) {
        finish();
        throw;
    }
    finish();
    return stopwatch.ms();
}

void PlanRunner::step(const FrameInputs& frame_inputs, std::stop_token stop) {
    run_frame(frame_inputs, first_of(Phase::Draw), std::move(stop));
}

void PlanRunner::enqueue_all_but_last(const FrameInputs& frame_inputs, std::stop_token stop) {
    run_frame(frame_inputs, plan_.launches.size() - 1, std::move(stop));
}

void PlanRunner::enqueue_without_view(const FrameInputs& frame_inputs, std::stop_token stop) {
    run_frame(frame_inputs, std::ranges::find_if(plan_.launches, &Launch::for_view) - plan_.launches.begin(),
              std::move(stop));
}

LaunchInputs PlanRunner::inputs_of(const FrameInputs& frame_inputs) const {
    LaunchInputs launch_inputs{
        .time = frame_inputs.time, .frame = frame_inputs.frame, .pointer = frame_inputs.pointer};
    if (plan_.step_rate > 0) launch_inputs.dt = 1 / plan_.step_rate;
    launch_inputs.aspect = static_cast<double>(plan_.size.width) / plan_.size.height;
    return launch_inputs;
}

void PlanRunner::run_frame(const FrameInputs& frame_inputs, std::size_t end, std::stop_token stop) {
    stop_ = std::move(stop);
    pacer_.begin_frame(stop_, observer_ != nullptr);
    frame_history_->begin_frame(frame_inputs.frame);
    LaunchInputs launch_inputs = inputs_of(frame_inputs);
    const auto lock = simulation_ ? simulation_->lock() : std::unique_lock<std::mutex>();
    try {
        if (simulation_) {
            take_steps(frame_inputs, launch_inputs);
            launch_inputs.step = static_cast<std::uint32_t>(simulation_->steps());
        } else {
            record_probes(frame_inputs.frame, launch_inputs);
        }
        // The values are sent before the drawing, so that they have arrived when the frame is finished.
        if (probes_) probes_->send();
        run_launches(first_of(Phase::Draw), end, launch_inputs);
    } catch (...) {
        pacer_.end_frame();
        throw;
    }
    pacer_.end_frame();
}

void PlanRunner::run_launches(std::size_t first, std::size_t end, const LaunchInputs& launch_inputs) {
    for (std::size_t next = first; next < end;) {
        if (const Loop* loop = loop_around(next)) {
            run_loop(*loop, launch_inputs);
            next = loop->end;
        } else {
            run_launch(next++, launch_inputs);
        }
    }
}

// The device decides which turn is the last, so the host need only ask now and then whether that has come.
// In a long loop, at most a fifth of the turns are run in vain.
void PlanRunner::run_loop(const Loop& loop, LaunchInputs launch_inputs) {
    constexpr int least_turns_between_waits = 4;
    if (loop.unfinished_turns) {
        pacer_.end_frame();
        executor_.clear(buffers_[*loop.unfinished_turns]);
    }
    int& turn = launch_inputs.turn;
    for (int next_wait = least_turns_between_waits; turn < loop.turns; ++turn) {
        if (loop.unfinished_turns && turn == next_wait) {
            pacer_.end_frame();
            if (unfinished_turns_of(loop) < turn) break;  // some turn has asked to stop
            next_wait += std::max(least_turns_between_waits, turn / 4);
        }
        for (std::size_t i = loop.first; i < loop.end; ++i) run_launch(i, launch_inputs);
    }
    turns_taken_[loop.first] = turn;
}

int PlanRunner::unfinished_turns_of(const Loop& loop) const {
    cl_int turns = 0;
    executor_.queue().enqueueReadBuffer(buffers_[loop.unfinished_turns.value()].buffer, CL_TRUE, 0,
                                        sizeof turns, &turns);
    return turns;
}

int PlanRunner::kernel_launches(std::int64_t steps) const {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
        const Launch& launch = plan_.launches[i];
        if (!launch.is_timed() || !launch.is_kernel()) continue;
        const Loop* loop = loop_around(i);
        const int turns = loop != nullptr && turns_taken_.contains(loop->first) ? turns_taken_.at(loop->first)
                                                                                : plan_.repeats_of(i);
        count += turns * (launch.phase == Phase::Step ? steps : 1);
    }
    return static_cast<int>(count);
}

void PlanRunner::take_steps(const FrameInputs& frame_inputs, const LaunchInputs& drawn) {
    const auto write_first_values = [&] {
        run_launches(0, first_of(Phase::Step), {.dt = drawn.dt, .aspect = drawn.aspect});
        pacer_.end_frame();
    };
    if (frame_inputs.restarts) simulation_->forget();
    if (!simulation_->inherit_values()) {
        write_first_values();
        simulation_->start();
    }
    simulation_->make_asked_changes(write_first_values);
    run_monitor(drawn);
    for (std::int64_t left = frame_inputs.steps; left-- > 0;) {
        LaunchInputs launch_inputs = drawn;
        launch_inputs.frame = launch_inputs.step = static_cast<std::uint32_t>(simulation_->steps());
        if (plan_.step_rate > 0)
            launch_inputs.time = static_cast<double>(simulation_->steps()) / plan_.step_rate;
        // The pointer is sampled once a frame, so earlier steps get positions along its path.
        launch_inputs.pointer.x -=
            static_cast<double>(left) * launch_inputs.dt * launch_inputs.pointer.motion_x;
        launch_inputs.pointer.y -=
            static_cast<double>(left) * launch_inputs.dt * launch_inputs.pointer.motion_y;
        run_launches(first_of(Phase::Step), first_of(Phase::Draw), launch_inputs);
        simulation_->finish_step();
        run_monitor(drawn);
        record_probes(simulation_->steps() - 1, inputs_after_step(drawn));
    }
}

// Measurements get the time and number of the first frame that would be drawn after this step, so that they
// do not depend on how the steps are divided among frames.
LaunchInputs PlanRunner::inputs_after_step(LaunchInputs launch_inputs) const {
    launch_inputs.step = static_cast<std::uint32_t>(simulation_->steps());
    const double step = std::max(0.0, launch_inputs.step - 1.0);
    if (plan_.step_rate > 0) launch_inputs.time = step / plan_.step_rate;
    launch_inputs.frame =
        static_cast<std::uint32_t>(plan_.step_rate > 0 ? 60 * launch_inputs.time + 1e-6 : step);
    return launch_inputs;
}

void PlanRunner::run_monitor(const LaunchInputs& drawn) {
    if (!monitor_ || !monitor_->is_due(*simulation_)) return;
    pacer_.end_frame();
    monitor_->update(*simulation_, inputs_after_step(drawn));
}

void PlanRunner::record_probes(std::int64_t number, const LaunchInputs& launch_inputs) {
    if (!probes_ || !probes_->has_work_at(number)) return;
    pacer_.end_frame();
    probes_->record(number, launch_inputs, stop_);
}

void PlanRunner::draw_while_locked(const LaunchInputs& launch_inputs, std::stop_token stop) {
    pacer_.begin_frame(std::move(stop), false);
    frame_history_->begin_frame(launch_inputs.frame);
    try {
        run_launches(first_of(Phase::Draw), plan_.launches.size(), launch_inputs);
    } catch (...) {
        pacer_.end_frame();
        throw;
    }
    pacer_.end_frame();
}

void PlanRunner::check_states() {
    if (!monitor_) return;
    const auto lock = simulation_->lock();
    monitor_->check_states(*simulation_);
}

}  // namespace cleave
