#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/plan_runner.hpp"

namespace cleave {

/// Updates a simulation's history: it widens the automatic ranges, and detects a state that blows up. It
/// measures at fixed steps, so the history does not depend on how the steps are divided among frames.
class SimulationMonitor {
public:
    /// Draws a picture from the simulation's states, and measures that picture's range.
    struct RangeProbe {
        RangeKey range;
        ValueRanges first;  ///< the initial range
        std::shared_ptr<PlanRunner> run;
        std::function<ValueRanges()> measure;
    };

    /// This may build a kernel, so call it on the thread that creates the plan's runner. If
    /// `keeps_copies` is set, the states are copied every two simulated seconds for as long as they are
    /// sound.
    SimulationMonitor(Executor& executor, const Catalogue& catalogue, const Plan& plan,
                      std::vector<RangeProbe> probes, bool keeps_copies = false);

    // The caller must hold the simulation's lock for these three functions.
    bool is_due(const Simulation& simulation) const;
    /// Takes the measurements that are due. This waits for the device.
    void update(Simulation& simulation, const LaunchInputs& launch_inputs);
    /// Checks the states for a blow-up, whether or not that is due. This waits for the device.
    void check_states(Simulation& simulation);

private:
    bool is_range_due(const Simulation& simulation, const RangeProbe& probe) const;
    bool is_check_due(const Simulation& simulation) const;

    const Executor& executor_;
    Strings states_;
    std::vector<RangeProbe> probes_;
    std::int64_t steps_per_range_, steps_per_check_;
    std::optional<std::int64_t> steps_per_copy_;
    std::map<RangeKey, std::int64_t> measured_at_;
    cl::Kernel count_finite_;
    cl::Buffer counts_;
};

}  // namespace cleave
