#include "platform/gpus.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t intel = 0x8086;
constexpr std::uint32_t amd = 0x1002;
constexpr std::uint32_t nvidia = 0x10de;

/// A GPU vendor, with the advice to give when one of its drivers is missing.
struct Vendor {
    std::uint32_t id;
    const char* name;
    const char* icd_files;  ///< a pattern for the files that register its OpenCL drivers
    const char* kernel_driver_advice;
    const char* opencl_driver_advice;
    const char* unsupported_model_advice;
};

// Intel's CPU runtime registers as intel64.icd, which must not match.
constexpr std::array vendors{
    Vendor{intel, "Intel", "@(intel|intel_legacy*|rusticl).icd",
           "install a newer kernel and its firmware, and boot without nomodeset",
           "install the package intel-opencl-icd (on Debian 13, mesa-opencl-icd)",
           "try a newer intel-opencl-icd or mesa-opencl-icd; the oldest models have no driver"},
    Vendor{
        amd, "AMD", "@(amdocl*|mesa|rusticl).icd",
        "install the package firmware-amd-graphics (on Ubuntu, linux-firmware), and boot without nomodeset",
        "install the package mesa-opencl-icd (on Debian 12, from bookworm-backports)",
        "try a newer mesa-opencl-icd (on Debian 12, from bookworm-backports), or AMD's ROCm"},
    Vendor{nvidia, "NVIDIA", "nvidia*.icd",
           "install the packages nvidia-driver and nvidia-opencl-icd from non-free (on Ubuntu, run "
           "ubuntu-drivers install), and reboot",
           "install the package nvidia-opencl-icd from non-free (on Ubuntu, the driver's libnvidia-compute)",
           "reboot if the driver was just updated; else install the driver series that NVIDIA lists for it"},
};

const Vendor* find_vendor(std::uint32_t id) {
    const auto* vendor = std::ranges::find(vendors, id, &Vendor::id);
    return vendor == vendors.end() ? nullptr : vendor;
}

std::uint32_t read_hexadecimal(const fs::path& path) {
    std::uint32_t number = 0;
    std::ifstream(path) >> std::hex >> number;
    return number;
}

std::vector<std::string> names_in(const fs::path& folder, const char* pattern) {
    std::vector<std::string> names;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
        std::string name = entry->path().filename().string();
        if (::fnmatch(pattern, name.c_str(), FNM_EXTMATCH) == 0) names.push_back(std::move(name));
    }
    std::sort(names.begin(), names.end());
    return names;
}

bool is_console_chip(const Gpu& gpu) {
    constexpr std::uint32_t es1000 = 0x515e;
    constexpr std::uint32_t rage_xl = 0x4752;
    return gpu.vendor_id == amd && (gpu.model_id == es1000 || gpu.model_id == rage_xl);
}

UnusedGpu analyse_launches(const Gpu& gpu, const Vendor& vendor, const fs::path& root) {
    const auto unused = [&](std::string reason, std::string remedy) {
        return UnusedGpu{
            fmt::format("{} GPU {:04x}:{:04x} at {}", gpu.vendor, gpu.vendor_id, gpu.model_id, gpu.address),
            std::move(reason), std::move(remedy)};
    };
    if (gpu.kernel_driver.empty())
        return unused("no kernel driver is bound to it", vendor.kernel_driver_advice);
    if (gpu.kernel_driver == "vfio-pci" || gpu.kernel_driver == "pci-stub") {
        return unused("it is reserved for virtual machines", "unbind it from " + gpu.kernel_driver);
    }
    if (gpu.kernel_driver == "nouveau") {
        return unused("NVIDIA's OpenCL does not work with the nouveau kernel driver",
                      vendor.kernel_driver_advice);
    }
    if (names_in(root / "etc/OpenCL/vendors", vendor.icd_files).empty()) {
        return unused("no OpenCL driver for it is installed", vendor.opencl_driver_advice);
    }
    if (gpu.vendor_id == nvidia || !gpu.render_node.empty()) {
        const std::string node = gpu.vendor_id == nvidia ? "dev/nvidiactl" : "dev/dri/" + gpu.render_node;
        if (std::error_code ignored; !fs::exists(root / node, ignored)) {
            return unused(fmt::format("/{} does not exist", node),
                          "pass the GPU through if this is a container; else reboot");
        }
        if (::faccessat(AT_FDCWD, (root / node).c_str(), R_OK | W_OK, AT_EACCESS) != 0) {
            return unused(fmt::format("you may not open /{}", node),
                          fmt::format("run 'sudo usermod -aG {} $USER' and log in again",
                                      gpu.vendor_id == nvidia ? "video" : "render"));
        }
    }
    return unused("the installed OpenCL driver does not support this model, or not with OpenCL 1.2",
                  vendor.unsupported_model_advice);
}

}  // namespace

std::vector<Gpu> installed_gpus(const fs::path& root) {
    constexpr std::uint32_t display_class = 0x03;
    const fs::path bus = root / "sys/bus/pci/devices";
    std::vector<Gpu> gpus;
    for (const std::string& address : names_in(bus, "*")) {
        const fs::path device = bus / address;
        if (read_hexadecimal(device / "class") >> 16 != display_class) continue;
        const Vendor* vendor = find_vendor(read_hexadecimal(device / "vendor"));
        std::error_code ignored;
        const bool is_virtual_function = fs::is_symlink(device / "physfn", ignored);
        if (vendor == nullptr || is_virtual_function) continue;

        const std::vector<std::string> nodes = names_in(device / "drm", "renderD*");
        Gpu gpu{.vendor_id = vendor->id,
                .vendor = vendor->name,
                .model_id = read_hexadecimal(device / "device"),
                .address = address,
                .kernel_driver = fs::read_symlink(device / "driver", ignored).filename().string(),
                .render_node = nodes.empty() ? "" : nodes.front()};
        if (!is_console_chip(gpu)) gpus.push_back(std::move(gpu));
    }
    return gpus;
}

std::vector<UnusedGpu> unused_gpus(std::span<const std::uint32_t> vendor_ids_of_opencl_gpus,
                                   const fs::path& root) {
    std::vector<UnusedGpu> unused;
    for (const Gpu& gpu : installed_gpus(root)) {
        if (std::ranges::count(vendor_ids_of_opencl_gpus, gpu.vendor_id) > 0) continue;
        unused.push_back(analyse_launches(gpu, *find_vendor(gpu.vendor_id), root));
    }
    return unused;
}

}  // namespace cleave
