#pragma once

#include <list>

#include "platform/fenced_memory.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// Buffers that give a stray access away. Where kernels work in the host's memory, one end of each lies
/// against a fence that kills the process. A GPU may ignore that, so there the other end has a margin with a
/// pattern in it, which a stray write spoils. Run a plan with each end flush, to guard both.
class GuardedBuffers {
public:
    GuardedBuffers(const Executor& executor, FencedMemory::Flush flush);
    ~GuardedBuffers();
    GuardedBuffers(const GuardedBuffers&) = delete;
    GuardedBuffers& operator=(const GuardedBuffers&) = delete;

    /// Cleared to zero. It must not outlive this.
    DeviceImage allocate(BufferLayout layout);

    /// Waits for the queue.
    bool are_margins_intact() const;

private:
    struct Margin {
        cl::Buffer whole;
        std::size_t offset;
    };

    const Executor& executor_;
    FencedMemory::Flush flush_;
    std::list<FencedMemory> memory_;
    std::vector<Margin> margins_;
};

}  // namespace cleave
