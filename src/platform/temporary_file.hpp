#pragma once

#include <filesystem>
#include <mutex>

#include "platform/descriptor.hpp"

namespace cleave {

/// A new hidden file in `folder`, removed at the end of the scope or on interruption if it is still there.
class TemporaryFile {
public:
    /// On failure the descriptor is negative and errno is set.
    TemporaryFile(const std::filesystem::path& folder, Descriptor::Opening opening);
    ~TemporaryFile();
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    /// On the way out of the process. No more are made while the lock is held.
    [[nodiscard]] static std::unique_lock<std::mutex> remove_all();

    const std::filesystem::path& path() const { return path_; }
    const Descriptor& descriptor() const { return descriptor_; }

private:
    std::filesystem::path path_;
    Descriptor descriptor_;
};

}  // namespace cleave
