#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/image/frame.hpp"
#include "runtime/plan_runner.hpp"

// These classes move video frames into and out of a PlanRunner. Frames are transferred in their packed form,
// and the device converts them.
namespace cleave {

/// Writes video frames into the buffers of one of a plan's inputs.
class FrameFeed {
public:
    /// Prepares for frames that are packed like `example`. If it is planar, the planes must be YUV. This may
    /// build a kernel, so call it on the thread that created the runner.
    FrameFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& runner, std::size_t input,
              const Frame& example);
    ~FrameFeed();
    FrameFeed(const FrameFeed&) = delete;
    FrameFeed& operator=(const FrameFeed&) = delete;

    /// Enqueues the upload of a frame, which all later commands will see. This returns at once, unless the
    /// runner has a conversion that the host must apply to each frame.
    void put(const Frame& frame);

private:
    /// A buffer to fill, and the kernel that unpacks into it. A plan may hold one input in several layouts.
    struct Target {
        DeviceImage image;
        cl::Kernel kernel;
    };

    void unpack(Target& target);

    const Executor& executor_;
    Packing packing_;
    cl::Buffer packed_;
    std::vector<Target> targets_;
    std::function<void(Image&)> convert_;
    // If `convert_` is set, frames are unpacked into a temporary target, converted on the host, and then
    // uploaded to these buffers of the runner.
    std::vector<DeviceImage> converted_;
    std::deque<std::pair<cl::Event, Frame>> in_flight_;
};

/// Packs pictures into frames for an encoder, as RGBA bytes or as planes.
class FramePacker {
public:
    /// A frame whose pixels are valid once `event` is complete. The destructor waits for the event before the
    /// pixels are freed.
    struct PendingFrame {
        Frame frame;
        cl::Event event;
        ~PendingFrame() { clWaitForEvents(1, &event()); }
    };

    /// Prepares for pictures of the format `from`. If `size` is larger than a picture, its edge pixels are
    /// repeated.
    FramePacker(Executor& executor, const Catalogue& catalogue, Format from, Size size, Packing packing);

    /// Enqueues one frame of the runner's plan, followed by the packing of its result.
    std::shared_ptr<PendingFrame> take(PlanRunner& runner, FrameInputs frame_inputs);

    /// Enqueues the packing of a picture that is on the host. All such pictures must have the same size.
    std::shared_ptr<PendingFrame> take(const Image& image);

private:
    void pack(const DeviceImage& picture);
    /// Packs some rows of the frame. `pixels` holds the rows of a picture of that size from `first_held` on.
    void pack_rows(const cl::Buffer& pixels, int pitch, Size size, int first_held, int top, int rows);
    std::shared_ptr<PendingFrame> read();

    const Executor& executor_;
    Size size_;
    Packing packing_;
    cl::Buffer packed_;
    std::optional<DeviceImage> uploaded_;
    cl::Kernel kernel_;
};

}  // namespace cleave
