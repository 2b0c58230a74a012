#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cleave {

/// Only on Linux. Keep one around the process's first OpenCL call, which is when the loader looks for
/// drivers.
///
/// Containers are often given NVIDIA's library without the vendor file that names it. The loader is then
/// shown a temporary folder with that file and the system's own, unless the user has chosen the drivers.
///
/// The loader is also kept from sorting the drivers, since for that it would start all their threads at once,
/// and nobody could tell which are the CPU driver's.
class DriverSearch {
public:
    /// `root` is the folder that holds etc and usr.
    explicit DriverSearch(const std::filesystem::path& root = "/");

private:
    /// A variable of the environment, which gets its old value back so that child processes see the user's.
    class Variable {
    public:
        Variable(const char* name, const char* value);
        ~Variable();
        Variable(const Variable&) = delete;
        Variable& operator=(const Variable&) = delete;

    private:
        const char* name_;
        std::optional<std::string> previous_;
    };

    /// A new private folder, removed with all that it holds. Its path is empty if none could be made.
    struct Folder {
        Folder();
        ~Folder();
        Folder(const Folder&) = delete;
        Folder& operator=(const Folder&) = delete;

        std::filesystem::path path;
    };

    Variable sorting_{"OCL_ICD_PLATFORM_SORT", "none"};
    std::optional<Folder> folder_;
    std::optional<Variable> vendors_;
};

}  // namespace cleave
