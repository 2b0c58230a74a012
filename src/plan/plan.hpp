#pragma once

#include <array>
#include <functional>
#include <variant>

#include "compiler/graph/phases.hpp"
#include "core/command_kind.hpp"

namespace cleave {

/// Pixels in device memory.
struct BufferLayout {
    Size size;
    Format format = Format::Float;
    Storage storage = Storage::Padded;

    /// Pixels from one row to the next.
    int pitch() const { return storage == Storage::Padded ? (size.width + 31) / 32 * 32 : size.width; }

    /// Padded buffers have slack after the last row too, so that a vector load may run past it.
    std::size_t bytes() const {
        return (static_cast<std::size_t>(pitch()) * size.height + (storage == Storage::Padded ? 64 : 0)) *
               pixel_bytes(format);
    }

    bool operator==(const BufferLayout&) const = default;
};

struct PlannedBuffer {
    BufferLayout layout;
    std::optional<std::size_t> input;  ///< the input that fills it; otherwise a launch does, each frame
    bool is_lasting = false;           ///< it belongs to a state
    bool is_spilled = false;           ///< it stays on the host, and visits the device a tile at a time
};

/// The two buffers of a state. A step reads one and fills the other, and then they change places.
struct PlannedState {
    std::string name;
    std::size_t now = 0, next = 0;  ///< the same, if no step changes it
};

/// Launches that run several times over. They are written to read `carried` and to fill `result`. The first
/// turn reads `source` instead, and each later one what the turn before it wrote.
struct Loop {
    std::size_t first = 0, end = 0;  ///< launches
    int turns = 1;
    std::size_t source = 0, carried = 0, result = 0;

    /// The buffer to use for `buffer`. The last turn fills `result` itself.
    std::size_t buffer_at(int turn, std::size_t buffer) const;
};

namespace argument {
/// A scalar or a vector.
struct Bytes {
    std::vector<std::uint8_t> bytes;
};
/// A small constant buffer: a colour table, or weights.
struct Data {
    std::vector<std::uint32_t> words;
};
struct Buffer {
    std::size_t index;
};
struct Local {
    std::size_t bytes;
};
/// The nearest pixel, by whole coordinates, with the edge repeated.
struct Sampler {};
struct SharedImage {};
struct Time {};
struct Frame {};
/// How many work-items down a slice begins.
struct Origin {};
/// In tiles: the first row of a buffer that is on the device, and the row after the last.
struct RowsHeld {
    std::size_t buffer;
};
/// In tiles: where the kernel notes the first and the last row of a buffer that it tried to read.
struct RowsRead {
    std::size_t buffer;
};
/// A parameter that is worked out at each launch.
struct Live {
    std::optional<LiveValue> supplied;  ///< nothing for a swing
    Swing swing;
    Range limits;
    std::size_t scalar_bytes = 4;
    bool whole = false;
    std::optional<RangeLimit> widening;  ///< in a simulation that has that range, it overrules the rest
};
}  // namespace argument

using Argument =
    std::variant<int, float, argument::Bytes, argument::Data, argument::Buffer, argument::SharedImage,
                 argument::Time, argument::Frame, argument::Local, argument::Sampler, argument::Origin,
                 argument::Live, argument::RowsHeld, argument::RowsRead>;

/// How a kernel's work-items lie on its picture, and how else they may be grouped.
struct WorkGroupLayout {
    Size picture;
    Extent wanted{1, 1};        ///< work-items, before they are rounded up to whole groups
    std::optional<Size> tile;   ///< the pixels of one group, where that is known
    bool is_per_pixel = false;  ///< a work-item finds its pixel by get_global_id alone
    bool tests_bounds = true;   ///< otherwise its groups must divide its work-items
    std::string fixed_because;  ///< empty if it may take another size of group
};

struct Launch {
    /// Besides kernels, there are transfers of one buffer, and C++ functions. Such a function's arguments are
    /// its inputs and then its output, all in the host's memory.
    enum class Kind { Kernel, ToHost, ToDevice, Host };

    Strings stages;  ///< none if the engine adds it, to convert a picture or to shrink one
    std::string kernel;
    std::string source;  ///< depends on no parameter or size, so changing those never compiles
    std::string origin;  ///< "file:line" of a user's code in it; empty if all is built in
    std::vector<Argument> arguments;
    Extent items{1, 1};
    std::optional<Extent> group_size;  ///< nothing leaves it to the driver
    std::vector<std::size_t> cleared;  ///< buffers to fill with zeros first, as the kernel may skip parts

    bool for_view = false;      ///< no part of the chain, and so not timed; such launches come last
    Phase phase = Phase::Draw;  ///< a plan's launches are in this order

    /// How it is told where a slice of it begins.
    enum class Slicing { None, ByOffset, ByOrigin };
    Slicing slicing = Slicing::None;

    Kind kind = Kind::Kernel;
    Variables numbers;                 ///< for a C++ function
    std::vector<std::size_t> written;  ///< the buffers of its stages' results
    bool is_in_place = false;
    bool is_copy = false;   ///< it only moves floats between a buffer and an image, as the driver can too
    bool in_tiles = false;  ///< its kernel can work on buffers that hold only some of their rows
    std::optional<std::string> open_loop;  ///< in tiles: where a user's loop may wait on what it reads
    WorkGroupLayout grouping;

    CommandKind command_kind() const;
    bool is_timed() const { return !for_view && phase != Phase::Start; }

    /// Enough groups of that size to cover `wanted` work-items.
    void cover(Extent wanted, Extent group);
};

/// All that one frame does. It is made when something changes, and replayed for every frame.
struct Plan {
    std::vector<PlannedBuffer> buffers;
    std::vector<Launch> launches;
    Size size;
    std::optional<std::size_t> result;  ///< a buffer; nothing when the sink is the shared image

    std::vector<Loop> loops;
    std::vector<PlannedState> states;
    std::size_t identity = 0;  ///< of the simulation
    double step_rate = 60;     ///< a second; 0 for one a frame
    Strings warnings;

    /// By input: what the host must do to each new frame of it, before the kernels see that.
    std::map<std::size_t, std::function<void(Image&)>> frame_conversions;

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

    /// The sources of the launches that hold code of the user's, one after another.
    std::string users_code() const;
};

/// Where a frame ends.
enum class Sink {
    Native,       ///< a buffer in the last stage's own format
    Rgba8Buffer,  ///< a buffer to copy to a texture
    SharedImage,  ///< the texture itself
};

/// The form that kernels take. Any shape gives the same picture on any device.
struct Shape {
    DeviceClass device_class = DeviceClass::Cpu;
    bool tuned = true;      ///< use hand-tuned kernels where there are any
    bool portable = false;  ///< keep those from using AVX-512 directly
    bool lanes = true;      ///< on a CPU, let a Pixel hold several neighbours where a stage allows it
    int rows = 8;           ///< on a GPU, how far down its column a tuned kernel's work-item walks
};

Strings shape_names();
Shape shape_named(std::string_view name);

struct PlanOptions {
    Shape shape;
    Sink sink = Sink::Native;
    std::size_t max_group_size = 256;
    double step_rate = 60;
    bool inputs_move = false;  ///< they are video, which is unpacked on the device, so the host has no copy
    bool in_tiles = false;     ///< for a native sink, and no tuned kernels
};

/// Cuts a graph into launches and writes their kernels. Limits that were automatic must be numbers by now.
Plan make_plan(const Graph& graph, const Variant& variant, const PlanOptions& options,
               const Catalogue& catalogue);

}  // namespace cleave
