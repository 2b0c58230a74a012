#include "startup/driver_search.hpp"

#include <dlfcn.h>

#include "platform/files.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// A container with PoCL's vendor file, in which the C library stands in for NVIDIA's.
struct Container {
    Container() {
        ::unsetenv("OCL_ICD_VENDORS");
        root.write("etc/OpenCL/vendors/pocl.icd", "libpocl.so.2\n");
        Dl_info any_library{};
        REQUIRE(::dladdr(::dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &any_library) != 0);
        fs::create_directories(library.parent_path());
        fs::create_symlink(any_library.dli_fname, library);
    }

    ScratchFolder root;
    fs::path library = root / "usr/local/nvidia/lib64/libnvidia-opencl.so.1";
};

TEST_CASE("the loader is shown NVIDIA's library beside the system's drivers, and only while it searches") {
    const Container container;
    container.root.write("etc/OpenCL/vendors/nvidia.icd", "/gone/libnvidia-opencl.so.1\n");
    fs::path folder;
    {
        const DriverSearch search(container.root.path());
        REQUIRE(std::getenv("OCL_ICD_VENDORS") != nullptr);
        folder = std::getenv("OCL_ICD_VENDORS");
        std::multiset<std::string> libraries;
        for (const auto& file : fs::directory_iterator(folder)) libraries.insert(read_file(file, 100));
        CHECK(libraries == std::multiset<std::string>{"/gone/libnvidia-opencl.so.1\n",
                                                      "libnvidia-opencl.so.1\n", "libpocl.so.2\n"});
    }
    CHECK(std::getenv("OCL_ICD_VENDORS") == nullptr);
    CHECK(!fs::exists(folder));
    CHECK(fs::exists(container.root / "etc/OpenCL/vendors/pocl.icd"));
}

TEST_CASE("NVIDIA's library is not added where a vendor file leads to it") {
    const Container container;
    container.root.write("etc/OpenCL/vendors/any.icd", container.library.string() + "\n");
    const DriverSearch search(container.root.path());
    CHECK(std::getenv("OCL_ICD_VENDORS") == nullptr);
}

}  // namespace
}  // namespace cleave
