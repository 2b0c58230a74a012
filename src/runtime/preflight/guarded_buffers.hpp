#pragma once

#include <list>
#include <vector>

#include "platform/guarded_memory.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// Allocates buffers that reveal out-of-bounds accesses. If the device works in the host's memory, one end of
/// each buffer touches a guard region, where any access kills the process. A GPU may ignore the guard, so on
/// a GPU the other end has a margin that is filled with a pattern, which an out-of-bounds write changes. To
/// guard both ends, run a plan once with each value of `flush`.
class GuardedBuffers {
public:
    GuardedBuffers(const Executor& executor, GuardedMemory::GuardedEnd flush);
    ~GuardedBuffers();
    GuardedBuffers(const GuardedBuffers&) = delete;
    GuardedBuffers& operator=(const GuardedBuffers&) = delete;

    /// Returns a picture that is cleared to zero. It must not outlive this object.
    DeviceImage allocate(const BufferLayout& layout);

    /// Returns whether every margin still holds its pattern. This waits for the queue.
    bool are_margins_intact() const;

private:
    /// The position of a margin within the allocation that also holds a picture.
    struct Margin {
        cl::Buffer whole;
        std::size_t offset;
    };

    const Executor& executor_;
    GuardedMemory::GuardedEnd flush_;
    std::list<GuardedMemory> memory_;
    std::vector<Margin> margins_;
};

}  // namespace cleave
