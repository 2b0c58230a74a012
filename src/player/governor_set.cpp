#include "player/governor_set.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <variant>

namespace cleave {
namespace {

constexpr double target_on_cpu = 30;

Governor::Sample sample_of(const Player& player, double target_fps) {
    const RecentFrameTimes& costs = player.costs();
    const double rate = player.shown()->run.plan().step_rate;
    return {costs.picture + costs.step * (rate > 0 ? rate / target_fps : 1),
            costs.transfer.values().back() + costs.drawing.summary().value_or(SampleSummary{}).median,
            costs.interval.values().back(), player.frame_inputs().time};
}

/// Returns text that lists the current value of everything that the governor may change.
std::string describe_choice(const Request& governed, const Request& requested) {
    const QualityBounds& quality_bounds = *requested.chain.quality_bounds;
    Strings parts;
    if (quality_bounds.least_resolution < 1)
        parts.push_back(fmt::format("{:.0f}% size",
                                    100.0 * governed.sizing.bounds.width / requested.sizing.bounds.width));
    for (const QualityBounds::GovernedParameter& parameter : quality_bounds.parameters)
        if (const double* value = std::get_if<double>(governed.chain.value_at(parameter.address)))
            parts.push_back(
                fmt::format("{} {:.{}g}", parameter.address.parameter, *value, *value < 100 ? 3 : 9));
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

double GovernorSet::target_for(const SessionSet& sessions) const {
    return target_fps_.value_or(sessions.active().device().is_cpu() ? target_on_cpu : monitor_fps_);
}

GovernorSet::GovernorState* GovernorSet::state_of(const DeviceSession& device_session) {
    const Request& request = device_session.session.workspace().request();
    if (!request.is_governed() || request.keeps_sizing) return nullptr;
    std::string key =
        fmt::format("{} {} {}", device_session.session.workspace().document().pipeline(),
                    device_session.device().index, request.chain.quality_bounds->least_resolution);
    for (const QualityBounds::GovernedParameter& parameter : request.chain.quality_bounds->parameters)
        key += fmt::format(" {} {} {}", parameter.least, parameter.usual, parameter.most);
    return &states_.try_emplace(key, GovernorState{Governor(*request.chain.quality_bounds)}).first->second;
}

void GovernorSet::govern(SessionSet& sessions, double monitor_fps, bool has_valid_sample) {
    monitor_fps_ = monitor_fps;
    const double target =
        sessions.second_device() != nullptr
            ? 0
            : std::min(target_for(sessions), is_capped_by_monitor_ ? monitor_fps : HUGE_VAL);
    for (DeviceSession* each : sessions.all()) {
        const GovernorState* state = state_of(*each);
        each->session.set_quality(state != nullptr && target > 0 ? state->governor.quality()
                                                                 : QualityLevel{});
    }
    const DeviceSession& active = sessions.active();
    GovernorState* state = state_of(active);
    if (state == nullptr || target == 0 || !has_valid_sample || active.player.is_paused() ||
        active.session.is_preparing() || active.player.shown() != active.session.prepared().get())
        return;
    // A variable's picture says nothing of what the chain costs, and a new size would disturb a simulation.
    if (active.session.is_showing_variable()) return;
    const Size bounds = active.session.workspace().request().sizing.bounds;
    if (state->bounds != bounds || state->target_fps != target) state->governor.reset_history();
    state->bounds = bounds;
    state->target_fps = target;
    const int before = state->governor.changes();
    state->governor.observe(sample_of(active.player, target), target);
    changes_ += state->governor.changes() - before;
}

std::optional<GovernorStatus> GovernorSet::describe(const SessionSet& sessions) const {
    const Session& session = sessions.active().session;
    const Request& request = session.workspace().request();
    if (!request.chain.quality_bounds) return std::nullopt;
    if (request.keeps_sizing) return {{0, "Off until Reset, to keep the checkpoint's size"}};
    if (request.sizing.exact) return {{0, "Off, as --size was given"}};
    if (sessions.second_device() != nullptr) return {{0, "Off, so that both devices do the same work"}};
    return {{target_for(sessions), describe_choice(session.governed_request(), request)}};
}

}  // namespace cleave
