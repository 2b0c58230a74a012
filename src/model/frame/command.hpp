#pragma once

#include <map>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "runtime/device/executor.hpp"

namespace cleave::model {

/// One of a plan's buffers, in the host's memory.
struct FrameBuffer {
    DeviceImage picture;
    bool is_unfinished = false;  ///< a launch that writes it was sampled, or left out
};

/// One occurrence of a launch within a frame.
struct Command {
    std::size_t launch = 0;
    /// A kernel's arguments. Each is Bytes, Data, a Buffer, Local or a Sampler, and has its value for this
    /// occurrence.
    std::vector<Argument> arguments;
    std::vector<std::size_t> cleared, used;  ///< buffers
    /// For a generated kernel, whose arguments have names that the user never wrote: the picture in each
    /// buffer.
    std::map<std::size_t, std::string> picture_names;
};

/// Returns the commands of a simulation's start and first steps, and of the frame that `frame` describes.
/// Every loop takes all its turns.
std::vector<Command> commands_of(const Plan& plan, const FrameInputs& frame);

}  // namespace cleave::model
