#include "runtime/device/executor.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <string>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "embedded/embedded.hpp"
#include "runtime/device/device_rows.hpp"

namespace cleave {
namespace {

cl::Context make_context(const Device& device, std::vector<cl_context_properties> properties) {
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform()), 0});
    return {device.handle, properties.data()};
}

bool is_mesa(const Device& device) {
    return device.platform_name == "rusticl";
}

cl_channel_type channel_type_of(const BufferLayout& image) {
    switch (image.packing ? image.packing->scalar : typed::Scalar::Float) {
        case typed::Scalar::Uchar: return CL_UNSIGNED_INT8;
        case typed::Scalar::Ushort: return CL_UNSIGNED_INT16;
        case typed::Scalar::Int: return CL_SIGNED_INT32;
        default: return CL_FLOAT;
    }
}

using Triple = std::array<cl::size_type, 3>;
constexpr Triple corner{0, 0, 0};

/// Returns an origin or a region for OpenCL's rectangle calls. They measure x in bytes for a buffer, and in
/// pixels for an image.
Triple triple(const BufferLayout& layout, int x, int y, cl::size_type depth) {
    return {x * (layout.storage == Storage::Image ? 1 : layout.bytes_per_pixel()),
            static_cast<cl::size_type>(y), depth};
}

Triple pixels_of(Size size) {
    return {static_cast<cl::size_type>(size.width), static_cast<cl::size_type>(size.height), 1};
}

}  // namespace

DeviceImage DeviceImage::on_host(const BufferLayout& layout) {
    return {.layout = layout, .spilled = std::make_shared<std::vector<std::uint8_t>>(layout.bytes())};
}

std::uint8_t* DeviceImage::spilled_at(int x, int y) const {
    return spilled->data() + (static_cast<std::size_t>(y) * layout.pitch() + x) * layout.bytes_per_pixel();
}

Executor::Executor(Device device, const std::vector<cl_context_properties>& gl_properties)
    : device_(std::move(device)),
      context_(make_context(device_, gl_properties)),
      queue_(context_, device_.handle, CL_QUEUE_PROFILING_ENABLE),
      clock_(device_, context_, queue_),
      programs_(context_, device_) {
    if (device_.is_cpu() || !is_mesa(device_)) return;
    untimed_queue_.emplace(context_, device_.handle);
    // On Intel's GPUs, Mesa fills a buffer on the host, with a memcpy for each repeat of the pattern. A
    // kernel avoids that.
    clear_kernel_ = programs_.kernel(std::string(embedded_files().at("kernels/engine/clear.cl")), "clear");
}

Executor::~Executor() {
    try_to_finish(queue_);
}

// Mesa 22's clFinish does not wait for commands that have already been flushed, by any thread. A marker does.
cl_int Executor::try_to_finish(const cl::CommandQueue& queue) const {
    if (!is_mesa(device_)) return clFinish(queue());
    cl::Event marker;
    const cl_int status = clEnqueueMarkerWithWaitList(queue(), 0, nullptr, &marker());
    return status != CL_SUCCESS ? status : clWaitForEvents(1, &marker());
}

void Executor::finish(const cl::CommandQueue& queue) const {
    if (const cl_int status = try_to_finish(queue)) throw cl::Error(status, "clFinish");
}

DeviceImage Executor::allocate(BufferLayout layout, void* host_memory) const {
    const auto [width, height] = layout.size;
    if (layout.bytes() > device_.largest_allocation)
        throw Error("a {}x{} picture needs {}, and this job cannot be done in tiles", width, height,
                    device_.memory_limits().shortfall({&layout, 1}));
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (host_memory != nullptr ? CL_MEM_USE_HOST_PTR : 0);
    if (layout.storage != Storage::Image) {
        DeviceImage buffer{{context_, flags, layout.bytes(), host_memory}, layout};
        clear(buffer);  // denormals in the padding would slow vector loads
        return buffer;
    }
    if (!device_.largest_image)
        throw Error("{} has no image support; use buffers, or a pixel stage", device_.name);
    if (width > device_.largest_image->width || height > device_.largest_image->height)
        throw Error("an image2d_t on {} may be {}x{} at most, not {}x{}", device_.name,
                    device_.largest_image->width, device_.largest_image->height, width, height);
    DeviceImage image{
        {},
        layout,
        cl::Image2D(context_, flags, {CL_RGBA, channel_type_of(layout)}, width, height, 0, host_memory)};
    clear(image);
    return image;
}

