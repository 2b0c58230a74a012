#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/graph/graph_builder.hpp"
#include "core/error.hpp"

namespace cleave {

/// A buffer that keeps its contents from one step to the next. Its pixels are never interpreted.
struct CheckpointBuffer {
    std::string kind;  ///< "state" or "earlier frame"; names are unique within a kind
    std::string name;
    Size size;
    std::string type, storage;
    std::size_t bytes_per_pixel = 0;
    int pitch = 0;                             ///< the pixels from the start of one row to the next
    std::array<double, 4> max_finite_share{};  ///< as in SimulationHistory
    std::uint32_t frame = 0;  ///< for an earlier frame: the number of the picture's newest frame
    std::string rows;

    std::uint64_t bytes() const { return std::uint64_t{bytes_per_pixel} * pitch * size.height; }
};

/// Says how a simulation was set up.
struct SimulationSetup {
    std::string chain;
    OutputSizing sizing;
    double step_rate = 60;
    std::map<std::string, std::string> values;  ///< each parameter's value as text, by "STAGE.PARAM"
};

/// All of a simulation at one step. It identifies everything by name, so other releases can read it.
struct Checkpoint {
    std::string file;  ///< the file that it was read from, for messages
    SimulationSetup setup;
    std::int64_t steps = 0;
    double seconds = 0;  ///< the time of the last frame that was drawn
    std::vector<CheckpointBuffer> buffers;

    std::map<std::string, ValueRanges> ranges;  ///< the automatic ranges, by the stage that is measured
    std::int64_t checked_step = -1;
    std::string blow_up;
};

/// A request to continue a simulation from a checkpoint.
struct Resumption {
    std::shared_ptr<const Checkpoint> checkpoint;
    Strings reset;  ///< these states take their first values instead
};

/// The error for a checkpoint that does not fit a chain.
class CheckpointMismatch : public Error {
public:
    using Error::Error;
};

}  // namespace cleave
