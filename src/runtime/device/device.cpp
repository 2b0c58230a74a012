#include "runtime/device/device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "core/error.hpp"
#include "platform/gpus.hpp"

namespace cleave {
namespace {

/// OpenCL 2.0 deprecated this query, so a driver may refuse it.
bool has_own_memory(const cl::Device& handle) {
    cl_bool is_unified = CL_TRUE;
    return clGetDeviceInfo(handle(), CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified, &is_unified,
                           nullptr) == CL_SUCCESS &&
           is_unified == CL_FALSE;
}

Device describe_device(const cl::Platform& platform, const cl::Device& handle) {
    const cl_device_type type = handle.getInfo<CL_DEVICE_TYPE>();
    Device device{handle, platform};
    device.name = trimmed(handle.getInfo<CL_DEVICE_NAME>());
    device.vendor = handle.getInfo<CL_DEVICE_VENDOR>();
    device.platform_name = platform.getInfo<CL_PLATFORM_NAME>();
    device.version = trimmed(handle.getInfo<CL_DEVICE_VERSION>());
    device.driver = handle.getInfo<CL_DRIVER_VERSION>();
    device.type = (type & CL_DEVICE_TYPE_GPU) != 0   ? Device::Type::Gpu
                  : (type & CL_DEVICE_TYPE_CPU) != 0 ? Device::Type::Cpu
                                                     : Device::Type::Accelerator;
    device.is_discrete = device.type == Device::Type::Gpu && has_own_memory(handle);
    device.vendor_id = handle.getInfo<CL_DEVICE_VENDOR_ID>();
    device.compute_units = handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    device.vector_width = handle.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
    device.memory = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    device.largest_allocation = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    device.local_memory = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    device.cache = handle.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
    device.max_group_size = handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    if (handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != CL_FALSE)
        device.largest_image = Size{static_cast<int>(handle.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>()),
                                    static_cast<int>(handle.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>())};
    const std::string extensions = handle.getInfo<CL_DEVICE_EXTENSIONS>();
    device.offers_gl_sharing = is_in_word_list("cl_khr_gl_sharing", extensions) ||
                               is_in_word_list("cl_APPLE_gl_sharing", extensions);
    return device;
}

/// Runs a query, and returns an empty list if it fails. OpenCL reports "none found" as an error, which is
/// ignored. Any other error is only stored in `failure`, so that one broken driver does not hide the others.
template <typename Query>
auto or_none(std::string& failure, Query query) -> decltype(query()) {
    try {
        return query();
    } catch (const cl::Error& error) {
        if (error.err() != CL_PLATFORM_NOT_FOUND_KHR && error.err() != CL_DEVICE_NOT_FOUND)
            failure = describe(error);
        return {};
    }
}

std::vector<cl::Platform> platforms_through(const DriverHooks& hooks) {
    std::vector<cl::Platform> platforms;
    hooks.load_platforms([&] { cl::Platform::get(&platforms); });
    return platforms;
}

std::vector<cl::Device> devices_through(const DriverHooks& hooks, const cl::Platform& platform) {
    return hooks.list_devices(platform, [&] {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        return devices;
    });
}

/// Returns the devices of all drivers in one numbered list. Drivers with more GPUs come first, and then those
/// with more CPUs.
std::vector<Device> numbered(std::vector<std::vector<Device>> drivers) {
    using Counts = std::tuple<std::ptrdiff_t, std::ptrdiff_t, std::size_t>;
    std::multimap<Counts, std::vector<Device>, std::greater<>> in_order;  // ties keep the loader's order
    for (std::vector<Device>& devices : drivers) {
        const Counts counts{std::ranges::count(devices, Device::Type::Gpu, &Device::type),
                            std::ranges::count(devices, Device::Type::Cpu, &Device::type), devices.size()};
        in_order.emplace(counts, std::move(devices));
    }
    std::vector<Device> all;
    for (auto& [counts, devices] : in_order)
        for (Device& device : devices) {
            device.index = all.size();
            all.push_back(std::move(device));
        }
    return all;
}

/// Some of AMD's integrated GPUs claim to have their own memory, so only their size sets them apart from
/// cards.
bool may_be_integrated(const Device& device) {
    constexpr std::uint32_t amd = 0x1002, max_compute_units = 16;
    return device.type == Device::Type::Gpu &&
           (!device.is_discrete || (device.vendor_id == amd && device.compute_units <= max_compute_units));
}

bool matches(const Device& device, const std::string& wanted) {
    if (wanted == "cpu" || wanted == "gpu") return device.type_name() == wanted;
    if (wanted.find_first_not_of("0123456789") == std::string::npos && wanted.size() <= 2)
        return std::stoul(wanted) == device.index;
    const std::string text =
        fmt::format("{}\n{}\n{}\n{}", device.name, device.vendor, device.platform_name, device.version);
    return lower_case(text).find(wanted) != std::string::npos;
}

std::string with_notes(const std::string& message, const std::vector<Device>& devices) {
    Strings lines = unused_gpu_notes(devices);
    lines.insert(lines.begin(), message);
    return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace

// A GPU is not offered the CPU shapes, because their few long work-items could trigger its watchdog.
Strings Device::shapes() const {
    Strings shapes{""};
    for (const std::string& shape_name : shape_names())
        if (is_cpu() || shape_named(shape_name).device_class == DeviceClass::Gpu)
            shapes.push_back(shape_name);
    return shapes;
}

std::vector<Device> list_devices(const std::shared_ptr<const DriverHooks>& hooks) {
    std::vector<std::vector<Device>> drivers;
    std::string failure;
    for (const cl::Platform& platform : or_none(failure, [&] { return platforms_through(*hooks); })) {
        drivers.emplace_back();
        for (const cl::Device& handle : or_none(failure, [&] { return devices_through(*hooks, platform); }))
            drivers.back().emplace_back(describe_device(platform, handle)).hooks = hooks;
    }
    std::vector<Device> devices = numbered(std::move(drivers));
    if (devices.empty() && !failure.empty())
        throw Error("{}", with_notes("the OpenCL driver lists no device: " + failure, devices));
    if (devices.empty())
        throw Error("{}", with_notes("no OpenCL driver was found; install one for your GPU, or "
                                     "pocl-opencl-icd to run on the CPU. If "
                                     "that is installed, set POCL_CACHE_DIR to a folder that it can write to",
                                     devices));
    return devices;
}

Device choose_device(const std::vector<Device>& devices, const std::string& wanted,
                     const cl::Device& preferred) {
    const std::string text = lower_case(wanted);
    const Device* best = nullptr;
    const auto rank = [&](const Device& d) {
        const bool is_preferred = preferred() != nullptr && d.handle() == preferred();
        // A laptop draws with its integrated GPU, but its discrete GPU is worth the cost of copying each
        // frame.
        return std::tuple(d.has_opencl_1_2(), is_preferred && !may_be_integrated(d), d.is_discrete,
                          d.is_discrete ? d.compute_units : 0, is_preferred, d.type == Device::Type::Gpu);
    };
    for (const Device& device : devices)
        if ((text.empty() || matches(device, text)) && (best == nullptr || rank(device) > rank(*best)))
            best = &device;
    if (best != nullptr) return *best;
    const Strings all = strings_of(
        devices, [](const Device& d) { return fmt::format("{} ({}, {})", d.index, d.type_name(), d.name); });
    throw Error(
        "{}", with_notes(fmt::format("no device matches '{}'; choose from {}", wanted, fmt::join(all, ", ")),
                         devices));
}

const Device* companion_cpu(const Device& device, const std::vector<Device>& devices) {
    const auto cpu =
        std::ranges::find_if(devices, [](const Device& d) { return d.is_cpu() && d.has_opencl_1_2(); });
    return device.is_cpu() || cpu == devices.end() ? nullptr : &*cpu;
}

Strings unused_gpu_notes([[maybe_unused]] const std::vector<Device>& devices) {
#ifdef __linux__
    std::vector<std::uint32_t> vendors;
    for (const Device& device : devices)
        if (device.type == Device::Type::Gpu && device.has_opencl_1_2()) vendors.push_back(device.vendor_id);
    return strings_of(unused_gpus(vendors), [](const UnusedGpu& unused) {
        return fmt::format("{} is unused: {}. Remedy: {}.", unused.gpu, unused.reason, unused.remedy);
    });
#else
    return {};  // OpenCL comes with the graphics driver
#endif
}

void require_two_devices(const Device& one, const Device& other) {
    if (one.index == other.index) throw Error("a race needs a second device; `cleave devices` lists them");
}

}  // namespace cleave
