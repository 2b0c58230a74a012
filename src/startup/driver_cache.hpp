#pragma once

#include <filesystem>
#include <optional>

#include "platform/temporary_file.hpp"

namespace cleave {

/// Gives PoCL a cache folder that is writable and has no damaged files, unless the user has chosen a folder.
/// PoCL offers no device without a writable folder, and aborts on a damaged file. Create this object before
/// the first OpenCL call, and keep it until the program ends.
class DriverCache {
public:
    DriverCache();

    /// Recreates the folder if it is gone. Call this before a build, since users may clear their caches at
    /// any time.
    static void recreate_if_deleted();

private:
    bool use_folder(const std::filesystem::path& folder);

    Descriptor lock_;
    std::optional<TemporaryFile> marker_;  // exists for as long as this process may write to the cache
};

}  // namespace cleave
