#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "runtime/device/executor.hpp"
#include "runtime/simulation/simulation_history.hpp"

namespace cleave {

/// A copy of a simulation in the host's memory, which is used to move it to another OpenCL context.
struct SavedSimulation {
    SimulationKey key;
    std::int64_t steps = 0;
    std::vector<BufferLayout> layouts;
    SimulationHistory history;
    std::vector<std::vector<std::byte>> contents;
};

/// Holds the states of a simulation on the device. It outlives any one plan, and runners whose plans have the
/// same states share it. Hold its lock while calling a function that is not const.
class Simulation {
public:
    /// `earlier` is the same simulation at another size, or null. Its states are resampled when this
    /// simulation is first used. That cannot be done now, because a runner may still be stepping them.
    Simulation(Executor& executor, const Catalogue& catalogue, const Plan& plan,
               std::shared_ptr<Simulation> earlier);

    /// Restores a saved simulation. The result fits no plan, and can only be another simulation's `earlier`.
    Simulation(Executor& executor, const SavedSimulation& saved);

    /// Returns whether the plan can continue from these states, after resampling them if necessary.
    bool is_continued_by(const Plan& plan) const;
    /// Returns whether the plan can continue from these states as they are.
    bool fits(const Plan& plan) const;

    /// Returns the number of steps taken so far. This is thread-safe.
    std::int64_t steps() const { return steps_; }

    /// Returns a copy of the history. This is thread-safe, and never waits for a frame.
    SimulationHistory history() const;
    void set_history(SimulationHistory history);

    [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    /// Takes over the values of the earlier simulation, if there is one, and returns whether the states now
    /// have values. If they do not, the caller must write their first values and then call `start`.
    bool inherit_values();
    void start() { has_values_ = true; }
    /// Discards the values and the history, so that the simulation starts again.
    void forget();
    void finish_step();

    const DeviceImage& now(std::size_t state) const { return states_[state].now; }
    const DeviceImage& next(std::size_t state) const { return states_[state].next; }

    /// Returns a copy in the host's memory, or null if the simulation has not started. This waits for the
    /// device.
    std::shared_ptr<const SavedSimulation> save();

private:
    /// The two buffers of one state, and the kernel that fills it from the earlier simulation.
    struct State {
        DeviceImage now, next;
        cl::Kernel resample;
    };

    Executor& executor_;
    SimulationKey key_;
    std::vector<BufferLayout> layouts_;
    std::vector<State> states_;
    std::shared_ptr<Simulation> earlier_;
    bool has_values_ = false;
    const bool is_saved_ = false;
    std::atomic<std::int64_t> steps_ = 0;
    std::mutex mutex_;
    SimulationHistory history_;
    mutable std::mutex history_mutex_;
};

}  // namespace cleave
