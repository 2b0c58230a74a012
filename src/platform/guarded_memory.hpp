#pragma once

#include <cstddef>

namespace cleave {

/// Zeroed memory between two large guard regions, so that an access out of bounds crashes the process. Memory
/// is protected in whole pages, so only one end of the data can touch its guard region.
class GuardedMemory {
public:
    /// Says which end of the data touches its guard region.
    enum class GuardedEnd { Start, End };

    GuardedMemory(std::size_t bytes, GuardedEnd flush);
    ~GuardedMemory();
    GuardedMemory(const GuardedMemory&) = delete;
    GuardedMemory& operator=(const GuardedMemory&) = delete;

    void* data() const { return data_; }

private:
    static constexpr std::size_t fence_bytes = std::size_t{256} << 20;

    std::size_t mapped_bytes_;
    std::byte* mapping_;
    std::byte* data_;
};

}  // namespace cleave
