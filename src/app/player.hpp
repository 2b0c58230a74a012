#pragma once

#include "core/stopwatch.hpp"
#include "engine/deck.hpp"
#include "engine/session.hpp"
#include "interop/presenter.hpp"

namespace cleave {

/// Runs a session's frames into a presenter, one at a time, and keeps the animation's clock and the timings.
class Player {
public:
    /// Stops after `frame_limit` frames. Timings cover that many, or else the last 256.
    Player(Session& session, Presenter& presenter, std::optional<int> frame_limit, bool paused);

    /// Starts a frame, unless one is in flight or nothing has changed while paused.
    void begin_frame();

    /// Waits up to `patience` for the frame in flight. Returns whether the front texture is new.
    bool finish_frame(std::chrono::microseconds patience);

    /// Notes how long the window took to draw.
    void add_draw_time(double ms);

    void toggle_pause();

    /// To a frame of the footage.
    void seek(int frame);

    /// A camera can be open only once, so it must be let go while something else records from it.
    void hold_camera(bool holds) {
        holds_camera_ = holds;
        follow_inputs();
    }

    /// What the clock is playing; null if no input has footage.
    const Playback* playback() const { return deck_.lead(); }

    /// The time until now was not spent on frames, as when the window was minimised.
    void skip_gap() { continuous_ = false; }

    /// How long the frame in flight has taken so far; 0 if there is none.
    double running_ms() const { return in_flight_ ? since_begin_.ms() : 0; }

    bool is_paused() const { return paused_; }
    bool is_idle() const { return !in_flight_ && !wants_frame() && !deck_.is_behind(); }
    bool is_done() const { return frames_ == frame_limit_; }
    Moment moment() const;
    int frames() const { return frames_; }
    const Timings& timings() const { return timings_; }

    /// For each of the latest changes, the frames up to and with the first that showed it.
    const Samples& frames_to_show() const { return frames_to_show_; }

    /// The run that made the front texture; null before the first frame.
    const Prepared* shown() const { return shown_.get(); }

private:
    bool wants_frame() const;
    void follow_inputs();
    void advance_deck();
    void reset_timings(const Prepared& prepared);

    Session& session_;
    Presenter& presenter_;
    std::optional<int> frame_limit_;
    Deck deck_;
    bool paused_;
    bool holds_camera_ = true;
    bool continuous_ = false;  // whether this frame follows straight on from the last
    int frames_ = 0;
    double seconds_ = 0;
    std::uint32_t frame_number_ = 0;
    Stopwatch since_begin_, since_finish_;
    std::shared_ptr<Prepared> in_flight_, shown_;
    Timings timings_;
    std::map<std::uint64_t, int> unshown_;  // the frames done before each request
    Samples frames_to_show_;
};

}  // namespace cleave
