#pragma once

#include <array>
#include <variant>

#include "pipeline/graph.hpp"

namespace cleave {

/// Pixels in device memory.
struct BufferLayout {
    Size size;
    Format format = Format::Float;

    /// Pixels from one row to the next. Rows are padded, so that vector code needs no tails.
    int pitch() const { return (size.width + 31) / 32 * 32; }

    /// With slack after the last row, so that a vector load may run past it.
    std::size_t bytes() const {
        return (static_cast<std::size_t>(pitch()) * size.height + 64) * pixel_bytes(format);
    }

    bool operator==(const BufferLayout&) const = default;
};

struct PlannedBuffer {
    BufferLayout layout;
    std::optional<std::size_t> input;  ///< the input that fills it; otherwise a launch does, each frame
};

namespace argument {
struct Buffer {
    std::size_t index;
};
struct Table {
    std::string name;
    const ColourTable* entries;  ///< the catalogue's
};
struct SharedImage {};
struct Time {};
struct Frame {};
}  // namespace argument

using Argument = std::variant<int, float, argument::Buffer, argument::Table, argument::SharedImage,
                              argument::Time, argument::Frame>;

struct Launch {
    Names stages;  ///< none if it only converts the result for showing
    std::string kernel;
    std::string source;  ///< depends on no parameter or size, so changing those never compiles
    bool tuned = false;
    std::vector<Argument> arguments;
    std::array<std::size_t, 2> groups{1, 1};
    std::array<std::size_t, 2> group_size{1, 1};
};

/// All that one frame does. It is made when something changes, and replayed for every frame.
struct Plan {
    std::vector<PlannedBuffer> buffers;
    std::vector<Launch> launches;
    Size size;
    std::optional<std::size_t> result;  ///< a buffer; nothing when the sink is the shared image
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
};

Names shape_names();
Shape shape_named(std::string_view name);

struct PlanOptions {
    Shape shape;
    Sink sink = Sink::Native;
    std::size_t max_group_size = 256;
    std::optional<Range> view;  ///< shown from black to white, when one channel goes to an 8-bit sink
};

/// Cuts a graph into launches and writes their kernels. Limits that were automatic must be numbers by now.
Plan make_plan(const Graph& graph, const Variant& variant, const PlanOptions& options,
               const Catalogue& catalogue);

}  // namespace cleave
