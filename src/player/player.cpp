#include "player/player.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "engine/checkpoint/transfer.hpp"

namespace cleave {
namespace {

constexpr int default_samples = 256, max_samples = 16384;
constexpr double outdated_after_ms = 500;

/// Returns whether timings measured for one run also describe the other, as they do while a slider moves.
bool same_launches(const PreparedRun& a, const PreparedRun& b) {
    return a.variant == b.variant && a.run.plan().size == b.run.plan().size &&
           a.run.plan().has_same_code_as(b.run.plan());
}

}  // namespace

Player::Player(Session& session, Presenter& presenter, bool paused)
    : session_(session), presenter_(presenter), paused_(paused) {}

bool Player::wants_frame() const {
    const auto& prepared = session_.prepared();
    if (!prepared || is_done() || prepared->serial < first_serial_) return false;
    return !paused_ || frame_limit_ || steps_once_ || restarts_ || redraws_ ||
           (prepared != cancelled_.lock() && (prepared != shown_ || videos_.is_ahead_of(*shown_)));
}

void Player::load_videos() {
    if (videos_.load(holds_camera_ ? std::span(session_.workspace().request().inputs)
                                   : std::span<const Input>()))
        seconds_ = 0;
}

void Player::advance_videos() {
    try {
        videos_.advance(seconds_, paused_);
    } catch (const std::exception& error) {
        session_.messages().set_error(as_error(error));
    }
}

// A video's frames get the same numbers and times as `cleave render` gives them.
FrameInputs Player::frame_inputs() const {
    const Playback* video = videos_.lead();
    if (video == nullptr || video->frame_source().is_live()) return {seconds_, frame_number_};
    const int frame = std::max(0, video->frame());
    return {frame / video->frame_source().timing.rate.value(), static_cast<std::uint32_t>(frame)};
}

void Player::seek(int frame) {
    const Playback* video = videos_.lead();
    if (video == nullptr || video->frame_source().is_live()) return;
    const FrameSource& frame_source = video->frame_source();
    forget_replay();
    move_to((frame % frame_source.frames + frame_source.frames) % frame_source.frames);
}

void Player::move_to(std::uint32_t frame) {
    if (const Playback* video = videos_.lead()) {
        const auto& timing = video->frame_source().timing;
        const auto number = static_cast<int>(frame);
        seconds_ = (timing.seconds_at(number) + timing.seconds_at(number + 1)) / 2;
    } else {
        seconds_ = std::max(0.0, seconds_ + (static_cast<double>(frame) - frame_number_) / 60);
        frame_number_ = frame;
        redraws_ = true;
    }
    discard_elapsed_time();
}

void Player::forget_replay() {
    replay_end_.reset();
    replayed_.reset();
}

// A simulation and a camera cannot go back.
bool Player::lacks_earlier_frames() const {
    const Playback* video = videos_.lead();
    return paused_ && shown_ && shown_ != replayed_.lock() && shown_->is_animated() &&
           !shown_->run.simulation() && (video == nullptr || !video->frame_source().is_live()) &&
           !shown_->run.frame_history()->is_complete();
}

// After a seek, a dropped frame or an edit, the earlier frames that a run has kept are not the right ones. A
// paused picture must be exact, so the player goes back and draws each frame that the picture looks back on.
void Player::replay_earlier_frames() {
    if (wants_frame() || videos_.is_behind()) return;
    const std::uint32_t frame = frame_inputs().frame;
    if (replay_end_) {
        if (frame < *replay_end_) return move_to(frame + 1);
        replay_end_.reset();
    } else if (lacks_earlier_frames()) {
        replayed_ = shown_;
        replay_end_ = frame;
        move_to(frame - std::min<std::uint32_t>(frame, shown_->run.plan().earlier_frames));
    }
}

void Player::begin_frame() {
    if (shown_ && session_.workspace().request().serial > shown_->serial)
        unshown_.try_emplace(session_.workspace().request().serial, frames_);
    // A slow frame is not worth waiting for once a newer run is ready.
    if (running_ms() > outdated_after_ms && session_.prepared() != in_flight_) presenter_.cancel();
    if (in_flight_) return;
    if (session_.workspace().lacks_input() && std::exchange(shown_, nullptr)) timings_ = {};
    load_videos();
    if (paused_) advance_videos();
    if (paused_) replay_earlier_frames();
    if (!wants_frame()) return discard_elapsed_time();
    const double elapsed_s = since_begin_.lap_ms() / 1000;
    if (!continuous_) since_finish_ = {};
    try {
        PlanRunner& run = session_.prepared()->run;
        if (run.simulation() && run.simulation()->take_resumed()) {
            set_clock_to_step(run.plan(), run.simulation()->steps());
            probe_history_ = {};
        }
        redraws_ = false;
        last_inputs_ = next_frame_inputs(run, elapsed_s);
        videos_.feed(session_.prepared());
        presenter_.begin(run, last_inputs_);
        in_flight_ = session_.prepared();
        cancelled_.reset();
    } catch (const std::exception& error) {
        session_.fail(as_error(error));
    }
}

FrameInputs Player::next_frame_inputs(const PlanRunner& run, double elapsed_s) {
    const double rate = run.simulation() ? run.plan().step_rate : 0;
    const bool restarts = std::exchange(restarts_, false), steps_once = std::exchange(steps_once_, false);
    const bool starts = restarts || (run.simulation() && run.simulation()->steps() == 0);
    if (is_racing_) elapsed_s = 1.0 / 60;
    if (steps_once || paused_ || !continuous_) elapsed_s = !steps_once ? 0 : 1 / (rate > 0 ? rate : 60);
    if (restarts || (starts && videos_.lead() == nullptr)) {
        seconds_ = frame_number_ = 0;
    } else if (elapsed_s > 0) {
        seconds_ += elapsed_s;
        ++frame_number_;
    }
    if (!paused_ || restarts) advance_videos();

    FrameInputs next = frame_inputs();
    next.restarts = restarts;
    next.steps = starts || steps_once ? 1 : steps_due(run, elapsed_s, next.frame != last_inputs_.frame);
    const bool is_stepped = run.simulation() && rate > 0;
    next.pointer = is_stepped && next.steps == 0
                       ? last_inputs_.pointer
                       : pointer_.after(is_stepped ? static_cast<double>(next.steps) / rate : elapsed_s);
    return next;
}

std::int64_t Player::steps_due(const PlanRunner& run, double elapsed_s, bool is_new_frame) {
    if (!run.simulation()) return 0;
    if (run.plan().step_rate == 0) return is_new_frame ? 1 : 0;
    if (elapsed_s == 0) return 0;
    return is_racing_ ? benchmark_frame(run.plan(), 0).steps
                      : step_clock_.steps_after(elapsed_s, run.plan().step_rate);
}

bool Player::finish_frame(std::chrono::microseconds timeout) {
    if (!in_flight_ || !presenter_.wait_for(timeout)) return false;
    const std::shared_ptr<PreparedRun> finished = std::exchange(in_flight_, nullptr);
    try {
        const std::vector<double> host_ms = presenter_.finish();
        if (!shown_ || !same_launches(*shown_, *finished)) reset_timings(*finished);
        record(finished->run, host_ms);
        probe_history_.follow(finished->run.probes());
        if (const auto& simulation = finished->run.simulation())
            probe_history_.drop_from(simulation->steps());
        if (shown_ != finished)
            session_.messages().set(MessageLog::Topic::Result, lines_of(finished->run.notes()));
    } catch (const Cancelled&) {
        discard_elapsed_time();
        return false;
    } catch (const std::exception& error) {
        session_.fail(as_error(error));
        return false;
    }
    if (shown_ != finished || finished->run.simulation()) shown_graph_ = finished->displayed_graph();
    shown_ = finished;
    continuous_ = !paused_;
    ++frames_;
    for (; !unshown_.empty() && unshown_.begin()->first <= shown_->serial; unshown_.erase(unshown_.begin()))
        frames_to_show_.add(frames_ - unshown_.begin()->second);
    return true;
}

void Player::record(const PlanRunner& run, const std::vector<double>& host_ms) {
    run.record(timings_);
    for (std::size_t i = 0; i < host_ms.size(); ++i) timings_.host_operations.at(i).ms.add(host_ms[i]);
    timings_.frame_ms.add(since_finish_.lap_ms());

    const double steps_ms = run.device_ms(Phase::Step), kernels_ms = steps_ms + run.device_ms(Phase::Draw);
    const double computing_ms = presenter_.computing_ms(),
                 stepping_ms = steps_ms > 0 ? computing_ms * steps_ms / kernels_ms : 0;
    if (last_inputs_.steps > 0) costs_.step = stepping_ms / static_cast<double>(last_inputs_.steps);
    costs_.picture = computing_ms - stepping_ms;
    costs_.kernels.add(kernels_ms);
    costs_.computing.add(computing_ms);
    costs_.transfer.add(std::reduce(host_ms.begin(), host_ms.end()));
    costs_.interval.add(timings_.frame_ms.values().back());
}

void Player::reset_timings(const PreparedRun& prepared) {
    const std::size_t capacity = std::clamp(frame_limit_.value_or(0), default_samples, max_samples);
    costs_ = {};
    timings_ = prepared.run.empty_timings(prepared.variant, capacity);
    for (const std::string& name : presenter_.host_operation_names())
        timings_.host_operations.push_back({name, RecentSamples(capacity)});
    timings_.host_operations.push_back({"draw", RecentSamples(capacity)});
}

void Player::add_draw_time(double ms) {
    if (!timings_.host_operations.empty()) timings_.host_operations.back().ms.add(ms);
    costs_.drawing.add(ms);
}

void Player::set_paused(bool paused) {
    paused_ = paused;
    if (paused_) seek(static_cast<int>(position()));  // the clock may be ahead of the decoder
    forget_replay();
    discard_elapsed_time();
}

void Player::step() {
    set_paused(true);
    steps_once_ = true;
}

void Player::restart() {
    restarts_ = true;
    forget_replay();
    if (running_ms() > outdated_after_ms) presenter_.cancel();
}

void Player::reset_state(const std::string& name) {
    const auto& prepared = session_.prepared();
    if (!prepared) return;
    const auto state = find_name(strings_of(prepared->run.plan().states, &PlannedState::name), name);
    if (!state) return;
    prepared->run.simulation()->ask_to_reset(*state);
    redraws_ = true;
}

void Player::go_back(std::int64_t steps) {
    const auto& prepared = session_.prepared();
    if (!prepared || !prepared->run.simulation()) return;
    set_paused(true);
    prepared->run.simulation()->ask_to_go_back(steps);
    set_clock_to_step(prepared->run.plan(), steps);
    redraws_ = true;
}

void Player::set_clock_to_step(const Plan& plan, std::int64_t steps) {
    seconds_ = time_after_steps(plan, steps);
    last_inputs_.frame = frame_number_ = static_cast<std::uint32_t>(std::llround(60 * seconds_));
    if (plan.step_rate == 0) seek(static_cast<int>(frame_number_));
    discard_elapsed_time();
}

Checkpoint Player::checkpoint(const Executor& executor) {
    if (!shown_) throw Error("there is no simulation to save, because no frame has finished yet");
    if (!presenter_.wait_for(std::chrono::milliseconds(100))) presenter_.cancel();
    return checkpoint_of(executor, *shown_);
}

void Player::cancel() {
    presenter_.cancel();
    cancelled_ = in_flight_;
    set_paused(true);
}

void Player::clear() {
    presenter_.abandon();
    in_flight_ = shown_ = nullptr;
    first_serial_ = session_.workspace().request().serial + 1;
    unshown_.clear();
    probe_history_ = {};
    pointer_ = {};
}

std::shared_ptr<const SavedSimulation> Player::save_simulation() {
    if (!shown_ || !shown_->run.simulation()) return nullptr;
    if (!presenter_.wait_for(std::chrono::milliseconds(100))) presenter_.cancel();
    Simulation& simulation = *shown_->run.simulation();
    const auto lock = simulation.lock();
    return simulation.save();
}

void Player::take_frame_count_of(Player& other) {
    frames_ = other.frames_;
    frame_limit_ = std::exchange(other.frame_limit_, std::nullopt);
}

void Player::take_clock_of(const Player& other) {
    seconds_ = other.seconds_;
    frame_number_ = other.frame_number_;
}

}  // namespace cleave
