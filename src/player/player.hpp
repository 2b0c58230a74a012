#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/timing/stopwatch.hpp"
#include "interop/presenter.hpp"
#include "player/pointer_track.hpp"
#include "player/probe_history.hpp"
#include "player/step_clock.hpp"
#include "player/video_inputs.hpp"
#include "session/session.hpp"

namespace cleave {

/// What the latest frames took, in milliseconds.
struct RecentFrameTimes {
    static constexpr std::size_t kept = 15;

    RecentSamples kernels{kept};    ///< on the device's clock
    RecentSamples computing{kept};  ///< on the host's clock, with the gaps between launches
    RecentSamples transfer{kept}, drawing{kept}, interval{kept};
    /// The last frame's computing time, split into one step of the simulation and the making of the picture.
    double step = 0, picture = 0;
};

/// Runs a session's frames into a presenter, one at a time. The player also keeps the animation's clock and
/// the timings.
class Player {
public:
    Player(Session& session, Presenter& presenter, bool paused);
    ~Player() { presenter_.abandon(); }
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    /// Makes the player stop after that many frames. The timings then cover all of them, instead of the last
    /// 256.
    void set_frame_limit(std::optional<int> frame_limit) { frame_limit_ = frame_limit; }

    /// Takes over the frame count and the frame limit of a player that this one replaces.
    void take_frame_count_of(Player& other);

    /// Starts a frame, unless one is in flight or nothing has changed while paused.
    void begin_frame();

    /// Waits up to `timeout` for the frame in flight. Returns whether the front texture is new.
    bool finish_frame(std::chrono::microseconds timeout);

    /// Notes how long the window took to draw.
    void add_draw_time(double ms);

    void set_paused(bool paused);

    /// Pauses, and advances by one step of a simulation, or otherwise by a sixtieth of a second.
    void step();

    /// Returns to time 0, and restarts any simulation.
    void restart();

    /// Gives one of the simulation's states its first value. The other states and the step stay as they are.
    void reset_state(const std::string& name);

    /// Pauses, and returns the simulation to one of its history's `copied_steps`.
    void go_back(std::int64_t steps);

    /// Returns the simulation that is shown, as a checkpoint. A slow frame in flight is cancelled. Throws if
    /// there is no simulation.
    Checkpoint checkpoint(const Executor& executor);

    /// Cancels the frame in flight at its next slice, and pauses.
    void cancel();

    /// Forgets the picture, so that `shown` is null until a newer request than the current one has made a
    /// frame.
    void clear();

    /// Passes the mouse to the next frames. Presses are ignored while the player is paused.
    void point(const MouseInput& mouse) { pointer_.follow(paused_ ? MouseInput{mouse.now} : mouse); }

    /// Releases any button. Call it when the mouse moves to another player.
    void release_buttons() { pointer_.release_buttons(); }

    /// In a race, every frame does the same work, so a slow device falls behind instead of taking more steps.
    void set_racing(bool is_racing) { is_racing_ = is_racing; }

    /// Returns a copy of the simulation that is shown, or null if there is none. A slow frame in flight is
    /// cancelled.
    std::shared_ptr<const SavedSimulation> save_simulation();

    /// Continues from another player's time and frame number.
    void take_clock_of(const Player& other);

    /// Jumps to a frame of the video.
    void seek(int frame);

    /// Opens or closes the video inputs. A camera can be opened only once, so the player must close it while
    /// something else records from it.
    void set_camera_open(bool holds) {
        holds_camera_ = holds;
        load_videos();
    }

    /// Returns the playback of the first video input, or null if there is none.
    const Playback* playback() const { return videos_.lead(); }

    /// Stops the time since the last frame from being counted, for example after the window was minimised.
    void discard_elapsed_time() { continuous_ = false; }

    /// Returns how long the frame in flight has taken so far, or 0 if there is none.
    double running_ms() const { return in_flight_ ? since_begin_.ms() : 0; }

    bool is_cancelling() const { return in_flight_ && in_flight_ == cancelled_.lock(); }
    bool is_paused() const { return paused_; }
    bool is_idle() const {
        return !in_flight_ && !wants_frame() && !videos_.is_behind() && !replay_end_ &&
               !lacks_earlier_frames();
    }
    bool is_done() const { return frames_ == frame_limit_; }
    FrameInputs frame_inputs() const;
    /// Returns the frame that the user has moved to. The player may be replaying the frames before it.
    std::uint32_t position() const { return replay_end_.value_or(frame_inputs().frame); }
    int frames() const { return frames_; }
    const Timings& timings() const { return timings_; }

    const ProbeHistory& probe_history() const { return probe_history_; }
    const RecentFrameTimes& costs() const { return costs_; }

    /// Returns the latency of each recent change, counted in frames up to and including the first that showed
    /// it.
    const RecentSamples& frames_to_show() const { return frames_to_show_; }

    /// Returns the run that made the front texture, or null before the first frame.
    const PreparedRun* shown() const { return shown_.get(); }

    /// Returns the `displayed_graph` of the run that is shown, as it was for that frame.
    const Graph& shown_graph() const { return shown_graph_; }

private:
    bool wants_frame() const;
    bool lacks_earlier_frames() const;
    void replay_earlier_frames();
    void forget_replay();
    void move_to(std::uint32_t frame);
    void set_clock_to_step(const Plan& plan, std::int64_t steps);
    void load_videos();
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
    bool redraws_ = false;  // whether the simulation has a change to make, even while paused
    ProbeHistory probe_history_;
    StepClock step_clock_;
    FrameInputs last_inputs_;  // the inputs of the last frame that was started
    PointerTrack pointer_;
    std::uint64_t first_serial_ = 0;  // requests with a lower serial number are not shown
    std::weak_ptr<PreparedRun> cancelled_;
    std::optional<std::uint32_t> replay_end_;
    std::weak_ptr<PreparedRun> replayed_;  // the run that has had its replay since the position last changed
    RecentFrameTimes costs_;
    int frames_ = 0;
    double seconds_ = 0;
    std::uint32_t frame_number_ = 0;
    Stopwatch since_begin_, since_finish_;
    std::shared_ptr<PreparedRun> in_flight_, shown_;
    Graph shown_graph_;
    Timings timings_;
    std::map<std::uint64_t, int> unshown_;  // the frame count at each request not yet shown, by serial number
    RecentSamples frames_to_show_;
};

}  // namespace cleave