DeviceImage Executor::allocate_or_spill(const BufferLayout& layout) const {
    return layout.bytes() > device_.largest_allocation ? DeviceImage::on_host(layout) : allocate(layout);
}

int Executor::rows_per_tile(const DeviceImage& spilled) const {
    const auto tiles = static_cast<int>(4 * spilled.layout.bytes() / device_.largest_allocation + 1);
    return std::max(1, spilled.layout.size.height / tiles);
}

DeviceImage Executor::fetch_rows(const DeviceImage& spilled, int top, int count) const {
    BufferLayout layout = spilled.layout;
    layout.size.height = count;
    return {{context_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, layout.bytes(), spilled.spilled_at(0, top)},
            layout};
}

void Executor::store_rows(const DeviceImage& rows, const DeviceImage& spilled, int top) const {
    std::uint8_t *first = spilled.spilled_at(0, top),
                 *end = spilled.spilled_at(0, top + rows.layout.size.height);
    queue_.enqueueReadBuffer(rows.buffer, CL_TRUE, 0, end - first, first);
}

// Only an error means that the device is lost. A timeout may just mean that a long kernel is ahead of the
// marker.
bool Executor::is_lost() const {
    constexpr double timeout_ms = 20;
    try {
        cl::Event marker;
        queue_.enqueueMarkerWithWaitList(nullptr, &marker);
        queue_.flush();
        for (const Stopwatch waited; !is_complete(marker) && waited.ms() < timeout_ms;)
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        return false;
    } catch (const cl::Error&) {
        return true;
    }
}

// NVIDIA's clWaitForEvents keeps a core spinning, so only CPU devices use that call. Other devices are
// polled.
void Executor::wait(const cl::Event& event) const {
    queue_.flush();
    if (device_.is_cpu()) event.wait();
    for (const Stopwatch waited; !is_complete(event);)
        std::this_thread::sleep_for(
            std::chrono::duration<double, std::milli>(std::min(1.0, 0.05 + waited.ms() / 8)));
}

double Executor::time_of(const std::function<cl::Event()>& enqueue) const {
    if (!clock_.is_running()) finish();
    const Stopwatch stopwatch;
    const cl::Event event = enqueue();
    event.wait();
    return clock_.is_running() ? clock_.ms_of(event) : stopwatch.ms();
}

std::size_t Executor::group_limit(const cl::Kernel& kernel) const {
    // Mesa 22 reports a limit of 32 for every kernel, although it runs them all in larger groups.
    if (is_mesa(device_) && device_.driver.starts_with("22.")) return device_.max_group_size;
    return std::max<std::size_t>(1, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.handle));
}

// The height is reduced before the width, because neighbours in a row share their memory reads.
Extent Executor::allowed_group(const cl::Kernel& kernel, Extent group) const {
    for (const std::size_t limit = group_limit(kernel); group[0] * group[1] > limit;) {
        std::size_t &side = group[1] > 1 ? group[1] : group[0], factor = 2;
        while (side % factor != 0) ++factor;
        side /= factor;
    }
    return group;
}

void Executor::launch(const cl::Kernel& kernel, Extent items, Extent group) const {
    launch(kernel, items, group, queue_);
}

void Executor::launch(const cl::Kernel& kernel, Extent items, Extent group,
                      const cl::CommandQueue& queue) const {
    group = allowed_group(kernel, group);
    KernelCall shape;
    shape.cover(items, group);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, {shape.items[0], shape.items[1]}, {group[0], group[1]});
}

