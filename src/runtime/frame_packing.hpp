#pragma once

#include <deque>

#include "core/image/frame.hpp"
#include "runtime/plan_runner.hpp"

// Moves video frames to and from a run. They travel packed, and the device converts them.
namespace cleave {

/// Puts frames in place of one of a run's inputs.
class FrameFeed {
public:
    /// For frames packed like `example`, whose planes, if any, are YUV. It may build a kernel, so make it
    /// where the run was made.
    FrameFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& run, std::size_t input,
              const Frame& example);
    ~FrameFeed();
    FrameFeed(const FrameFeed&) = delete;
    FrameFeed& operator=(const FrameFeed&) = delete;

    /// Enqueues the work and returns at once, unless the plan has the host convert each frame. Whatever is
    /// enqueued later sees this frame.
    void put(const Frame& frame);

private:
    /// A plan may hold one input in several layouts.
    struct Target {
        DeviceImage image;
        cl::Kernel kernel;
    };

    const Executor& executor_;
    Packing packing_;
    cl::Buffer packed_;
    std::vector<Target> targets_;
    std::function<void(Image&)> convert_;
    std::vector<DeviceImage> converted_;  // the run's, which the one target then reaches through the host
    std::deque<std::pair<cl::Event, Frame>> in_flight_;
};

/// Makes frames for an encoder: bytes of RGBA, or planes.
class FramePacker {
public:
    /// Its pixels are there once the event has completed. It waits for that before it lets go of them.
    struct PendingFrame {
        Frame frame;
        cl::Event event;
        ~PendingFrame() { clWaitForEvents(1, &event()); }
    };

    /// For pixels of the format `from`. Where `size` is larger than the pictures, their edges repeat.
    FramePacker(Executor& executor, const Catalogue& catalogue, Format from, Size size, Packing packing);

    /// Enqueues the run's frame of that moment, and its packing.
    std::shared_ptr<PendingFrame> take(PlanRunner& run, FrameInputs frame_inputs);

    /// The same for a picture on the host. All must be of one size.
    std::shared_ptr<PendingFrame> take(const Image& image);

private:
    void pack(const cl::Buffer& pixels, int pitch, Size size);
    std::shared_ptr<PendingFrame> read();

    const Executor& executor_;
    Size size_;
    Packing packing_;
    cl::Buffer packed_, uploaded_;
    cl::Kernel kernel_;
};

}  // namespace cleave
