#pragma once

#include <atomic>
#include <mutex>

#include "catalogue/catalogue.hpp"
#include "runtime/device/executor.hpp"
#include "runtime/simulation/simulation_history.hpp"

namespace cleave {

/// A simulation in the host's memory, on its way to another context.
struct SavedSimulation {
    SimulationKey key;
    std::int64_t steps = 0;
    std::vector<BufferLayout> layouts;
    SimulationHistory history;
    std::vector<std::vector<std::byte>> contents;
};

/// The states of a plan, which outlive it: runs with the same states share one of these.
/// Hold its lock to use what is not const.
class Simulation {
public:
    /// `earlier` has states of other sizes. They are resampled when this is first used, not before, as a
    /// run may be stepping them still.
    Simulation(Executor& executor, const Catalogue& catalogue, const Plan& plan,
               std::shared_ptr<Simulation> earlier);

    /// One that fits no plan, and can only be another's `earlier`.
    Simulation(Executor& executor, const SavedSimulation& saved);

    /// Whether the plan can go on from this one's states, and whether it can do so as they are.
    bool is_continued_by(const Plan& plan) const;
    bool fits(const Plan& plan) const;

    /// Any thread may ask. It is 0 until the first step.
    std::int64_t steps() const { return steps_; }

    /// Any thread may ask, and none has to wait for a frame.
    SimulationHistory history() const;
    void set_history(SimulationHistory history);

    [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    /// Returns whether the states have values. If not, they must be given their first, and `start` called.
    bool take_up();
    void start() { has_values_ = true; }
    void forget();
    void finish_step();

    const DeviceImage& now(std::size_t state) const { return states_[state].now; }
    const DeviceImage& next(std::size_t state) const { return states_[state].next; }

    /// Waits for the device. Null before the start.
    std::shared_ptr<const SavedSimulation> save();

private:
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
