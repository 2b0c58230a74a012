#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/buffer_layout.hpp"
#include "plan/launch.hpp"

namespace cleave {

/// One buffer that a plan needs.
struct PlannedBuffer {
    static constexpr int member_count = 4;
    BufferLayout layout;
    std::optional<std::size_t> input;  ///< the input that fills it; if empty, a launch fills it in each frame
    bool is_persistent = false;        ///< it belongs to a state, so it keeps its contents between frames
    bool is_spilled = false;           ///< it lives on the host, and is copied to the device a tile at a time
};

/// The two buffers of a state. Each step reads one and writes the other, and then the two are swapped.
struct PlannedState {
    static constexpr int member_count = 3;
    std::string name;
    std::size_t now = 0, next = 0;  ///< equal if no step changes the state
};

/// A range of launches that runs several times. The launches are planned to read `carried` and write
/// `result`. When they run, the first iteration reads `source`, and each later one reads what the previous
/// one wrote.
struct Loop {
    static constexpr int member_count = 8;
    std::size_t first = 0, end = 0;  ///< indices of launches; `end` is one past the last
    int turns = 1;
    std::size_t source = 0, carried = 0, result = 0;
    /// If the loop may end early, this buffer counts the turns, from the first on, that did not ask it to
    /// stop. Once it has fallen behind, later turns change nothing that is read after the loop.
    std::optional<std::size_t> unfinished_turns;
    Diagnostic never_stopped;  ///< what the user is told if no turn asks to stop

    /// Returns the buffer that stands for `buffer` in that iteration. The last iteration writes `result`
    /// itself.
    std::size_t buffer_at(int turn, std::size_t buffer) const;
};

/// The buffers that keep the recent frames of one picture. A launch writes the current frame to the first of
/// them, and the others stand for ever earlier frames.
struct PlannedHistory {
    static constexpr int member_count = 2;

    std::string name;
    std::vector<std::size_t> frames;
};

/// Identifies a simulation. Plans with equal keys can continue from each other's states, even at another
/// size.
using SimulationKey = HashKey<struct SimulationTag>;

/// All the buffers and launches of one frame. A plan is made when something changes, and is replayed for
/// every frame.
struct Plan {
    static constexpr int member_count = 11;
    std::vector<PlannedBuffer> buffers;
    std::vector<Launch> launches;
    Size size;
    std::optional<std::size_t> result;  ///< the result's buffer; empty if the sink is the shared image

    std::vector<Loop> loops;
    std::vector<PlannedState> states;
    SimulationKey simulation;
    double step_rate = 60;  ///< steps per second; 0 means one step per frame
    Diagnostics warnings;
    std::vector<PlannedHistory> histories;
    int earlier_frames =
        0;  ///< how many frames before its own a frame depends on, apart from through a state

    /// Returns how many times a launch runs, at most, each time that its phase runs.
    int repeats_of(std::size_t launch) const;

    /// Estimates the memory traffic of one launch, assuming that it reads or writes each of its pictures
    /// once.
    std::size_t bytes_moved_by(const Launch& launch) const;

    /// Returns the total size of the stage results that the launch stores.
    std::size_t bytes_written_by(const Launch& launch) const;

    /// Returns how many steps the simulation should have taken by that time and frame.
    std::int64_t steps_by(double seconds, std::int64_t frame) const;

    /// Returns whether any argument depends on the mouse.
    bool follows_pointer() const;

    /// Returns whether one frame can differ from the next.
    bool is_animated() const;

    /// Returns whether any buffer stays on the host and is processed a tile at a time.
    bool is_tiled() const;

    /// Returns a key for the source of all the launches that contain a user's code, or nothing if none does.
    std::optional<CodeKey> users_code() const;
    /// Returns whether both plans have the same kernels for the same stages, regardless of their arguments.
    bool has_same_code_as(const Plan& other) const;
    bool has_host_calls() const;
    bool keeps_earlier_frame_in(std::size_t buffer) const;
};

/// Where a frame's result is written.
enum class Sink {
    Native,       ///< a buffer in the last stage's own format
    Rgba8Buffer,  ///< a buffer to copy to a texture
    SharedImage,  ///< the texture itself
};

/// Returns the inputs for a frame of a benchmark. Frames are 1/60 s apart, and a simulation takes the same
/// number of steps in each, at least one.
FrameInputs benchmark_frame(const Plan& plan, int frame);

}  // namespace cleave
