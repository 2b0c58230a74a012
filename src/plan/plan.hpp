#pragma once

#include <array>
#include <functional>
#include <variant>
#include "plan/buffer_layout.hpp"
#include "plan/launch.hpp"

namespace cleave {

struct PlannedBuffer {
    static constexpr int member_count = 4;
    BufferLayout layout;
    std::optional<std::size_t> input;  ///< the input that fills it; otherwise a launch does, each frame
    bool is_lasting = false;           ///< it belongs to a state
    bool is_spilled = false;           ///< it stays on the host, and visits the device a tile at a time
};

/// The two buffers of a state. A step reads one and fills the other, and then they change places.
struct PlannedState {
    static constexpr int member_count = 3;
    std::string name;
    std::size_t now = 0, next = 0;  ///< the same, if no step changes it
};

/// Launches that run several times over. They are written to read `carried` and to fill `result`. The first
/// turn reads `source` instead, and each later one what the turn before it wrote.
struct Loop {
    static constexpr int member_count = 6;
    std::size_t first = 0, end = 0;  ///< launches
    int turns = 1;
    std::size_t source = 0, carried = 0, result = 0;

    /// The buffer to use for `buffer`. The last turn fills `result` itself.
    std::size_t buffer_at(int turn, std::size_t buffer) const;
};

/// Is equal for plans that can go on from each other's states, at whatever size.
using SimulationKey = HashKey<struct SimulationTag>;

/// All that one frame does. It is made when something changes, and replayed for every frame.
struct Plan {
    static constexpr int member_count = 9;
    std::vector<PlannedBuffer> buffers;
    std::vector<Launch> launches;
    Size size;
    std::optional<std::size_t> result;  ///< a buffer; nothing when the sink is the shared image

    std::vector<Loop> loops;
    std::vector<PlannedState> states;
    SimulationKey simulation;
    double step_rate = 60;  ///< a second; 0 for one a frame
    Diagnostics warnings;

    /// How many times a launch runs in one pass of its phase.
    int turns_of(std::size_t launch) const;

    /// How many kernels a frame of that many steps launches.
    int kernel_launches(std::int64_t steps = 1) const;

    /// An estimate for one run of a launch: that it reads or writes each of its pictures once.
    std::size_t bytes_moved_by(const Launch& launch) const;

    /// The size of its stages' results that are stored.
    std::size_t bytes_written_by(const Launch& launch) const;

    /// How many steps the simulation has taken in that frame.
    std::int64_t steps_by(double seconds, std::int64_t frame) const;

    /// Whether any launch is told of the mouse.
    bool follows_pointer() const;

    /// Whether one frame can differ from the next.
    bool is_animated() const;

    bool is_tiled() const;

    /// Returns a key of all the launches that hold a user's code, or nothing if none does.
    std::optional<CodeKey> users_code() const;
    /// Returns whether it has the same kernels for the same stages, whatever their arguments.
    bool has_same_code_as(const Plan& other) const;
    bool has_host_calls() const;
};

/// Where a frame ends.
enum class Sink {
    Native,       ///< a buffer in the last stage's own format
    Rgba8Buffer,  ///< a buffer to copy to a texture
    SharedImage,  ///< the texture itself
};

/// A frame at 60 a second, in which a simulation always takes the same number of steps, and at least one.
FrameInputs timed_frame(const Plan& plan, int frame);

}  // namespace cleave