void Executor::clear(const DeviceImage& image, const cl::CommandQueue& queue) const {
    if (image.layout.storage != Storage::Image) return clear(image.buffer, queue);
    if (maps_images_in_place() && !image.layout.packing)  // PoCL fills an image a pixel at a time
        return use_as_buffer(image, Access::Write,
                             [&](const cl::Buffer& pixels, int) { clear(pixels, queue); });
    queue.enqueueFillImage(image.image, cl_float4{}, corner, pixels_of(image.layout.size));
}

void Executor::clear(const cl::Buffer& buffer, const cl::CommandQueue& queue) const {
    const std::size_t bytes = buffer.getInfo<CL_MEM_SIZE>(), words = bytes / sizeof(cl_uint);
    if (clear_kernel_) {
        const std::scoped_lock lock(clear_mutex_);
        set_arguments(*clear_kernel_, 0, buffer, static_cast<cl_uint>(words));
        launch(*clear_kernel_, {words, 1}, {256, 1}, queue);
    } else if (device_.is_cpu()) {
        // PoCL uses memset for a pattern of one byte, which is a third faster than its loop.
        queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes);
    } else {
        queue.enqueueFillBuffer(buffer, cl_uint{0}, 0, bytes);
    }
}

void Executor::upload(const ImageView& image, const DeviceImage& to) const {
    const BufferLayout& layout = to.layout;
    if (layout.is_planar() || is_integer_format(layout.format)) return upload_rows(image, to);
    if ((image.channels == 1) != (layout.format == Format::Float))
        return upload(image.channels == 1 ? in_colour(copy_of(image)) : luminance(image), to);
    const Triple region = triple(layout, layout.size.width, layout.size.height, 1);
    const std::size_t row_bytes = layout.size.width * layout.bytes_per_pixel();
    const bool driver_can_read =
        image.has_float_rows() && std::cmp_greater_equal(image.strides.row, row_bytes);
    if (!driver_can_read)
        return layout.storage == Storage::Image ? upload(copy_of(image), to) : upload_rows(image, to);
    if (to.spilled)
        for (int y = 0; y < layout.size.height; ++y)
            std::memcpy(to.spilled_at(0, y), image.data + y * image.strides.row, row_bytes);
    else if (layout.storage == Storage::Image)
        queue_.enqueueWriteImage(to.image, CL_TRUE, corner, region, image.strides.row, 0, image.data);
    else
        queue_.enqueueWriteBufferRect(to.buffer, CL_TRUE, corner, corner, region,
                                      layout.pitch() * layout.bytes_per_pixel(), 0, image.strides.row, 0,
                                      image.data);
}

// The rows go a band at a time, so that no second copy of the whole picture is needed.
void Executor::upload_rows(const ImageView& image, const DeviceImage& to) const {
    constexpr int band_rows = 64;
    const std::size_t row_bytes = to.layout.pitch() * to.layout.bytes_per_pixel();
    for (int top = 0; top < image.size.height; top += band_rows) {
        const auto bytes =
            rows_for_device(image, to.layout, top, std::min(band_rows, image.size.height - top));
        if (to.spilled)
            std::memcpy(to.spilled_at(0, top), bytes.data(), bytes.size());
        else
            queue_.enqueueWriteBuffer(to.buffer, CL_TRUE, top * row_bytes, bytes.size(), bytes.data());
    }
}

Image Executor::download_rows(const DeviceImage& image, Rect area) const {
    constexpr int band_rows = 64;
    const std::size_t row_bytes = image.layout.pitch() * image.layout.bytes_per_pixel();
    ImageFromRows result(image.layout, area);
    for (int top = area.y; top < area.y + area.size.height; top += band_rows) {
        std::vector<std::uint32_t> words(std::min(band_rows, area.y + area.size.height - top) * row_bytes /
                                         sizeof(std::uint32_t));
        const std::size_t bytes = words.size() * sizeof words[0];
        if (image.spilled)
            std::memcpy(words.data(), image.spilled_at(0, top), bytes);
        else
            queue_.enqueueReadBuffer(image.buffer, CL_TRUE, top * row_bytes, bytes, words.data());
        result.add(words);
    }
    return result.take();
}

