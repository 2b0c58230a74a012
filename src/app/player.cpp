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
    return session_.prepared() && !is_done() &&
           (!paused_ || frame_limit_ || session_.prepared() != shown_ || deck_.is_ahead_of(*shown_));
}

void Player::follow_inputs() {
    if (deck_.load(holds_camera_ ? std::span(session_.request().inputs) : std::span<const Input>()))
        seconds_ = 0;
}

void Player::advance_deck() {
    try {
        deck_.advance(seconds_, paused_);
    } catch (const std::exception& error) {
        session_.report(describe(error));
    }
}

// A video's frames have the numbers and times that `render` gives them.
Moment Player::moment() const {
    const Playback* video = deck_.lead();
    if (video == nullptr || video->footage().is_live()) return {static_cast<float>(seconds_), frame_number_};
    const int frame = std::max(0, video->frame());
    return {static_cast<float>(frame / video->footage().timing.rate.value()),
            static_cast<std::uint32_t>(frame)};
}

void Player::seek(int frame) {
    const Playback* video = deck_.lead();
    if (video == nullptr || video->footage().is_live()) return;
    const Footage& footage = video->footage();
    frame = (frame % footage.frames + footage.frames) % footage.frames;
    seconds_ = (footage.timing.seconds_at(frame) + footage.timing.seconds_at(frame + 1)) / 2;
    skip_gap();
}

void Player::begin_frame() {
    if (shown_ && session_.request().serial > shown_->serial)
        unshown_.try_emplace(session_.request().serial, frames_);
    if (in_flight_) return;
    if (session_.lacks_input() && std::exchange(shown_, nullptr)) timings_ = {};
    follow_inputs();
    if (paused_) advance_deck();
    if (!wants_frame()) return skip_gap();
    const double elapsed_ms = since_begin_.lap_ms();
    if (!continuous_) {
        since_finish_ = {};
    } else if (!paused_) {
        seconds_ += elapsed_ms / 1000;
        ++frame_number_;
    }
    if (!paused_) advance_deck();
    try {
        deck_.feed(session_.prepared());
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
    if (paused_) seek(static_cast<int>(moment().frame));  // the clock may be ahead of the decoder
    skip_gap();
}

}  // namespace cleave
