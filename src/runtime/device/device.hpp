#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "chain/shape.hpp"
#include "core/image/image.hpp"
#include "plan/memory_limits.hpp"
#include "runtime/device/driver_hooks.hpp"
#include "runtime/device/opencl.hpp"

namespace cleave {

/// An OpenCL device, and the properties that cleave has queried from it.
struct Device {
    enum class Type { Cpu, Gpu, Accelerator };

    cl::Device handle;
    cl::Platform platform;
    std::shared_ptr<const DriverHooks> hooks = std::make_shared<DriverHooks>();
    std::size_t index = 0;  ///< the number that selects it in `--device`
    std::string name, vendor, platform_name, version, driver;
    Type type = Type::Cpu;
    std::uint32_t vendor_id = 0, compute_units = 0;
    std::uint32_t vector_width = 0;  ///< the floats in one of its registers
    std::uint64_t memory = 0, largest_allocation = 0, local_memory = 0, cache = 0;  ///< in bytes
    std::size_t max_group_size = 0;
    std::optional<Size> largest_image;  ///< empty if the device has no image support
    bool offers_gl_sharing = false;     ///< the driver claims to share, which does not prove that it can
    bool is_discrete = false;           ///< a GPU with memory of its own

    bool is_cpu() const { return type == Type::Cpu; }
    const char* type_name() const { return is_cpu() ? "cpu" : type == Type::Gpu ? "gpu" : "accelerator"; }

    /// Returns whether the device has OpenCL 1.2, which the kernels need. Mesa's old Clover driver has only
    /// 1.1.
    bool has_opencl_1_2() const {
        return !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1");
    }

    MemoryLimits memory_limits() const { return {name, memory, largest_allocation}; }

    /// Returns the default kernel shape for this device.
    Shape shape() const { return {is_cpu() ? DeviceClass::Cpu : DeviceClass::Gpu}; }

    /// Returns the names of the shapes that are worth trying on this device. The first name is empty, which
    /// means the default shape.
    Strings shapes() const;
};

/// Returns every device of every driver. If there is none, it throws an error that says how to get one. Call
/// this before creating a GL context, because some drivers list no device afterwards.
std::vector<Device> list_devices(
    const std::shared_ptr<const DriverHooks>& hooks = std::make_shared<DriverHooks>());

/// Returns the device that `wanted` selects, which may be an index, "cpu", "gpu" or part of a name. An empty
/// text matches every device. Among the matches, it chooses `preferred`, or else a GPU, or else the first.
/// However, a discrete GPU beats an integrated one, and a device without OpenCL 1.2 is the last resort.
Device choose_device(const std::vector<Device>& devices, const std::string& wanted,
                     const cl::Device& preferred = {});

/// Returns a CPU device to use alongside `device`. Returns null if `device` is itself a CPU or there is none.
const Device* companion_cpu(const Device& device, const std::vector<Device>& devices);

/// Returns a note for each GPU in the machine that OpenCL does not list, with the reason and the fix.
Strings unused_gpu_notes(const std::vector<Device>& devices);

/// Throws if the two sides of a race are the same device.
void require_two_devices(const Device& one, const Device& other);

}  // namespace cleave
