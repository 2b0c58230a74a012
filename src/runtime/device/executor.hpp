#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/image/image_view.hpp"
#include "runtime/device/device_clock.hpp"
#include "runtime/device/program_cache.hpp"

namespace cleave {

/// A picture in device memory. Copies of this struct share the memory.
struct DeviceImage {
    cl::Buffer buffer;
    BufferLayout layout;
    cl::Image2D image;  ///< replaces `buffer` if the layout's storage is an image
    std::shared_ptr<std::vector<std::uint8_t>> spilled;  ///< replaces both if the pixels stay on the host

    /// Returns a spilled picture, which is kept in the host's memory. Its pixels are zero.
    static DeviceImage on_host(const BufferLayout& layout);

    std::uint8_t* spilled_at(int x, int y) const;

    const cl::Memory& memory() const {
        if (layout.storage == Storage::Image) return image;
        return buffer;
    }
};

/// Owns one device's context, its in-order queue, and the programs that are built for it. The queue may be
/// used from any thread.
class Executor {
public:
    /// `gl_properties` are extra context properties, for sharing with OpenGL.
    explicit Executor(Device device, const std::vector<cl_context_properties>& gl_properties = {});
    ~Executor();
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    const Device& device() const { return device_; }
    const cl::Context& context() const { return context_; }
    const cl::CommandQueue& queue() const { return queue_; }
    const DeviceClock& clock() const { return clock_; }
    ProgramCache& programs() { return programs_; }

    /// Returns a second queue without profiling, or null unless the device is a GPU with Mesa's driver. Mesa
    /// waits after each command that it times, so short launches are faster in this queue. Finish either
    /// queue before using the other.
    const cl::CommandQueue* untimed_queue() const { return untimed_queue_ ? &*untimed_queue_ : nullptr; }

    /// Returns a new picture that is cleared to zero. Throws if it exceeds the device's largest allocation.
    /// If `host_memory` is given, a CPU device works in that memory directly, and the memory must outlive the
    /// result.
    DeviceImage allocate(BufferLayout layout, void* host_memory = nullptr) const;

    /// Does the same, but returns a spilled picture if it is too large.
    DeviceImage allocate_or_spill(const BufferLayout& layout) const;

    /// Returns how many rows of a spilled picture fit on the device with ease.
    int rows_per_tile(const DeviceImage& spilled) const;

    /// Copies some rows of a spilled picture to the device, and returns the copy.
    DeviceImage fetch_rows(const DeviceImage& spilled, int top, int count) const;

    /// Copies rows from the device back into a spilled picture. This waits for the queue.
    void store_rows(const DeviceImage& rows, const DeviceImage& spilled, int top) const;

    /// Returns whether the driver has stopped accepting commands, as it does after a reset of the GPU.
    bool is_lost() const;

    /// Waits for every command in a queue. Use these in place of the queue's own `finish`.
    void finish() const { finish(queue_); }
    void finish(const cl::CommandQueue& queue) const;
    /// This form returns the status instead of throwing, for destructors.
    cl_int try_to_finish(const cl::CommandQueue& queue) const;

    /// Sleeps until the command has finished. Throws if it failed.
    void wait(const cl::Event& event) const;

    /// Waits for the command that `enqueue` submits, and returns how many milliseconds it ran.
    double time_of(const std::function<cl::Event()>& enqueue) const;

    /// Returns the largest work-group that the driver allows for this kernel, which may be below the device's
    /// limit.
    std::size_t group_limit(const cl::Kernel& kernel) const;

    /// Returns `group` if the driver allows it for the kernel, and otherwise a smaller size that divides it.
    Extent allowed_group(const cl::Kernel& kernel, Extent group) const;

    /// Enqueues one of the engine's own kernels, in enough groups to cover `items`. The groups may be smaller
    /// than `group`.
    void launch(const cl::Kernel& kernel, Extent items, Extent group) const;

    /// Enqueues a fill with zeros.
    void clear(const DeviceImage& image) const { clear(image, queue_); }
    void clear(const DeviceImage& image, const cl::CommandQueue& queue) const;

    /// Uploads a picture to a buffer of the same size, whose precision must hold it. Colour is converted to
    /// luminance if the destination has one channel, and one channel is converted to grey if the destination
    /// has colour.
    void upload(const ImageView& image, const DeviceImage& to) const;

    /// Returns a part of a buffer of full precision, or all of it. This waits for the queue.
    Image download(const DeviceImage& image, std::optional<Rect> part = std::nullopt) const;

    /// Enqueues a copy in either direction between an image and a buffer. The buffer must have the same
    /// format as the image, and no padding.
    cl::Event copy(const DeviceImage& from, const DeviceImage& to) const;

    /// Enqueues a copy of a rectangle to the same position in another picture of the same layout.
    void copy_part(const DeviceImage& from, const DeviceImage& to, Rect part) const;

    /// Returns whether `use_as_buffer` is free of copies. On other devices a mapped image is moved to the
    /// host's memory, and a copy on the device costs less.
    bool maps_images_in_place() const { return device_.is_cpu(); }

    enum class Access : std::uint8_t { Read, Write, ReadAndWrite };
    /// Maps an image, and passes its pixels to `use` as a buffer. `use` may enqueue kernels that use the
    /// buffer as `access` says. On a CPU nothing is copied. Any access that reads waits for the queue.
    void use_as_buffer(const DeviceImage& image, Access access,
                       const std::function<void(const cl::Buffer& pixels, int pitch)>& use) const;

private:
    void launch(const cl::Kernel& kernel, Extent items, Extent group, const cl::CommandQueue& queue) const;
    void upload_rows(const ImageView& image, const DeviceImage& to) const;
    Image download_rows(const DeviceImage& image, Rect area) const;
    void clear(const cl::Buffer& buffer, const cl::CommandQueue& queue) const;

    Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::optional<cl::CommandQueue> untimed_queue_;
    DeviceClock clock_;
    ProgramCache programs_;
    mutable std::optional<cl::Kernel> clear_kernel_;
    mutable std::mutex clear_mutex_;  // guards the arguments of `clear_kernel_`
};

}  // namespace cleave
