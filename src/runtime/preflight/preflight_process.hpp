#pragma once

#include <functional>

#include "platform/process.hpp"
#include "runtime/device/device.hpp"
#include "runtime/preflight/preflight_messages.hpp"

namespace cleave {

/// How one run of a plan in the child ended.
struct PreflightResult {
    enum class Kind {
        Passed,
        Slow,         ///< it was getting on, and was stopped to save time
        Hung,         ///< one launch, or one part of it, outlasted the limit
        OutOfBounds,  ///< it touched memory that is not its own
        Crashed,
        Reset,  ///< a GPU's driver stopped it for taking too long
    };
    Kind kind = Kind::Passed;
    double ms = 0;  ///< of the user's slowest launch; for a slow one, an estimate
    KernelCall::Slicing slicing = KernelCall::Slicing::None;  ///< of the launch that did not pass
    PreflightProgress progress;                               ///< how far that launch had come
    Diagnostic diagnostic;                                    ///< which names that launch, unless it passed

    bool is_safe() const { return kind == Kind::Passed || kind == Kind::Slow; }
};

/// The child process that runs users' code on one device. It is started when needed, and again after each
/// fault, since a fault leaves a driver's context unusable.
class PreflightProcess {
public:
    /// Told how long it has waited. At a yes, `run` ends the child and throws Cancelled.
    using GiveUp = std::function<bool(double waited_ms)>;

    /// `server` is the command that starts the child. The device is added to it.
    PreflightProcess(Strings server, const Device& device, const ProcessOptions& options);

    /// Throws the errors of a build, or of any call that failed without harm.
    PreflightResult run(PreflightRequest request, const GiveUp& give_up);

private:
    PreflightResult result_of_exit(const Plan& plan, std::optional<std::size_t> running);

    Strings command_;
    ProcessOptions options_;
    std::optional<Process> child_;
    Images sent_;
};

}  // namespace cleave
