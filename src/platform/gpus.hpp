#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

// Finds the GPUs that are installed, whether or not OpenCL lists them. This exists only on Linux. `root` is
// the folder that contains sys, dev and etc. Anything unreadable there counts as absent, and nothing throws.
namespace cleave {

/// A GPU on the PCI bus.
struct Gpu {
    std::uint32_t vendor_id = 0;  ///< the PCI number, which CL_DEVICE_VENDOR_ID also gives
    std::string vendor;           ///< "Intel", "AMD" or "NVIDIA"
    std::uint32_t model_id = 0;
    std::string address;        ///< on the PCI bus, such as "0000:00:02.0"
    std::string kernel_driver;  ///< empty if none is bound
    std::string render_node;    ///< its name in /dev/dri; empty if it has none
};

/// Returns the Intel, AMD and NVIDIA GPUs in bus order, leaving out virtual adapters and servers' console
/// chips.
std::vector<Gpu> installed_gpus(const std::filesystem::path& root = "/");

/// Explains why OpenCL cannot use a GPU. Each member is a phrase with no full stop, such as "Intel GPU
/// 8086:9a49 at 0000:00:02.0", "no OpenCL driver for it is installed" and "install the package ...".
struct UnusedGpu {
    std::string gpu;
    std::string reason;
    std::string remedy;
};

/// Returns each installed GPU whose vendor has no OpenCL GPU device, with the first problem that was found.
std::vector<UnusedGpu> unused_gpus(std::span<const std::uint32_t> vendor_ids_of_opencl_gpus,
                                   const std::filesystem::path& root = "/");

}  // namespace cleave
