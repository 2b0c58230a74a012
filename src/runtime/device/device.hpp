#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "chain/shape.hpp"
#include "core/image/image.hpp"
#include "plan/memory_limits.hpp"
#include "runtime/device/driver_hooks.hpp"
#include "runtime/device/opencl.hpp"

namespace cleave {

struct Device {
    enum class Type { Cpu, Gpu, Accelerator };

    cl::Device handle;
    cl::Platform platform;
    std::shared_ptr<const DriverHooks> hooks = std::make_shared<DriverHooks>();
    std::size_t index = 0;  ///< what `--device` calls it
    std::string name, vendor, platform_name, version, driver;
    Type type = Type::Cpu;
    std::uint32_t vendor_id = 0, compute_units = 0;
    std::uint64_t memory = 0, largest_allocation = 0, local_memory = 0;  ///< in bytes
    std::size_t max_group_size = 0;
    std::optional<Size> largest_image;  ///< nothing without image support
    bool offers_gl_sharing = false;     ///< which is no proof that it works
    bool is_discrete = false;           ///< a GPU with memory of its own

    bool is_cpu() const { return type == Type::Cpu; }
    const char* type_name() const { return is_cpu() ? "cpu" : type == Type::Gpu ? "gpu" : "accelerator"; }

    /// Whether it has OpenCL 1.2, which the kernels need. Mesa's old driver, Clover, stops at 1.1.
    bool is_recent() const {
        return !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1");
    }

    MemoryLimits memory_limits() const { return {name, memory, largest_allocation}; }

    /// The form of kernel that suits it.
    Shape shape() const { return {is_cpu() ? DeviceClass::Cpu : DeviceClass::Gpu}; }

    /// The names of the forms that are worth trying on it. The first is empty, for its own.
    Strings shapes() const;
};

/// Every device of every driver. Throws, with the remedy, if there is none.
/// Call it before making a GL context: some drivers show no device afterwards.
std::vector<Device> list_devices(
    const std::shared_ptr<const DriverHooks>& hooks = std::make_shared<DriverHooks>());

/// By index, "cpu", "gpu" or part of a name. For an empty text: `preferred`, else a GPU, else the first;
/// but a discrete GPU before an integrated one, and one that is too old only if there is no other.
Device choose_device(const std::vector<Device>& devices, const std::string& wanted,
                     const cl::Device& preferred = {});

/// A CPU device to work beside that one; null if it is a CPU itself, or if there is none.
const Device* cpu_beside(const Device& device, const std::vector<Device>& devices);

/// For each GPU in the machine that OpenCL does not show, a sentence with the reason and the remedy.
Strings unused_gpu_notes(const std::vector<Device>& devices);

/// Throws if the two sides of a race are the same device.
void require_two_devices(const Device& one, const Device& other);

}  // namespace cleave
