#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "runtime/device/executor.hpp"
#include "runtime/simulation/recent_copies.hpp"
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

/// Returns the time of the first frame that shows a simulation after that many steps. With one step in each
/// frame, it assumes 60 frames a second.
double time_after_steps(const Plan& plan, std::int64_t steps);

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

    /// These ask for a change that the next frame makes before its steps. They are thread-safe, and never
    /// wait for a frame. `steps` is one of the history's `copied_steps`.
    void ask_to_reset(std::size_t state);
    void ask_to_go_back(std::int64_t steps);

    /// Returns how often the states have been changed other than by a step. This is thread-safe.
    int changes() const { return changes_; }

    /// Returns true once after each call of `resume`. This is thread-safe.
    bool take_resumed() { return has_resumed_.exchange(false); }

    [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    /// Takes over the values of the earlier simulation, if there is one, and returns whether the states now
    /// have values. If they do not, the caller must write their first values and then call `start`.
    bool inherit_values();
    void start() { has_values_ = true; }
    /// Continues from values that the caller has written to the states.
    void resume(std::int64_t steps, SimulationHistory history);
    /// Makes the changes that have been asked for. `write_first_values` must enqueue the writing of every
    /// state's first value to `now`.
    void make_asked_changes(const std::function<void()>& write_first_values);
    /// Enqueues a copy of the states, which the simulation can later go back to.
    void keep_copy();
    /// Discards the values and the history, so that the simulation starts again.
    void forget();
    void finish_step();

    /// This is thread-safe.
    const BufferLayout& layout(std::size_t state) const { return layouts_[state]; }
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

    /// The changes that the next frame is to make.
    struct AskedChanges {
        std::optional<std::int64_t> back_to;
        std::set<std::size_t> resets;
    };

    void go_back(std::int64_t steps);
    void reset(const std::set<std::size_t>& wanted, const std::function<void()>& write_first_values);

    Executor& executor_;
    SimulationKey key_;
    std::vector<BufferLayout> layouts_;
    std::vector<State> states_;
    std::shared_ptr<Simulation> earlier_;
    bool has_values_ = false;
    const bool is_saved_ = false;
    std::atomic<std::int64_t> steps_ = 0;
    std::mutex mutex_;
    RecentCopies copies_;
    std::atomic<int> changes_ = 0;
    std::atomic<bool> has_resumed_ = false;
    SimulationHistory history_;
    AskedChanges asked_;
    mutable std::mutex history_mutex_;  // guards `history_` and `asked_`
};

}  // namespace cleave
