#pragma once

#include "core/timing/stopwatch.hpp"
#include "interop/presenter.hpp"
#include "player/pointer_track.hpp"
#include "player/step_clock.hpp"
#include "player/video_inputs.hpp"
#include "session/session.hpp"

namespace cleave {

/// What the latest frames took, in milliseconds.
struct FrameCosts {
    static constexpr std::size_t kept = 15;

    RecentSamples kernels{kept};    ///< on the device's clock
    RecentSamples computing{kept};  ///< the same on the host's, with the gaps between launches
    RecentSamples transfer{kept}, drawing{kept}, interval{kept};
    /// Of the last frame's computing: one step of a simulation, and the drawing.
    double step = 0, picture = 0;
};

/// Runs a session's frames into a presenter, one at a time, and keeps the animation's clock and the timings.
class Player {
public:
    Player(Session& session, Presenter& presenter, bool paused);
    ~Player() { presenter_.abandon(); }
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    /// Stops after that many frames. Timings cover them all, or else the last 256.
    void count_down(std::optional<int> frame_limit) { frame_limit_ = frame_limit; }

    /// Goes on with another's count and limit, in its place.
    void take_count_of(Player& other);

    /// Starts a frame, unless one is in flight or nothing has changed while paused.
    void begin_frame();

    /// Waits up to `timeout` for the frame in flight. Returns whether the front texture is new.
    bool finish_frame(std::chrono::microseconds timeout);

    /// Notes how long the window took to draw.
    void add_draw_time(double ms);

    void set_paused(bool paused);

    /// Pauses, and goes on by one step of a simulation, or else a sixtieth of a second.
    void step();

    /// Back to time 0, and a simulation to its start.
    void restart();

    /// Gives up the frame in flight at its next slice, and pauses.
    void cancel();

    /// Forgets the picture, so that `shown` is null until a run of the present request has made one.
    void clear();

    /// Presses count only while it plays.
    void point(const MouseInput& mouse) { pointer_.follow(paused_ ? MouseInput{mouse.now} : mouse); }

    /// Forgets any button, when the mouse goes to another player.
    void let_go() { pointer_.let_go(); }

    /// In a race every frame is the same work, so that a slow device crawls instead of working harder.
    void set_racing(bool is_racing) { is_racing_ = is_racing; }

    /// A copy of the simulation that is shown; null if there is none. A slow frame is given up for it.
    std::shared_ptr<const SavedSimulation> save_simulation();

    /// Goes on from another's time.
    void take_clock_of(const Player& other);

    /// To a frame of the footage.
    void seek(int frame);

    /// A camera can be open only once, so it must be let go while something else records from it.
    void hold_camera(bool holds) {
        holds_camera_ = holds;
        follow_inputs();
    }

    /// What the clock is playing; null if no input has footage.
    const Playback* playback() const { return videos_.lead(); }

    /// The time until now was not spent on frames, as when the window was minimised.
    void skip_gap() { continuous_ = false; }

    /// How long the frame in flight has taken so far; 0 if there is none.
    double running_ms() const { return in_flight_ ? since_begin_.ms() : 0; }

    bool is_cancelling() const { return in_flight_ && in_flight_ == given_up_.lock(); }
    bool is_paused() const { return paused_; }
    bool is_idle() const { return !in_flight_ && !wants_frame() && !videos_.is_behind(); }
    bool is_done() const { return frames_ == frame_limit_; }
    FrameInputs frame_inputs() const;
    int frames() const { return frames_; }
    const Timings& timings() const { return timings_; }

    const FrameCosts& costs() const { return costs_; }

    /// For each of the latest changes, the frames up to and with the first that showed it.
    const RecentSamples& frames_to_show() const { return frames_to_show_; }

    /// The run that made the front texture; null before the first frame.
    const PreparedRun* shown() const { return shown_.get(); }

    /// That run's `present_graph`, as of that frame.
    const Graph& shown_graph() const { return shown_graph_; }

private:
    bool wants_frame() const;
    void follow_inputs();
    void advance_videos();
    FrameInputs next_frame_inputs(const PlanRunner& run, double elapsed_s);
    std::int64_t steps_due(const PlanRunner& run, double elapsed_s, bool is_new_frame);
    void record(const PlanRunner& run, const std::vector<double>& host_ms);
    void reset_timings(const PreparedRun& prepared);

    Session& session_;
    Presenter& presenter_;
    std::optional<int> frame_limit_;
    VideoInputs videos_;
    bool paused_;
    bool holds_camera_ = true;
    bool continuous_ = false;  // whether this frame follows straight on from the last
    bool is_racing_ = false, steps_once_ = false, restarts_ = false;
    StepClock step_clock_;
    FrameInputs begun_;  // of the last frame
    PointerTrack pointer_;
    std::uint64_t first_serial_ = 0;  // of the requests that may be shown
    std::weak_ptr<PreparedRun> given_up_;
    FrameCosts costs_;
    int frames_ = 0;
    double seconds_ = 0;
    std::uint32_t frame_number_ = 0;
    Stopwatch since_begin_, since_finish_;
    std::shared_ptr<PreparedRun> in_flight_, shown_;
    Graph shown_graph_;
    Timings timings_;
    std::map<std::uint64_t, int> unshown_;  // the frames done before each request
    RecentSamples frames_to_show_;
};

}  // namespace cleave
