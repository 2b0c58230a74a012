#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

// Only on Linux: the GPUs that the hardware holds, whether or not OpenCL shows them. `root` is the folder
// that holds sys, dev and etc. What cannot be read there counts as absent; nothing throws.
namespace cleave {

struct Gpu {
    std::uint32_t vendor_id = 0;  ///< the PCI number, which CL_DEVICE_VENDOR_ID also gives
    std::string vendor;           ///< "Intel", "AMD" or "NVIDIA"
    std::uint32_t model_id = 0;
    std::string address;        ///< on the PCI bus, such as "0000:00:02.0"
    std::string kernel_driver;  ///< empty if none is bound
    std::string render_node;    ///< its name in /dev/dri; empty if it has none
};

/// Intel, AMD and NVIDIA GPUs in bus order, without virtual adapters and servers' console chips.
std::vector<Gpu> installed_gpus(const std::filesystem::path& root = "/");

/// Three phrases with no full stop, such as "Intel GPU 8086:9a49 at 0000:00:02.0",
/// "no OpenCL driver for it is installed" and "install the package ...".
struct UnusedGpu {
    std::string gpu;
    std::string reason;
    std::string remedy;
};

/// Each installed GPU whose vendor has no OpenCL GPU device, with the first obstacle to using it.
std::vector<UnusedGpu> unused_gpus(std::span<const std::uint32_t> vendor_ids_of_opencl_gpus,
                                   const std::filesystem::path& root = "/");

}  // namespace cleave
