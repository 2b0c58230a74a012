#pragma once

#include <filesystem>

#include "platform/descriptor.hpp"

namespace cleave {

/// From now on, Ctrl+C, a hang-up or a request to end removes every TemporaryFile and then ends the process
/// as that signal would, whatever its threads are waiting for. Call it before any other thread starts.
void clean_up_on_interruption();

/// A new hidden file in `folder`, removed at the end of the scope or on interruption if it is still there.
class TemporaryFile {
public:
    /// On failure the descriptor is negative and errno is set.
    TemporaryFile(const std::filesystem::path& folder, mode_t mode);
    ~TemporaryFile();
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    const std::filesystem::path& path() const { return path_; }
    const Descriptor& descriptor() const { return descriptor_; }

private:
    std::filesystem::path path_;
    Descriptor descriptor_;
};

}  // namespace cleave
