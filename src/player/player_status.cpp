#include "player/player_status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace cleave {
namespace {

double mean(const RecentSamples& samples) {
    const auto& values = samples.values();
    return values.empty() ? 0
                          : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

DeviceRace::Side side_of(const DeviceSession& device_session) {
    const RecentFrameTimes& costs = device_session.player.costs();
    if (device_session.picture() == nullptr) return {label_of(device_session.device())};
    return {label_of(device_session.device()), costs.computing.summary()->median,
            costs.transfer.summary()->median, 1000 / mean(costs.interval)};
}

}  // namespace

std::string label_of(const Device& device) {
    return fmt::format("{}  {}", device.is_cpu() ? "CPU" : "GPU", device.name);
}

DeviceLoad device_load_of(const Player& player) {
    constexpr double long_frame_ms = 500, saturated = 0.9;
    if (player.running_ms() > long_frame_ms) return {1, "nothing"};
    if (player.shown() == nullptr) return {0, "a pipeline"};
    if (player.is_paused()) return {0, "you"};
    const RecentFrameTimes& costs = player.costs();
    const double frame = mean(costs.interval), kernels = mean(costs.kernels),
                 busy = std::min(1.0, kernels / frame);
    const double computing = mean(costs.computing), transfer = mean(costs.transfer),
                 drawing = mean(costs.drawing);
    using Wait = std::pair<double, const char*>;
    const std::array waits{Wait{computing - kernels, "launches"}, Wait{transfer, "transfers"},
                           Wait{drawing, "drawing"},
                           Wait{frame - computing - transfer - drawing, "the display"}};
    return {busy, busy > saturated ? "nothing" : std::ranges::max(waits, {}, &Wait::first).second};
}

std::optional<SimulationProgress> simulation_progress_of(const Player& player) {
    if (player.shown() == nullptr || !player.shown()->run.simulation()) return std::nullopt;
    const PlanRunner& run = player.shown()->run;
    const bool may_lag = !player.is_paused() && run.plan().step_rate > 0;
    const SimulationHistory history = run.simulation()->history();
    SimulationProgress progress{
        run.simulation()->steps(),
        may_lag ? std::min(1.0, 1000 * StepClock::longest_frame_s / mean(player.costs().interval)) : 1,
        history.copied_steps};
    // Values grow for a while before they overflow, so the newest copy may already be beyond saving.
    if (const auto& copies = history.copied_steps; !history.blow_up.empty() && !copies.empty())
        progress.before_blow_up = copies[copies.size() > 1 ? copies.size() - 2 : 0];
    return progress;
}

std::optional<DeviceRace> device_race_of(const SessionSet& sessions) {
    const DeviceSession *active = &sessions.active(), *second_device = sessions.second_device();
    if (second_device == nullptr) return std::nullopt;
    return {{{side_of(*active), side_of(*second_device)},
             active->device().is_cpu() && second_device->device().is_cpu()}};
}

}  // namespace cleave
