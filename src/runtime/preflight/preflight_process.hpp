#pragma once

#include <functional>
#include <optional>

#include "platform/process.hpp"
#include "runtime/device/device.hpp"
#include "runtime/preflight/preflight_messages.hpp"

namespace cleave {

/// Says how one run of a plan in the child process ended.
struct PreflightResult {
    enum class Kind {
        Passed,
        Slow,         ///< the code was making progress, and was stopped to save time
        Hung,         ///< one launch, or one part of a launch, exceeded the timeout
        OutOfBounds,  ///< the code accessed memory outside its buffers
        Crashed,
        Reset,  ///< a GPU's driver stopped the code for taking too long
    };
    Kind kind = Kind::Passed;
    double ms = 0;  ///< the time of the user's slowest launch, which is an estimate for Slow
    // Unless the plan passed, these describe the launch that failed.
    KernelCall::Slicing slicing = KernelCall::Slicing::None;
    PreflightProgress progress;
    Diagnostic diagnostic;

    bool is_safe() const { return kind == Kind::Passed || kind == Kind::Slow; }
};

/// Manages the child process that runs users' code on one device. The child is started when it is first
/// needed. It is restarted after each crash or hang, because those leave a driver's context unusable.
class PreflightProcess {
public:
    /// This callback is given the time waited so far. If it returns true, `run` ends the child and throws
    /// Cancelled.
    using GiveUp = std::function<bool(double waited_ms)>;

    /// `server` is the command that starts the child. A `--device` option is appended to it.
    PreflightProcess(Strings server, const Device& device, const ProcessOptions& options);

    /// Runs a plan in the child, and returns how it ended. Build errors, and other errors that the child
    /// survives, are thrown.
    PreflightResult run(PreflightRequest request, const GiveUp& give_up);

private:
    PreflightResult result_of_exit(const Plan& plan, const PreflightReport& last);

    Strings command_;
    ProcessOptions options_;
    std::optional<Process> child_;
    Images sent_;
};

}  // namespace cleave