Image Executor::download(const DeviceImage& image, std::optional<Rect> part) const {
    const BufferLayout& layout = image.layout;
    const Rect area = part.value_or(Rect{0, 0, layout.size});
    if (layout.is_planar() || is_integer_format(layout.format)) return download_rows(image, area);
    const Triple region = triple(layout, area.size.width, area.size.height, 1);
    const auto read_into = [&](void* packed) {
        if (image.spilled)
            for (int y = 0; y < area.size.height; ++y)
                std::memcpy(static_cast<std::byte*>(packed) + y * region[0],
                            image.spilled_at(area.x, area.y + y), region[0]);
        else
            queue_.enqueueReadBufferRect(image.buffer, CL_TRUE, triple(layout, area.x, area.y, 0), corner,
                                         region, layout.pitch() * layout.bytes_per_pixel(), 0, 0, 0, packed);
    };
    if (layout.format == Format::Rgba8) {
        if (image.spilled) return from_rgba8(image.spilled_at(area.x, area.y), area.size, layout.pitch());
        std::vector<std::uint8_t> bytes(4 * area.size.area());
        read_into(bytes.data());
        return from_rgba8(bytes.data(), area.size, area.size.width);
    }
    const int channels = layout.format == Format::Float ? 1 : 4;
    Image result{area.size, channels, 0, std::vector<float>(channels * area.size.area())};
    read_into(result.values.data());
    return result;
}

cl::Event Executor::copy(const DeviceImage& from, const DeviceImage& to) const {
    const Triple region = pixels_of(to.layout.size);
    cl::Event event;
    if (from.layout.storage == Storage::Image)
        queue_.enqueueCopyImageToBuffer(from.image, to.buffer, corner, region, 0, nullptr, &event);
    else
        queue_.enqueueCopyBufferToImage(from.buffer, to.image, 0, corner, region, nullptr, &event);
    return event;
}

void Executor::copy_part(const DeviceImage& from, const DeviceImage& to, Rect part) const {
    BufferLayout layout = to.layout;
    if (layout.is_planar()) {  // each channel of a row is copied as a row of its own
        part.y *= channels_of(layout.format);
        part.size.height *= channels_of(layout.format);
        layout.format = Format::Float;
    }
    const Triple origin = triple(layout, part.x, part.y, 0),
                 region = triple(layout, part.size.width, part.size.height, 1);
    const std::size_t row_bytes = layout.pitch() * layout.bytes_per_pixel();
    if (layout.storage == Storage::Image)
        queue_.enqueueCopyImage(from.image, to.image, origin, origin, region);
    else
        queue_.enqueueCopyBufferRect(from.buffer, to.buffer, origin, origin, region, row_bytes, 0, row_bytes,
                                     0);
}

void Executor::use_as_buffer(const DeviceImage& image, Access access,
                             const std::function<void(const cl::Buffer&, int)>& use) const {
    const bool reads = access != Access::Write, writes = access != Access::Read;
    const cl_map_flags mapping =
        !reads ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ | (writes ? CL_MAP_WRITE : 0);
    const cl_mem_flags kernels = !reads ? CL_MEM_WRITE_ONLY : writes ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    const Size size = image.layout.size;
    cl::size_type row_bytes = 0;
    void* mapped = queue_.enqueueMapImage(image.image, reads ? CL_TRUE : CL_FALSE, mapping, corner,
                                          pixels_of(size), &row_bytes, nullptr);
    const cl::size_type bytes = row_bytes * size.height;
    const cl::Buffer pixels(context_, CL_MEM_USE_HOST_PTR | kernels, bytes, mapped);
    use(pixels, static_cast<int>(row_bytes / sizeof(cl_float4)));
    // Only mapping the buffer guarantees that the kernels' writes have reached the host's memory.
    if (writes)
        queue_.enqueueUnmapMemObject(pixels,
                                     queue_.enqueueMapBuffer(pixels, CL_FALSE, CL_MAP_READ, 0, bytes));
    queue_.enqueueUnmapMemObject(image.image, mapped);
}

}  // namespace cleave
