#pragma once

#include <filesystem>
#include <mutex>

#include "platform/descriptor.hpp"

namespace cleave {

/// A new hidden file in a folder. If it still exists, it is removed by the destructor or when the process is
/// interrupted.
class TemporaryFile {
public:
    /// On failure the descriptor is negative and errno is set.
    TemporaryFile(const std::filesystem::path& folder, Descriptor::Opening opening);
    ~TemporaryFile();
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    /// Removes every temporary file as the process exits. No new one can be created while the returned lock
    /// is held.
    [[nodiscard]] static std::unique_lock<std::mutex> remove_all();

    const std::filesystem::path& path() const { return path_; }
    const Descriptor& descriptor() const { return descriptor_; }

private:
    std::filesystem::path path_;
    Descriptor descriptor_;
};

}  // namespace cleave
