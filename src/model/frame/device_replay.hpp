#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "model/frame/command.hpp"

namespace cleave::model {

/// Runs a frame's commands on the real device, to give the model the results of launches that it only
/// sampled.
class DeviceReplay {
public:
    /// `buffers` has the inputs. The executor and the plan must outlive this, and the plan must be safe to
    /// run.
    DeviceReplay(Executor& executor, const Plan& plan, std::span<const FrameBuffer> buffers);

    /// Runs those of the frame's first commands that have not run yet.
    void run(std::span<const Command> commands, const std::stop_token& stop);

    /// Replaces a buffer's contents with the device's.
    void read(std::size_t index, FrameBuffer& buffer) const;

private:
    void launch(const Command& command);

    Executor& executor_;
    const Plan& plan_;
    std::vector<DeviceImage> buffers_;
    std::size_t commands_run_ = 0;
};

}  // namespace cleave::model
