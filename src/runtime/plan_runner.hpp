#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "core/timing/timings.hpp"
#include "plan/arguments.hpp"
#include "runtime/frame_history.hpp"
#include "runtime/host_buffers.hpp"
#include "runtime/kernel_arguments.hpp"
#include "runtime/launch_pacer.hpp"
#include "runtime/simulation/simulation.hpp"

namespace cleave {

class ProbeRecorder;
class SimulationMonitor;

/// Runs a plan on a device. It owns the plan's kernels and buffers, and sets the kernels' arguments. Use a
/// runner from one thread at a time.
class PlanRunner {
public:
    /// `buffers` has an entry for each of the plan's buffers, and the inputs must already be uploaded. If
    /// there is a simulation, its buffers are used for the states.
    PlanRunner(Executor& executor, Plan plan, std::vector<DeviceImage> buffers,
               std::shared_ptr<Simulation> simulation = nullptr);

    /// Assumes that each launch takes at most `growth` times as long as it did in `earlier`, which may still
    /// be running. Call this before the first frame. Without it, each launch starts with small slices.
    void expect_times_of(const PlanRunner& earlier, double growth);

    /// Enqueues a frame: first its simulation steps, and then its drawing. This allocates on the device
    /// only to copy or reset a simulation's states. It returns when about two slices of work are left in the
    /// queue. `shared_image` is the acquired texture, if that is the plan's sink. If `stop` is requested,
    /// this throws Cancelled and leaves the simulation at a whole step.
    void enqueue(const FrameInputs& frame_inputs, const cl::Memory* shared_image = nullptr,
                 std::stop_token stop = {});

    /// Enqueues a frame, waits for it, and returns the wall time in milliseconds. It also waits for the
    /// device before throwing Cancelled.
    double run_and_wait(const FrameInputs& frame_inputs, const cl::Memory* shared_image,
                        std::stop_token stop);

    /// Enqueues only a frame's simulation steps and probes.
    void step(const FrameInputs& frame_inputs, std::stop_token stop = {});
    /// Enqueues a frame without its last launch.
    void enqueue_all_but_last(const FrameInputs& frame_inputs, std::stop_token stop = {});
    /// Then runs that launch for some rows, which go to the top of the result's buffer, and waits for it.
    void run_last_on_rows(const FrameInputs& frame_inputs, int top, int bottom);

    /// Enqueues only the drawing. The caller must already hold the simulation's lock.
    void draw_while_locked(const LaunchInputs& launch_inputs, std::stop_token stop = {});

    /// Sets the monitor that examines the simulation between steps.
    void set_monitor(std::shared_ptr<SimulationMonitor> monitor) { monitor_ = std::move(monitor); }

    /// Sets the recorder that gets a row after each step or, without a simulation, in each frame.
    void set_probes(std::shared_ptr<ProbeRecorder> probes) { probes_ = std::move(probes); }
    /// Returns the recorder, or null if there is none.
    ProbeRecorder* probes() const { return probes_.get(); }

    /// Checks the states for a blow-up now, without waiting until the monitor is due. This waits for the
    /// device.
    void check_states();

    /// Enqueues a frame without the launches that are only for the view.
    void enqueue_without_view(const FrameInputs& frame_inputs, std::stop_token stop = {});

    /// Enqueues one kernel or transfer, once and without slicing it.
    cl::Event launch(std::size_t index, const FrameInputs& frame_inputs);

    /// Runs one kernel, in slices if it is long, and waits for it.
    void run_alone(std::size_t index, const FrameInputs& frame_inputs);

    /// Launches a generated kernel so that it computes no pixel, and waits for it.
    void launch_on_no_rows(std::size_t index);

    /// Enqueues the clearing of the buffers in which a launch expects zeros. `launch_part` does not do this.
    void clear_for(std::size_t index) { clear_for(index, 0, executor_.queue()); }

    /// Enqueues some of a kernel's work-items. The kernel must find its work by get_global_id alone.
    cl::Event launch_part(std::size_t index, const FrameInputs& frame_inputs, const LaunchPacer::Piece& part);

    /// An observer is called for each command when it is enqueued. It is also called for each C++ function
    /// when the function ends, with a null event.
    using Observer = std::function<void(std::size_t launch, const cl::Event& event, double host_ms)>;
    void observe(Observer observer) { observer_ = std::move(observer); }

    /// Returns the launch's kernel, which is null for a transfer or a C++ function.
    const cl::Kernel& kernel(std::size_t launch) const { return kernels_[launch]; }

    /// Sleeps until the frame's launches are done.
    void finish() { pacer_.finish(); }

    /// Returns the device's time for one phase of the frame. Call `finish` first.
    double device_ms(Phase phase) const;
    /// Returns how many kernels are launched in a frame that has that many simulation steps, if each loop
    /// takes as many turns as it last did.
    int kernel_launches(std::int64_t steps) const;
    /// Adds each launch's time in this frame to `timings`. Call `finish` first.
    void record(Timings& timings) const;

