#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "core/frame_inputs.hpp"
#include "core/hash.hpp"
#include "language/pass.hpp"

namespace cleave {

/// Identifies a range of values that widens as a simulation runs.
using RangeKey = HashKey<struct RangeTag>;

/// A number that follows one of a simulation's ranges.
struct RangeLimit {
    static constexpr int member_count = 3;
    RangeKey range;
    double place = 0;          ///< 0 for the range's low end, and 1 for its high end
    bool of_channels = false;  ///< otherwise the range is that of the luminance
};

/// The kinds of argument that a kernel can be given.
namespace argument {
/// A scalar or a vector.
struct Bytes {
    static constexpr int member_count = 1;
    std::vector<std::uint8_t> bytes;
};
/// A small constant buffer, such as a colour table or weights.
struct Data {
    static constexpr int member_count = 1;
    std::vector<std::uint32_t> words;
};
/// One of the plan's buffers.
struct Buffer {
    static constexpr int member_count = 1;
    std::size_t index;
};
/// A block of local memory.
struct Local {
    static constexpr int member_count = 1;
    std::size_t bytes;
};
using Sampler = SamplerSettings;
/// The texture that is shared with OpenGL.
struct SharedImage {};
/// The frame's time, in seconds.
struct Time {};
/// The frame's number.
struct Frame {};
/// The number of turns that a loop has finished.
struct Turn {};

/// The row of work-items at which a slice begins.
struct Origin {};
/// The first of a picture's rows that its buffer holds, and the row after the last. It holds them all, except
/// in tiles and in a band of the result.
struct RowsHeld {
    static constexpr int member_count = 1;
    std::size_t buffer;
};
/// For a tiled plan: memory in which the kernel records the first and last row of a buffer that it tried to
/// read.
struct RowsRead {
    static constexpr int member_count = 1;
    std::size_t buffer;
};
/// A float that follows a range of a simulation. Its value is `first` until the range has been measured.
struct Limit {
    static constexpr int member_count = 2;
    double first = 0;
    RangeLimit limit;
};
/// A parameter whose value is computed at each launch.
struct Live {
    static constexpr int member_count = 4;
    std::variant<Swing, LiveValue> source;
    Range limits;
    std::size_t scalar_bytes = 4;
    bool whole = false;
};
}  // namespace argument

using Argument =
    std::variant<int, float, argument::Bytes, argument::Data, argument::Buffer, argument::SharedImage,
                 argument::Time, argument::Frame, argument::Local, argument::Sampler, argument::Origin,
                 argument::Limit, argument::Live, argument::RowsHeld, argument::RowsRead, argument::Turn>;

/// Lays numbers out as a kernel takes a scalar or a vector. Three components take the space of four.
argument::Bytes pack(std::vector<double> numbers, std::size_t scalar_bytes, bool whole);

/// Returns the numbers that a live parameter has at one launch.
std::vector<double> numbers_at(const argument::Live& live, const LaunchInputs& launch_inputs);

}  // namespace cleave
