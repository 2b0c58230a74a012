#include "runtime/simulation/simulation_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>

namespace cleave {
namespace {

/// A large state is checked at only `counting_items * samples_per_item` pixels, which takes microseconds.
constexpr std::size_t counting_items = 256, samples_per_item = 64;

/// In a large state, fewer finite samples than this say nothing about the other pixels.
constexpr double min_finite_samples = 16;

std::int64_t steps_in(double seconds, double step_rate) {
    return std::max<std::int64_t>(1, std::llround(seconds * (step_rate > 0 ? step_rate : 60)));
}

/// Returns the number of channels that can be infinite or NaN.
int float_channels(const BufferLayout& layout) {
    const bool has_floats = layout.format != Format::Rgba8 && !is_integer_format(layout.format) &&
                            (layout.precision == Precision::Full || layout.precision == Precision::Half);
    return has_floats ? channels_of(layout.format) : 0;
}

std::string blow_up_text(const std::string& state, std::int64_t last_good, std::int64_t step) {
    return fmt::format(
        "the state '{}' blew up {} step {}: most of its values that were finite are now infinite or NaN. A "
        "smaller time step often keeps a simulation stable",
        state, last_good + 1 == step ? "at" : "at about", (last_good + 1 + step) / 2);
}

}  // namespace

SimulationMonitor::SimulationMonitor(Executor& executor, const Catalogue& catalogue, const Plan& plan,
                                     std::vector<RangeProbe> probes, bool keeps_copies)
    : executor_(executor),
      states_(strings_of(plan.states, &PlannedState::name)),
      probes_(std::move(probes)),
      steps_per_range_(steps_in(1.0 / 60, plan.step_rate)),
      steps_per_check_(steps_in(1.0 / 8, plan.step_rate)),
      steps_per_copy_(keeps_copies ? std::optional(steps_in(2, plan.step_rate)) : std::nullopt),
      count_finite_(executor.programs().kernel(
          fmt::format("#define SAMPLES {}\n{}", samples_per_item, catalogue.engine_source("count_finite.cl")),
          "count_finite")),
      counts_(executor.context(), CL_MEM_WRITE_ONLY, states_.size() * counting_items * sizeof(cl_uint4)) {}

bool SimulationMonitor::is_range_due(const Simulation& simulation, const RangeProbe& probe) const {
    const SimulationHistory history = simulation.history();
    if (!history.ranges.contains(probe.range)) return true;
    if (history.resumed_step == simulation.steps()) return false;
    const auto last = measured_at_.find(probe.range);
    return simulation.steps() % steps_per_range_ == 0 &&
           (last == measured_at_.end() || last->second != simulation.steps());
}

bool SimulationMonitor::is_check_due(const Simulation& simulation) const {
    return simulation.steps() % steps_per_check_ == 0 &&
           simulation.history().checked_step != simulation.steps();
}

bool SimulationMonitor::is_due(const Simulation& simulation) const {
    return is_check_due(simulation) || std::ranges::any_of(probes_, [&](const RangeProbe& probe) {
               return is_range_due(simulation, probe);
           });
}

void SimulationMonitor::update(Simulation& simulation, const LaunchInputs& launch_inputs) {
    // Each value of a slider in the window may add a range, so their number is limited.
    constexpr std::size_t max_ranges = 64;
    for (const RangeProbe& probe : probes_) {
        if (!is_range_due(simulation, probe)) continue;
        SimulationHistory history = simulation.history();
        if (history.ranges.size() > max_ranges + probes_.size()) history.ranges.clear();
        ValueRanges& range = history.ranges.try_emplace(probe.range, probe.first).first->second;
        // The initial values are never displayed, because frame 0 already includes a step.
        if (simulation.steps() > 0) {
            probe.run->draw_while_locked(launch_inputs);
            range.include(probe.measure());
        }
        measured_at_[probe.range] = simulation.steps();
        simulation.set_history(std::move(history));
    }
    if (is_check_due(simulation)) check_states(simulation);
}

void SimulationMonitor::check_states(Simulation& simulation) {
    SimulationHistory history = simulation.history();
    const std::int64_t last_good = std::exchange(history.checked_step, simulation.steps());
    if (last_good == history.checked_step) return;
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const BufferLayout& layout = simulation.now(i).layout;
        const auto [row_step, pixel_step, channel_step] = layout.steps();
        set_arguments(count_finite_, 0, simulation.now(i).buffer, layout.precision == Precision::Half ? 1 : 0,
                      float_channels(layout), row_step, pixel_step, channel_step, layout.size.width,
                      layout.size.height, counts_, static_cast<int>(i * counting_items));
        executor_.launch(count_finite_, {counting_items, 1}, {32, 1});
    }
    std::vector<cl_uint4> counts(states_.size() * counting_items);
    executor_.queue().enqueueReadBuffer(counts_, CL_TRUE, 0, counts.size() * sizeof(cl_uint4), counts.data());

    history.max_finite_share.resize(states_.size());
    // NaN may take many seconds to spread over half of a state, and a copy from that time would be of no use.
    bool is_sound = true;
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const std::size_t area = simulation.now(i).layout.size.area(),
                          samples = std::min(area, counting_items * samples_per_item);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            double share = 0;
            for (const cl_uint4& count : std::span(counts).subspan(i * counting_items, counting_items))
                share += count.s[channel] / static_cast<double>(samples);
            double& max_share = history.max_finite_share[i][channel];
            max_share = std::max(max_share, share);
            is_sound = is_sound && share >= max_share;
            const bool is_sure =
                samples == area || max_share * static_cast<double>(samples) >= min_finite_samples;
            if (is_sure && share < max_share / 2 && history.blow_up.empty())
                history.blow_up = blow_up_text(states_[i], last_good, history.checked_step);
        }
    }
    const bool is_copy_due = steps_per_copy_ && is_sound && history.blow_up.empty() &&
                             (history.copied_steps.empty() ||
                              simulation.steps() >= history.copied_steps.back() + *steps_per_copy_);
    simulation.set_history(std::move(history));
    if (is_copy_due) simulation.keep_copy();
}

}  // namespace cleave
