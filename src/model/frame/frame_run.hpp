#pragma once

#include <map>
#include <optional>

#include "engine/engine.hpp"
#include "model/frame/device_replay.hpp"
#include "model/frame/launch_tally.hpp"
#include "model/warp_trace.hpp"

namespace cleave::model {

class TooLargeForModel : public Error {
public:
    using Error::Error;
};

/// One frame of a request, on the modelled GPU.
///
/// A launch that is too long is sampled, and the buffers that it writes are then *unfinished*. Later launches
/// can still compute with such values, since no count depends on them. Only if one decides a branch or an
/// address does the real device run the frame up to that launch.
class FrameRun {
public:
    /// How much of each launch to run.
    struct Sampling {
        Work work = 0;  ///< for the whole frame
        bool edges_first = false;
    };

    /// The engine must outlive this. Throws for a mistake in the request, or if its pictures are too large.
    FrameRun(Engine& engine, const Request& request, const FrameInputs& frame, Sampling sampling);

    const Plan& plan() const { return plan_; }

    Report run();
    /// Runs the launches before the chosen one, and then one group of that.
    WarpTrace watch(const WarpChoice& choice);

    /// Returns whether `run` has computed all of the frame's result, without the device.
    bool has_picture() const { return !device_ && !buffers_[plan_.result.value()].is_unfinished; }
    Image picture() const;

private:
    /// What is known of one of the plan's kernel launches.
    struct LaunchState {
        LaunchTally tally;
        std::optional<ModelKernel> kernel;
        bool has_begun = false, has_stopped = false;
        Work allowance = 0, latest_work = 0;
        double whole_work = 0;  ///< an estimate for one occurrence with all its groups
    };

    LaunchState& begin(std::size_t launch);
    void run_command(std::size_t index);
    /// Returns false if the launch needs a value from an unfinished buffer.
    bool try_command(const Command& command, LaunchState& state, bool may_retry);
    void clear_for(const Command& command);
    void leave_out(const Command& command);
    void finish_on_device(std::size_t index);
    bool is_safe_on_device(std::span<const Command> commands) const;

    Engine& engine_;
    std::stop_token stop_;
    Sampling sampling_;
    Plan plan_;
    std::vector<Command> commands_;
    std::vector<FrameBuffer> buffers_;
    std::map<std::size_t, LaunchState> launches_;
    std::optional<DeviceReplay> device_;
    bool has_device_failed_ = false;
    Work work_ = 0;
};

}  // namespace cleave::model
