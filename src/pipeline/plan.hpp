#pragma once

#include <array>
#include <variant>

#include "pipeline/graph.hpp"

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
}  // namespace argument

using Argument =
    std::variant<int, float, argument::Bytes, argument::Data, argument::Buffer, argument::SharedImage,
                 argument::Time, argument::Frame, argument::Local, argument::Sampler>;

using Extent = std::array<std::size_t, 2>;

struct Launch {
    Names stages;  ///< none if it only converts a picture from one layout to another
    std::string kernel;
    std::string source;  ///< depends on no parameter or size, so changing those never compiles
    std::string origin;  ///< "file:line" of a user's code in it; empty if all is built in
    std::vector<Argument> arguments;
    Extent items{1, 1};
    std::optional<Extent> group_size;  ///< nothing leaves it to the driver
    std::vector<std::size_t> cleared;  ///< buffers to fill with zeros first, as the kernel may skip parts

    bool for_view = false;  ///< no part of the chain, and so not timed; such launches come last

    /// Enough groups of that size to cover `wanted` work-items.
    void cover(Extent wanted, Extent group);
};

/// All that one frame does. It is made when something changes, and replayed for every frame.
struct Plan {
    std::vector<PlannedBuffer> buffers;
    std::vector<Launch> launches;
    Size size;
    std::optional<std::size_t> result;  ///< a buffer; nothing when the sink is the shared image

    /// Whether one frame can differ from the next.
    bool is_animated() const;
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
};

Names shape_names();
Shape shape_named(std::string_view name);

struct PlanOptions {
    Shape shape;
    Sink sink = Sink::Native;
    std::size_t max_group_size = 256;
};

/// Cuts a graph into launches and writes their kernels. Limits that were automatic must be numbers by now.
Plan make_plan(const Graph& graph, const Variant& variant, const PlanOptions& options,
               const Catalogue& catalogue);

}  // namespace cleave
