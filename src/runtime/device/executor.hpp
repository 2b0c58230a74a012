#pragma once

#include <functional>
#include <mutex>

#include "core/image/image_view.hpp"
#include "runtime/device/device_clock.hpp"
#include "runtime/device/program_cache.hpp"

namespace cleave {

/// Pixels on the device. Copies share the memory.
struct DeviceImage {
    cl::Buffer buffer;
    BufferLayout layout;
    cl::Image2D image;  ///< in place of the buffer, where the layout's storage is an image
    std::shared_ptr<std::vector<std::uint8_t>> spilled;  ///< in place of either, in the host's memory

    /// Cleared to zero.
    static DeviceImage on_host(BufferLayout layout);

    std::uint8_t* spilled_at(int x, int y) const;

    const cl::Memory& memory() const {
        if (layout.storage == Storage::Image) return image;
        return buffer;
    }
};

/// One device's context, its in-order queue, and the programs built for it.
/// The queue may be used from any thread.
class Executor {
public:
    /// `gl_properties` are further context properties, for sharing with OpenGL.
    explicit Executor(Device device, const std::vector<cl_context_properties>& gl_properties = {});
    ~Executor();
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    const Device& device() const { return device_; }
    const cl::Context& context() const { return context_; }
    const cl::CommandQueue& queue() const { return queue_; }
    const DeviceClock& clock() const { return clock_; }
    ProgramCache& programs() { return programs_; }

    /// Mesa waits after each command that it times, so there short launches may use this second queue, which
    /// times nothing. Finish either queue before using the other. Null with other drivers.
    const cl::CommandQueue* untimed_queue() const { return untimed_queue_ ? &*untimed_queue_ : nullptr; }

    /// Cleared to zero. Throws if the device cannot hold it in one piece.
    /// Given `host_memory`, which must outlive the result, a CPU device works there directly.
    DeviceImage allocate(BufferLayout layout, void* host_memory = nullptr) const;

    /// A copy on the device of some rows of a spilled picture.
    DeviceImage fetch_rows(const DeviceImage& spilled, int top, int count) const;

    /// The way back. Waits for the queue.
    void store_rows(const DeviceImage& rows, const DeviceImage& spilled, int top) const;

    /// Whether the driver has stopped taking commands, as it does after a reset of the GPU.
    bool is_lost() const;

    /// Sleeps until the command has finished. Throws if it failed.
    void wait(const cl::Event& event) const;

    /// Waits for the command that `enqueue` makes, and returns how many milliseconds it ran.
    double time_of(const std::function<cl::Event()>& enqueue) const;

    /// The most work-items that the driver allows this kernel in a group, which may be fewer than others.
    std::size_t group_limit(const cl::Kernel& kernel) const;

    /// That work-group if the kernel may have it, and otherwise a smaller one that divides it.
    Extent allowed_group(const cl::Kernel& kernel, Extent group) const;

    /// Enqueues one of the engine's own kernels, in enough groups to cover `items`. The groups may be smaller
    /// than `group`.
    void launch(const cl::Kernel& kernel, Extent items, Extent group) const;

    /// Enqueues a fill with zeros.
    void clear(const DeviceImage& image) const { clear(image, queue_); }
    void clear(const DeviceImage& image, const cl::CommandQueue& queue) const;

    /// Fills floats of the same size. Colour gives one channel its luminance, and one channel gives grey.
    void upload(const ImageView& image, const DeviceImage& to) const;

    /// A part of a buffer, or all of it. Waits for the queue.
    Image download(const DeviceImage& image, std::optional<Rect> part = std::nullopt) const;

    /// Enqueues a copy between an image and a buffer of the same floats with no padding, either way.
    cl::Event copy(const DeviceImage& from, const DeviceImage& to) const;

    /// Enqueues a copy of a part, to the same place in a picture of the same layout.
    void copy_part(const DeviceImage& from, const DeviceImage& to, Rect part) const;

    /// Elsewhere a lent image is in the host's memory, and a copy on the device costs less.
    bool lends_freely() const { return device_.is_cpu(); }

    /// Lets `use` enqueue kernels that only read, or only write, an image's pixels as a buffer. On a CPU
    /// nothing is copied. To read, it waits for the queue.
    enum class Access : std::uint8_t { Read, Write };
    void lend(const DeviceImage& image, Access access,
              const std::function<void(const cl::Buffer& pixels, int pitch)>& use) const;

private:
    void launch(const cl::Kernel& kernel, Extent items, Extent group, const cl::CommandQueue& queue) const;
    void clear(const cl::Buffer& buffer, const cl::CommandQueue& queue) const;

    Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::optional<cl::CommandQueue> untimed_queue_;
    DeviceClock clock_;
    ProgramCache programs_;
    mutable std::optional<cl::Kernel> clear_kernel_;
    mutable std::mutex clear_mutex_;  // any thread may set that kernel's arguments
};

}  // namespace cleave