    /// Returns what the user should be told about the frames so far. This may wait for the device.
    Diagnostics notes() const;

    /// Runs one frame and returns its result. The plan's sink must be a buffer.
    Image render(const FrameInputs& frame_inputs, std::stop_token stop = {});

    /// Maps an input's index to a conversion that the host applies to each new video frame before the kernels
    /// run.
    using FrameConversions = std::map<std::size_t, std::function<void(Image&)>>;
    void set_frame_conversions(FrameConversions conversions) { frame_conversions_ = std::move(conversions); }
    const FrameConversions& frame_conversions() const { return frame_conversions_; }

    const Plan& plan() const { return plan_; }
    const std::shared_ptr<Simulation>& simulation() const { return simulation_; }
    const std::shared_ptr<FrameHistory>& frame_history() const { return frame_history_; }
    const std::vector<DeviceImage>& buffers() const { return buffers_; }
    const DeviceImage& result() const { return buffers_.at(plan_.result.value()); }

    /// If the last launch only copies an image to the result, returns that image. Otherwise returns null.
    const DeviceImage* image_copied_to_result() const;

    /// Returns timings that have a row for each of the chain's launches, and no samples yet.
    Timings empty_timings(const std::string& variant, std::size_t capacity) const;

private:
    /// The source and the destination of a copy on the device.
    struct Copy {
        const DeviceImage &from, &to;
    };

    /// Returns the copy that can replace a launch, if the launch only moves floats to or from an image and
    /// the driver does that faster.
    std::optional<Copy> as_copy(std::size_t index, int turn) const;

    void limit_group(Launch& launch, const cl::Kernel& kernel);
    LaunchInputs inputs_of(const FrameInputs& frame_inputs) const;
    void run_frame(const FrameInputs& frame_inputs, std::size_t end, std::stop_token stop);
    void take_steps(const FrameInputs& frame_inputs, const LaunchInputs& drawn);
    LaunchInputs inputs_after_step(LaunchInputs launch_inputs) const;
    void run_monitor(const LaunchInputs& drawn);
    void record_probes(std::int64_t number, const LaunchInputs& launch_inputs);
    void run_launches(std::size_t first, std::size_t end, const LaunchInputs& launch_inputs);
    void run_loop(const Loop& loop, LaunchInputs launch_inputs);
    /// Waits for the device, and returns how many turns of the loop's latest run did not ask to stop.
    int unfinished_turns_of(const Loop& loop) const;
    void run_launch(std::size_t index, const LaunchInputs& launch_inputs);
    void run_in_tiles(std::size_t index, const LaunchInputs& launch_inputs);
    /// Runs some rows of a launch's work-items, and waits. `bind_rows` sets the arguments that depend on
    /// them.
    void run_item_rows(std::size_t index, const LaunchInputs& launch_inputs, std::size_t first,
                       std::size_t count, const std::function<void(cl::Kernel&)>& bind_rows);
    void require_whole_pictures(std::size_t index) const;
    void clear_for(std::size_t index, int turn, const cl::CommandQueue& queue);
    cl::Event enqueue_kernel(std::size_t index, Extent offset, Extent items, const cl::CommandQueue& queue);
    void bind(std::size_t index, const LaunchInputs& launch_inputs, const LaunchPacer::Piece& piece);
    cl::Event enqueue_piece(std::size_t index, const LaunchInputs& launch_inputs,
                            const LaunchPacer::Piece& piece, const cl::CommandQueue& queue);
    cl::Event correct_picture(std::size_t index, const LaunchInputs& launch_inputs,
                              const LaunchPacer::Piece& piece, const cl::CommandQueue& queue);
    const DeviceImage& buffer(std::size_t index, std::size_t launch, int turn) const;
    const Loop* loop_around(std::size_t launch) const;
    std::size_t first_of(Phase phase) const;

    Executor& executor_;
    Plan plan_;
    std::vector<DeviceImage> buffers_;
    std::vector<cl::Kernel> kernels_;
    ConstantArguments constants_;
    std::shared_ptr<Simulation> simulation_;
    std::shared_ptr<FrameHistory> frame_history_;
    std::shared_ptr<SimulationMonitor> monitor_;
    std::shared_ptr<ProbeRecorder> probes_;
    std::map<std::size_t, int> turns_taken_;  // by the loop's first launch
    std::stop_token stop_;                    // of the latest frame
    LaunchPacer pacer_;
    HostBuffers host_;
    Observer observer_;
    FrameConversions frame_conversions_;
    const cl::Memory* shared_image_ = nullptr;  // valid only during a frame
    std::uint32_t frame_ = 0;                   // of the latest launch
};

}  // namespace cleave
