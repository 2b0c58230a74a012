#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "runtime/device/executor.hpp"
#include "runtime/simulation/simulation_history.hpp"

namespace cleave {

/// Keeps the last few copies of a simulation's states on the device, so that the user can go back to one.
/// Together they take at most 256 MiB, and at most an eighth of the device's memory.
class RecentCopies {
public:
    /// All of a simulation at one step.
    struct Copy {
        std::int64_t steps = 0;
        SimulationHistory history;
        std::vector<DeviceImage> states;
    };

    /// Enqueues a copy of the states, which replaces the oldest copy if there is no room. This does nothing
    /// if even one copy would be too large.
    void add(const Executor& executor, const Copy& running);

    /// Drops the copies of later steps, and returns the copy of that step, or null if there is none.
    const Copy* go_back_to(std::int64_t steps);

    /// Returns the step count of each copy, oldest first.
    std::vector<std::int64_t> steps() const;

private:
    std::deque<Copy> copies_;
};

}  // namespace cleave
