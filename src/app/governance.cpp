#include "app/governance.hpp"

#include <cmath>

namespace cleave {
namespace {

constexpr double target_on_cpu = 30;

Governor::Sample sample_of(const Player& player, double target_fps) {
    const FrameCosts& costs = player.costs();
    const double rate = player.shown()->run.plan().step_rate;
    return {costs.picture + costs.step * (rate > 0 ? rate / target_fps : 1),
            costs.transfer.values().back() + costs.drawing.summary().value_or(Summary{}).median,
            costs.interval.values().back(), player.moment().time};
}

/// What the request runs with, of all that its chain lets the governor change.
std::string choice_in(const Request& governed, const Request& asked) {
    const Latitude& latitude = *asked.chain.latitude;
    Names parts;
    if (latitude.least_resolution < 1)
        parts.push_back(
            fmt::format("{:.0f}% size", 100.0 * governed.sizing.bounds.width / asked.sizing.bounds.width));
    for (const Latitude::Knob& knob : latitude.knobs)
        if (const double* value = std::get_if<double>(governed.chain.value_at(knob.address)))
            parts.push_back(fmt::format("{} {:.{}g}", knob.address.parameter, *value, *value < 100 ? 3 : 9));
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

double Governance::target_for(const Ensemble& ensemble) const {
    return target_fps_.value_or(ensemble.front().device().is_cpu() ? target_on_cpu : monitor_fps_);
}

Governance::Post* Governance::post_of(const Act& act) {
    const Request& request = act.session.request();
    if (!request.is_governed()) return nullptr;
    std::string key = fmt::format("{} {} {}", act.session.document().pipeline(), act.device().index,
                                  request.chain.latitude->least_resolution);
    for (const Latitude::Knob& knob : request.chain.latitude->knobs)
        key += fmt::format(" {} {} {}", knob.least, knob.usual, knob.most);
    return &posts_.try_emplace(key, Post{Governor(*request.chain.latitude)}).first->second;
}

void Governance::govern(Ensemble& ensemble, double monitor_fps, bool is_fair) {
    monitor_fps_ = monitor_fps;
    const double target =
        ensemble.rival() != nullptr ? 0 : std::min(target_for(ensemble), is_capped_ ? monitor_fps : HUGE_VAL);
    for (Act* act : ensemble.acts()) {
        const Post* post = post_of(*act);
        act->session.set_effort(post != nullptr && target > 0 ? post->governor.effort() : Effort{});
    }
    const Act& act = ensemble.front();
    Post* post = post_of(act);
    if (post == nullptr || target == 0 || !is_fair || act.player.is_paused() || act.session.is_preparing() ||
        act.player.shown() != act.session.prepared().get())
        return;
    const Size bounds = act.session.request().sizing.bounds;
    if (post->bounds != bounds || post->target_fps != target) post->governor.reconsider();
    post->bounds = bounds;
    post->target_fps = target;
    const int before = post->governor.changes();
    post->governor.observe(sample_of(act.player, target), target);
    changes_ += post->governor.changes() - before;
}

std::optional<ui::Governing> Governance::describe(const Ensemble& ensemble) const {
    const Session& session = ensemble.front().session;
    const Request& request = session.request();
    if (!request.chain.latitude) return std::nullopt;
    if (request.sizing.exact) return {{0, "Off, as --size was given"}};
    if (ensemble.rival() != nullptr) return {{0, "Off, so that both devices do the same work"}};
    return {{target_for(ensemble), choice_in(session.governed(), request)}};
}

}  // namespace cleave
