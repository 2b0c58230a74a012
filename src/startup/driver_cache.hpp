#pragma once

#include <optional>

#include "platform/temporary_file.hpp"

namespace cleave {

/// Gives PoCL a cache that it can trust, unless the user has named one. PoCL has no device without a folder
/// to write to, and aborts at a damaged file. Make one before OpenCL is first called, and keep it to the end.
class DriverCache {
public:
    DriverCache();

    /// Call it before a build, since a user may clear their caches at any time.
    static void remake_if_deleted();

private:
    bool adopt(const std::filesystem::path& folder);

    Descriptor lock_;
    std::optional<TemporaryFile> token_;  // there for as long as this process may write to the cache
};

}  // namespace cleave
