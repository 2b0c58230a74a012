#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cleave {

/// Adjusts how the OpenCL loader searches for drivers. This exists only on Linux. Keep one alive during the
/// process's first OpenCL call, which is when the loader searches.
///
/// Containers often have NVIDIA's library but not the vendor file that names it. In that case the loader is
/// pointed at a temporary folder that holds such a file and the system's own, unless the user has chosen the
/// drivers.
///
/// The loader is also told not to sort the drivers. Sorting would start the threads of all drivers at once,
/// and the CPU driver's threads could then not be told from the others.
class DriverSearch {
public:
    /// `root` is the folder that contains etc and usr.
    explicit DriverSearch(const std::filesystem::path& root = "/");

private:
    /// Sets an environment variable and later restores it, so that child processes see the user's value.
    class ScopedEnvVariable {
    public:
        ScopedEnvVariable(const char* name, const char* value);
        ~ScopedEnvVariable();
        ScopedEnvVariable(const ScopedEnvVariable&) = delete;
        ScopedEnvVariable& operator=(const ScopedEnvVariable&) = delete;

    private:
        const char* name_;
        std::optional<std::string> previous_;
    };

    /// A new private folder that the destructor removes with its contents. Its path is empty if creating it
    /// failed.
    struct TemporaryFolder {
        TemporaryFolder();
        ~TemporaryFolder();
        TemporaryFolder(const TemporaryFolder&) = delete;
        TemporaryFolder& operator=(const TemporaryFolder&) = delete;

        std::filesystem::path path;
    };

    ScopedEnvVariable sorting_{"OCL_ICD_PLATFORM_SORT", "none"};
    std::optional<TemporaryFolder> folder_;
    std::optional<ScopedEnvVariable> vendors_;
};

}  // namespace cleave
