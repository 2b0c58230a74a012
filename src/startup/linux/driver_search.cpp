#include "startup/driver_search.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <vector>

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

/// Container runtimes and distributions put NVIDIA's library in these folders, which the dynamic linker does
/// not search.
constexpr std::array nvidia_folders{"usr/local/nvidia/lib64",
                                    "usr/local/nvidia/lib",
                                    "usr/lib/x86_64-linux-gnu/nvidia/current",
                                    "usr/lib64/nvidia",
                                    "usr/lib/nvidia",
                                    "run/nvidia/driver/usr/lib/x86_64-linux-gnu",
                                    "run/nvidia/driver/usr/lib64",
                                    "run/opengl-driver/lib"};

/// Loads a library and never unloads it, as is usual for drivers. After that, its bare name finds it too.
bool load_permanently(const fs::path& library) {
    return ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

bool load_nvidia_library(const fs::path& root) {
    if (load_permanently(nvidia_library)) return true;
    return std::ranges::any_of(nvidia_folders, [&](const char* name) {
        const fs::path folder = root / name;
        if (std::error_code ignored; !fs::exists(folder / nvidia_library, ignored)) return false;
        // The driver loads these libraries by their bare names, which would not find them in this folder.
        for (const char* part : {"libcuda.so.1", "libnvidia-ptxjitcompiler.so.1", "libnvidia-nvvm.so.4"})
            load_permanently(folder / part);
        return load_permanently(folder / nvidia_library);
    });
}

std::vector<fs::path> vendor_files(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure))
        if (entry->path().extension() == ".icd") files.push_back(fs::absolute(entry->path()));
    std::ranges::sort(files);
    return files;
}

bool loads_nvidia_driver(const fs::path& vendor_file) {
    std::string library;
    std::getline(std::ifstream(vendor_file), library);
    return library.find("libnvidia-opencl") != std::string::npos && load_permanently(library);
}

/// OCL_ICD_FILENAMES does not count. It adds to the vendor files, and only Khronos's loader reads it.
bool has_user_chosen_drivers() {
    return std::ranges::any_of(std::array{"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}, [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && value[0] != '\0';
    });
}

}  // namespace

DriverSearch::DriverSearch(const fs::path& root) {
    if (has_user_chosen_drivers()) return;
    const std::vector<fs::path> files = vendor_files(root / "etc/OpenCL/vendors");
    const auto is_registered = [&] { return std::ranges::any_of(files, loads_nvidia_driver); };
    // A vendor file whose library could not be found may work once the library is loaded, so check again.
    if (is_registered() || !load_nvidia_library(root) || is_registered()) return;

    const fs::path& folder = folder_.emplace().path;
    if (folder.empty()) return;
    for (const fs::path& file : files) {
        std::error_code failure;
        fs::create_symlink(file, folder / file.filename(), failure);
        if (failure) return;
    }
    // The new file gets a unique name, because writing through one of the links would change a system file.
    if (std::ofstream(folder / (folder.filename().string() + ".icd")) << nvidia_library << '\n' << std::flush)
        vendors_.emplace("OCL_ICD_VENDORS", folder.c_str());
}

DriverSearch::ScopedEnvVariable::ScopedEnvVariable(const char* name, const char* value) : name_(name) {
    if (const char* previous = std::getenv(name)) previous_ = previous;
    ::setenv(name, value, 1);
}

DriverSearch::ScopedEnvVariable::~ScopedEnvVariable() {
    if (previous_)
        ::setenv(name_, previous_->c_str(), 1);
    else
        ::unsetenv(name_);
}

// A container whose files are read-only still has /dev/shm.
DriverSearch::TemporaryFolder::TemporaryFolder() {
    std::error_code ignored;
    for (const fs::path& parent : {fs::temp_directory_path(ignored), fs::path("/dev/shm")}) {
        std::string name = parent / "cleave-vendors-XXXXXX";
        if (parent.empty() || ::mkdtemp(name.data()) == nullptr) continue;
        path = name;
        return;
    }
}

DriverSearch::TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    if (!path.empty()) fs::remove_all(path, ignored);
}

}  // namespace cleave
