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

/// Where container runtimes and distributions put it, outside the dynamic linker's search path.
constexpr std::array nvidia_folders{"usr/local/nvidia/lib64",
                                    "usr/local/nvidia/lib",
                                    "usr/lib/x86_64-linux-gnu/nvidia/current",
                                    "usr/lib64/nvidia",
                                    "usr/lib/nvidia",
                                    "run/nvidia/driver/usr/lib/x86_64-linux-gnu",
                                    "run/nvidia/driver/usr/lib64",
                                    "run/opengl-driver/lib"};

/// It stays loaded, as drivers do. From then on its plain name finds it too.
bool load_for_good(const fs::path& library) {
    return ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

bool load_nvidia_library(const fs::path& root) {
    if (load_for_good(nvidia_library)) return true;
    return std::ranges::any_of(nvidia_folders, [&](const char* name) {
        const fs::path folder = root / name;
        if (std::error_code ignored; !fs::exists(folder / nvidia_library, ignored)) return false;
        // The driver asks for these by their plain names, which would not lead to this folder.
        for (const char* part : {"libcuda.so.1", "libnvidia-ptxjitcompiler.so.1", "libnvidia-nvvm.so.4"})
            load_for_good(folder / part);
        return load_for_good(folder / nvidia_library);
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

bool leads_to_nvidia(const fs::path& vendor_file) {
    std::string library;
    std::getline(std::ifstream(vendor_file), library);
    return library.find("libnvidia-opencl") != std::string::npos && load_for_good(library);
}

bool has_user_chosen_drivers() {
    return std::ranges::any_of(std::array{"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES"},
                               [](const char* name) {
                                   const char* value = std::getenv(name);
                                   return value != nullptr && value[0] != '\0';
                               });
}

}  // namespace

DriverSearch::DriverSearch(const fs::path& root) {
    if (has_user_chosen_drivers()) return;
    const std::vector<fs::path> files = vendor_files(root / "etc/OpenCL/vendors");
    const auto is_registered = [&] { return std::ranges::any_of(files, leads_to_nvidia); };
    // A vendor file that led nowhere may work once the library is loaded.
    if (is_registered() || !load_nvidia_library(root) || is_registered()) return;

    const fs::path& folder = folder_.emplace().path;
    if (folder.empty()) return;
    for (const fs::path& file : files) {
        std::error_code failure;
        fs::create_symlink(file, folder / file.filename(), failure);
        if (failure) return;
    }
    // Under a name of its own, as writing to one of the links would change the system's file.
    if (std::ofstream(folder / (folder.filename().string() + ".icd")) << nvidia_library << '\n' << std::flush)
        vendors_.emplace("OCL_ICD_VENDORS", folder.c_str());
}

DriverSearch::Variable::Variable(const char* name, const char* value) : name_(name) {
    if (const char* previous = std::getenv(name)) previous_ = previous;
    ::setenv(name, value, 1);
}

DriverSearch::Variable::~Variable() {
    if (previous_)
        ::setenv(name_, previous_->c_str(), 1);
    else
        ::unsetenv(name_);
}

// A container whose files are read-only still has /dev/shm.
DriverSearch::Folder::Folder() {
    std::error_code ignored;
    for (const fs::path& parent : {fs::temp_directory_path(ignored), fs::path("/dev/shm")}) {
        std::string name = parent / "cleave-vendors-XXXXXX";
        if (parent.empty() || ::mkdtemp(name.data()) == nullptr) continue;
        path = name;
        return;
    }
}

DriverSearch::Folder::~Folder() {
    std::error_code ignored;
    if (!path.empty()) fs::remove_all(path, ignored);
}

}  // namespace cleave
