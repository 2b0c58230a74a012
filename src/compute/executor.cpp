#include "compute/executor.hpp"

#include <algorithm>
#include <climits>

#include "compute/build_log.hpp"
#include "core/error.hpp"
#include "platform/quiet.hpp"

namespace cleave {
namespace {

cl::Context make_context(const Device& device, std::vector<cl_context_properties> properties) {
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform()), 0});
    return {device.handle, properties.data()};
}

constexpr std::array<cl::size_type, 3> corner{0, 0, 0};

/// In bytes, rows and slices, as the rectangle calls take it.
std::array<cl::size_type, 3> region_of(const BufferLayout& layout) {
    return {layout.size.width * pixel_bytes(layout.format), static_cast<cl::size_type>(layout.size.height),
            1};
}

}  // namespace

Executor::Executor(Device device, const std::vector<cl_context_properties>& gl_properties)
    : device_(std::move(device)),
      context_(make_context(device_, gl_properties)),
      queue_(context_, device_.handle, CL_QUEUE_PROFILING_ENABLE) {}

Executor::~Executor() {
    clFinish(queue_());
}

Executor::Build Executor::build(const std::string& source) const {
    Build result{cl::Program(context_, source)};
    try {
        const QuietStandardError quiet;  // Clang prints a count of errors there, apart from the log
        result.program.build({device_.handle}, "-w");
    } catch (const cl::BuildError& error) {
        result.errors = tidy_build_log(result.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_.handle));
        if (result.errors.empty()) result.errors = describe(error);
    }
    return result;
}

cl::Kernel Executor::kernel(const std::string& source, const std::string& name) {
    auto found = builds_.find(source);
    if (found == builds_.end()) found = builds_.emplace(source, build(source)).first;
    if (!found->second.errors.empty()) throw Error("{}", found->second.errors);
    return {found->second.program, name.c_str()};
}

cl::Buffer Executor::table(const argument::Table& table) {
    cl::Buffer& buffer = tables_[table.name];
    if (buffer() == nullptr) {
        ColourTable entries = *table.entries;
        buffer = cl::Buffer(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                            entries.size() * sizeof entries[0], entries.data());
    }
    return buffer;
}

DeviceImage Executor::allocate(BufferLayout layout) const {
    const auto [width, height] = layout.size;
    if (layout.bytes() > device_.largest_allocation)
        throw Error("a {}x{} picture needs {} MiB in one piece, and {} allows {} MiB", width, height,
                    (layout.bytes() >> 20) + 1, device_.name, device_.largest_allocation >> 20);
    return {cl::Buffer(context_, CL_MEM_READ_WRITE, layout.bytes()), layout};
}

DeviceImage Executor::upload(const Image& image) const {
    DeviceImage result = allocate({image.size, image.channels == 1 ? Format::Float : Format::Float4});
    // Vector loads run into the padding, where stray denormals would slow them.
    queue_.enqueueFillBuffer(result.buffer, 0.0f, 0, result.layout.bytes());
    queue_.enqueueWriteBufferRect(result.buffer, CL_TRUE, corner, corner, region_of(result.layout),
                                  result.layout.pitch() * pixel_bytes(result.layout.format), 0, 0, 0,
                                  image.values.data());
    return result;
}

Image Executor::download(const DeviceImage& image) const {
    const BufferLayout& layout = image.layout;
    const auto read_into = [&](void* packed) {
        queue_.enqueueReadBufferRect(image.buffer, CL_TRUE, corner, corner, region_of(layout),
                                     layout.pitch() * pixel_bytes(layout.format), 0, 0, 0, packed);
    };
    if (layout.format == Format::Rgba8) {
        std::vector<std::uint8_t> bytes(4 * layout.size.area());
        read_into(bytes.data());
        return from_rgba8(bytes.data(), layout.size, layout.size.width);
    }
    const int channels = layout.format == Format::Float ? 1 : 4;
    Image result{layout.size, channels, 0, std::vector<float>(channels * layout.size.area())};
    read_into(result.values.data());
    return result;
}

}  // namespace cleave
