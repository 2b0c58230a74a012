#pragma once

#include <cstddef>

namespace cleave {

/// Zeroed memory between two wide stretches that kill the process if they are touched. Memory comes in
/// pages, so only one end of it can lie right against its fence.
class FencedMemory {
public:
    enum class Flush { Start, End };

    FencedMemory(std::size_t bytes, Flush flush);
    ~FencedMemory();
    FencedMemory(const FencedMemory&) = delete;
    FencedMemory& operator=(const FencedMemory&) = delete;

    void* data() const { return data_; }

private:
    static constexpr std::size_t fence_bytes = std::size_t{256} << 20;

    std::size_t mapped_bytes_;
    std::byte* mapping_;
    std::byte* data_;
};

}  // namespace cleave
