#pragma once

#include "runtime/plan_runner.hpp"

namespace cleave {

/// Keeps a simulation's history: it widens the automatic ranges, and notices a state that blows up. It looks
/// at fixed steps, so the history does not depend on how the steps fall into frames.
class SimulationMonitor {
public:
    /// Draws, from the simulation's states, a picture whose range is followed.
    struct RangeProbe {
        RangeKey range;
        ValueRanges first;  ///< what the range covers from the start
        std::shared_ptr<PlanRunner> run;
        std::function<ValueRanges()> measure;
    };

    /// It may build a kernel, so make it where the plan's run is made.
    SimulationMonitor(Executor& executor, const Catalogue& catalogue, const Plan& plan,
                      std::vector<RangeProbe> probes);

    // For these, hold the simulation's lock.
    bool is_due(const Simulation& simulation) const;
    /// Waits for the device.
    void look(Simulation& simulation, const LaunchInputs& launch_inputs);
    /// The same for the states alone, at any step.
    void check_states(Simulation& simulation);

private:
    bool is_range_due(const Simulation& simulation, const RangeProbe& probe) const;
    bool is_check_due(const Simulation& simulation) const;

    const Executor& executor_;
    Strings states_;
    std::vector<RangeProbe> probes_;
    std::int64_t steps_per_range_, steps_per_check_;
    std::map<RangeKey, std::int64_t> measured_at_;
    cl::Kernel count_finite_;
    cl::Buffer counts_;
};

}  // namespace cleave
