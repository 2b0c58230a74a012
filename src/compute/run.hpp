#pragma once

#include "compute/executor.hpp"
#include "core/timings.hpp"

namespace cleave {

/// What differs from one frame to the next.
struct Moment {
    float time = 0;  ///< in seconds
    std::uint32_t frame = 0;
};

/// The launches of one frame, in flight or finished.
struct FrameEvents {
    std::vector<cl::Event> kernels;

    /// Adds each kernel's time on the device. They must all have finished.
    void record(Timings& timings) const;
};

/// A plan made ready on a device: kernels built, buffers allocated, arguments set.
class Run {
public:
    /// `buffers` has one for each of the plan's, with the inputs already in theirs.
    Run(Executor& executor, Plan plan, std::vector<DeviceImage> buffers);

    /// Starts one frame and returns at once. It allocates nothing on the device.
    /// `shared_image` is the acquired texture, for a plan that ends in one.
    FrameEvents enqueue(Moment moment, const cl::Memory* shared_image = nullptr);

    /// Enqueues only one of a frame's launches.
    cl::Event launch(std::size_t index, Moment moment, const cl::Memory* shared_image = nullptr);

    /// Runs one frame and reads its result, for a plan that ends in a buffer.
    Image render(Moment moment);

    const Plan& plan() const { return plan_; }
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

    /// Nothing unless the launch only moves floats to or from an image.
    std::optional<Copy> as_copy(const Launch& launch) const;

    Executor& executor_;
    Plan plan_;
    std::vector<DeviceImage> buffers_;
    std::vector<cl::Kernel> kernels_;
    std::vector<cl::Buffer> constants_;
    std::vector<cl::Sampler> samplers_;
};

}  // namespace cleave
