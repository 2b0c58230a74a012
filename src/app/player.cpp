#include "app/player.hpp"

#include <algorithm>

namespace cleave {
namespace {

constexpr int usual_samples = 256, most_samples = 16384;

/// Whether times measured for one still describe the other, as they do while a slider moves.
bool same_launches(const Prepared& a, const Prepared& b) {
    const auto same = [](const Launch& x, const Launch& y) {
        return x.source == y.source && x.stages == y.stages;
    };
    return a.variant == b.variant && a.run.plan().size == b.run.plan().size &&
           std::ranges::equal(a.run.plan().launches, b.run.plan().launches, same);
}

}  // namespace

Player::Player(Session& session, Presenter& presenter, std::optional<int> frame_limit, bool paused)
    : session_(session), presenter_(presenter), frame_limit_(frame_limit), paused_(paused) {}

bool Player::wants_frame() const {
    return session_.prepared() && !is_done() && (!paused_ || frame_limit_ || session_.prepared() != shown_);
}

void Player::begin_frame() {
    if (shown_ && session_.request().serial > shown_->serial)
        unshown_.try_emplace(session_.request().serial, frames_);
    if (in_flight_) return;
    if (session_.lacks_input() && std::exchange(shown_, nullptr)) timings_ = {};
    if (!wants_frame()) return skip_gap();
    const double elapsed_ms = since_begin_.lap_ms();
    if (!continuous_) {
        since_finish_ = {};
    } else if (!paused_) {
        seconds_ += elapsed_ms / 1000;
        ++frame_number_;
    }
    try {
        presenter_.begin(session_.prepared()->run, moment());
        in_flight_ = session_.prepared();
    } catch (const std::exception& error) {
        session_.fail(describe(error));
    }
}

bool Player::finish_frame(std::chrono::microseconds patience) {
    if (!in_flight_) return false;
    try {
        if (!presenter_.wait_for(patience)) return false;
        if (!shown_ || !same_launches(*shown_, *in_flight_)) reset_timings(*in_flight_);
        presenter_.finish(&timings_);
    } catch (const std::exception& error) {
        session_.fail(describe(error));
        in_flight_.reset();
        return false;
    }
    timings_.frame_ms.add(since_finish_.lap_ms());
    shown_ = std::exchange(in_flight_, nullptr);
    continuous_ = !paused_;
    ++frames_;
    for (; !unshown_.empty() && unshown_.begin()->first <= shown_->serial; unshown_.erase(unshown_.begin()))
        frames_to_show_.add(frames_ - unshown_.begin()->second);
    return true;
}

void Player::reset_timings(const Prepared& prepared) {
    const std::size_t capacity = std::clamp(frame_limit_.value_or(0), usual_samples, most_samples);
    timings_ = prepared.run.blank_timings(prepared.variant, capacity);
    for (const std::string& name : presenter_.step_names())
        timings_.steps.push_back({name, Samples(capacity)});
    timings_.steps.push_back({"draw", Samples(capacity)});
}

void Player::add_draw_time(double ms) {
    if (!timings_.steps.empty()) timings_.steps.back().ms.add(ms);
}

void Player::toggle_pause() {
    paused_ = !paused_;
    skip_gap();
}

}  // namespace cleave
