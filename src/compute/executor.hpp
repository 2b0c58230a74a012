#pragma once

#include <unordered_map>

#include "compute/device.hpp"

namespace cleave {

/// Pixels on the device. Copies share the memory.
struct DeviceImage {
    cl::Buffer buffer;
    BufferLayout layout;
};

/// One device's context, its one in-order queue, and the programs built for it.
/// The queue may be used from any thread; `kernel` and `table` from one at a time.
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

    /// A new kernel object. Each source is built once; a failed build throws its log, then and later.
    cl::Kernel kernel(const std::string& source, const std::string& name);

    cl::Buffer table(const argument::Table& table);

    /// Throws if the device cannot hold it in one piece.
    DeviceImage allocate(BufferLayout layout) const;
    DeviceImage upload(const Image& image) const;

    /// Waits for the queue.
    Image download(const DeviceImage& image) const;

private:
    struct Build {
        cl::Program program;
        std::string errors;
    };

    Build build(const std::string& source) const;

    Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::unordered_map<std::string, Build> builds_;
    std::unordered_map<std::string, cl::Buffer> tables_;
};

}  // namespace cleave
