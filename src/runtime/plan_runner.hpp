#pragma once

#include "catalogue/catalogue.hpp"
#include "core/timing/timings.hpp"
#include "plan/arguments.hpp"
#include "runtime/host_buffers.hpp"
#include "runtime/launch_pacer.hpp"
#include "runtime/simulation/simulation.hpp"

namespace cleave {

class SimulationMonitor;

/// A plan made ready on a device: kernels built, buffers allocated, arguments set.
/// Use it from one thread at a time.
class PlanRunner {
public:
    /// `buffers` has one for each of the plan's, with the inputs already in theirs. The lasting ones come
    /// from the simulation, if there is one.
    PlanRunner(Executor& executor, Plan plan, std::vector<DeviceImage> buffers,
               std::shared_ptr<Simulation> simulation = nullptr);

    /// Before the first frame: takes each launch to cost at most `growth` times what it did in `earlier`,
    /// which may be running. Without this, each begins in small slices.
    void expect_times_of(const PlanRunner& earlier, double growth);

    /// Takes the moment's steps, and draws. It allocates nothing on the device, and returns when the last two
    /// slices' worth is in the queue. `shared_image` is the acquired texture, for a plan that ends in one.
    /// Throws Cancelled at `stop`, which leaves the simulation at a whole step.
    void enqueue(const FrameInputs& frame_inputs, const cl::Memory* shared_image = nullptr,
                 std::stop_token stop = {});

    /// As `enqueue`, but it returns, or throws Cancelled, only once the device has done. Returns the wall
    /// time.
    double complete(const FrameInputs& frame_inputs, const cl::Memory* shared_image, std::stop_token stop);

    /// As `enqueue`, but with none of the drawing, or all but its last launch.
    void step(const FrameInputs& frame_inputs, std::stop_token stop = {});
    void enqueue_all_but_last(const FrameInputs& frame_inputs);

    /// Enqueues only the drawing, for one who holds the simulation's lock already.
    void draw_while_locked(const LaunchInputs& launch_inputs);

    /// From now on it looks at the simulation between steps.
    void set_monitor(std::shared_ptr<SimulationMonitor> monitor) { monitor_ = std::move(monitor); }

    /// Checks the states now, and not only when the watch next would. Waits for the device.
    void check_states();

    /// As `enqueue`, but without the launches that are only for the view.
    void enqueue_timed(const FrameInputs& frame_inputs, std::stop_token stop = {});

    /// Enqueues only one kernel or transfer, once and whole.
    cl::Event launch(std::size_t index, const FrameInputs& frame_inputs);

    /// Runs only one kernel, in slices if it is long, and waits for it.
    void run_alone(std::size_t index, const FrameInputs& frame_inputs);

    /// Enqueues the zeros that a launch expects in its buffers, which `launch_part` leaves out.
    void clear_for(std::size_t index) { clear_for(index, 0, executor_.queue()); }

    /// Enqueues some of the work-items of a kernel that finds its work by get_global_id alone.
    cl::Event launch_part(std::size_t index, const FrameInputs& frame_inputs, const LaunchPacer::Piece& part);

    /// Is told of each command as it is enqueued, and of each C++ function, with no event, as it ends.
    using Observer = std::function<void(std::size_t launch, const cl::Event& event, double host_ms)>;
    void observe(Observer observer) { observer_ = std::move(observer); }

    /// Null for a launch that is no kernel.
    const cl::Kernel& kernel(std::size_t launch) const { return kernels_[launch]; }

    /// Sleeps until the frame's launches are done.
    void finish() { pacer_.finish(); }

    /// After `finish`: the time on the device of one phase of the frame, and of each kernel.
    double device_ms(Phase phase) const;
    void record(Timings& timings) const;

    /// Runs one frame and reads its result, for a plan that ends in a buffer.
    Image render(const FrameInputs& frame_inputs, std::stop_token stop = {});

    /// What the host must do to each new frame of an input, by the input's index, before the kernels see it.
    using FrameConversions = std::map<std::size_t, std::function<void(Image&)>>;
    void set_frame_conversions(FrameConversions conversions) { frame_conversions_ = std::move(conversions); }
    const FrameConversions& frame_conversions() const { return frame_conversions_; }

    const Plan& plan() const { return plan_; }
    const std::shared_ptr<Simulation>& simulation() const { return simulation_; }
    const std::vector<DeviceImage>& buffers() const { return buffers_; }
    const DeviceImage& result() const { return buffers_.at(plan_.result.value()); }

    /// The image that the last launch only copies to the result, or null if it does more.
    const DeviceImage* image_behind_result() const;

    /// With a row for each of the chain's launches and no samples yet.
    Timings blank_timings(const std::string& variant, std::size_t capacity) const;

private:
    struct Copy {
        const DeviceImage &from, &to;
    };

    /// Nothing unless the launch only moves floats to or from an image, and the driver does that faster.
    std::optional<Copy> as_copy(std::size_t index, int turn) const;

    void set_steady_arguments(const KernelCall& call, cl::Kernel& kernel);
    void limit_group(Launch& launch, const cl::Kernel& kernel);
    void run_frame(const FrameInputs& frame_inputs, std::size_t end, std::stop_token stop);
    void take_steps(const FrameInputs& frame_inputs, const LaunchInputs& drawn);
    void run_monitor(LaunchInputs launch_inputs);
    void run_launches(std::size_t first, std::size_t end, LaunchInputs launch_inputs);
    void run_launch(std::size_t index, const LaunchInputs& launch_inputs);
    void run_in_tiles(std::size_t index, const LaunchInputs& launch_inputs);
    void clear_for(std::size_t index, int turn, const cl::CommandQueue& queue);
    cl::Event enqueue_kernel(std::size_t index, const cl::NDRange& offset, Extent items,
                             const cl::CommandQueue& queue);
    void bind(std::size_t index, const LaunchInputs& launch_inputs, const LaunchPacer::Piece& piece);
    cl::Event enqueue_piece(std::size_t index, const LaunchInputs& launch_inputs,
                            const LaunchPacer::Piece& piece, const cl::CommandQueue& queue);
    const DeviceImage& buffer(std::size_t index, std::size_t launch, int turn) const;
    const Loop* loop_around(std::size_t launch) const;
    std::size_t first_of(Phase phase) const;

    Executor& executor_;
    Plan plan_;
    std::vector<DeviceImage> buffers_;
    std::vector<cl::Kernel> kernels_;
    std::vector<cl::Buffer> constants_;
    std::vector<cl::Sampler> samplers_;
    std::shared_ptr<Simulation> simulation_;
    std::shared_ptr<SimulationMonitor> monitor_;
    LaunchPacer pacer_;
    HostBuffers host_;
    Observer observer_;
    FrameConversions frame_conversions_;
    const cl::Memory* shared_image_ = nullptr;  // during a frame
};

}  // namespace cleave
