#include "runtime/preflight/preflight_process.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/timing/statistics.hpp"
#include "core/timing/stopwatch.hpp"
#include "runtime/device/program_cache.hpp"
#include "runtime/launch_pacer.hpp"

namespace cleave {
namespace {

/// No limit on a source's text can rule out every way of making a compiler work for ever.
constexpr int longest_build_s = 120;

/// A wrong result upstream can bring down a built-in kernel, so the last of the user's answers for it.
const Launch& responsible_launch(const Plan& plan, std::size_t running) {
    while (running > 0 && !plan.launches[running].is_users_kernel()) --running;
    return plan.launches[running];
}

PreflightResult against(const Launch& launch, PreflightResult::Kind kind, std::string_view what) {
    return {.kind = kind,
            .slicing = launch.kernel().slicing,
            .progress = {launch.stages},
            .diagnostic = {Diagnostic::Severity::Error, launch.kernel().code.origin,
                           fmt::format("'{}' {}", fmt::join(launch.stages, "+"), what)}};
}

PreflightResult crash_of(const Launch& launch, Size size, PreflightResult::Kind kind,
                         std::string_view cause) {
    return against(launch, kind,
                   fmt::format("crashed when it was tried at {}x{}: {}", size.width, size.height, cause));
}

PreflightResult stray_access_by(const Launch& launch, Size size) {
    const KernelCode& code = launch.kernel().code;
    const std::string_view cause =
        code.kind == KernelCode::Kind::Generated
            ? "it went outside an array, called itself, or read further than a `reach` that it declares"
        : code.has_barrier
            ? "it read or wrote outside a buffer or an array, or some work-items missed a barrier"
            : "it read or wrote outside a buffer or an array";
    return crash_of(launch, size, PreflightResult::Kind::OutOfBounds, cause);
}

// Drivers give the same errors for a bad address and for their watchdog, but no watchdog fires this soon.
PreflightResult loss_of_device(const Launch& launch, Size size, const PreflightReport& report) {
    constexpr double least_watchdog_ms = 500;
    if (report.ms < least_watchdog_ms)
        return crash_of(launch, size, PreflightResult::Kind::Crashed,
                        fmt::format("look for an index outside a buffer or an array ({})", report.error));
    return against(launch, PreflightResult::Kind::Reset,
                   fmt::format("was stopped by the driver after {} at {}x{}: look for a loop that cannot "
                               "end, or give each launch less to do",
                               format_duration(report.ms), size.width, size.height));
}

PreflightResult result_from(const PreflightReport& report, const PreflightRequest& request) {
    const Launch& launch = responsible_launch(request.plan, report.launch);
    const Size size = request.plan.size;
    if (report.kind == PreflightReport::OutOfBounds) return stray_access_by(launch, size);
    if (report.kind == PreflightReport::Lost) return loss_of_device(launch, size, report);
    const bool is_slow = report.kind == PreflightReport::Slow;
    PreflightResult result =
        against(launch, is_slow ? PreflightResult::Kind::Slow : PreflightResult::Kind::Hung,
                fmt::format("was still running after {} s at {}x{}",
                            is_slow ? request.limit_s : report.ms / 1000, size.width, size.height));
    result.ms = report.ms;
    result.progress.share = report.share_done;
    return result;
}

}  // namespace

PreflightProcess::PreflightProcess(Strings server, const Device& device, const ProcessOptions& options)
    : command_(std::move(server)), options_(options) {
    command_.insert(command_.end(), {"--device", std::to_string(device.index)});
}

PreflightResult PreflightProcess::run(PreflightRequest request, const GiveUp& give_up) {
    if (!child_) {
        child_.emplace(command_, options_);
        sent_.clear();
    }
    const Images earlier = std::exchange(sent_, request.inputs);
    for (std::size_t i = 0; i < std::min(earlier.size(), request.inputs.size()); ++i)
        if (earlier[i] == request.inputs[i]) request.inputs[i] = {};
    send(child_->channel(), request);

    const Stopwatch stopwatch;
    std::optional<std::size_t> running;
    for (PreflightReport report;; running = report.launch) {
        while (!child_->channel().is_readable(std::chrono::milliseconds(50))) {
            if (!running && stopwatch.ms() > 1000 * longest_build_s) {
                child_.reset();
                return against(responsible_launch(request.plan, request.plan.launches.size() - 1),
                               PreflightResult::Kind::Crashed,
                               fmt::format("kept the OpenCL compiler busy for over {} s", longest_build_s));
            }
            if (!give_up || !give_up(stopwatch.ms())) continue;
            child_.reset();
            throw Cancelled{};
        }
        if (!receive(child_->channel(), report)) return result_of_exit(request.plan, running);
        if (report.kind == PreflightReport::Starting) continue;
        if (report.kind == PreflightReport::BuildFailed) throw BuildError(report.diagnostics);
        if (report.kind == PreflightReport::Failed) throw Error(report.diagnostics, report.error);
        if (report.kind == PreflightReport::Passed) return {.ms = report.ms};
        if (report.kind != PreflightReport::Slow) child_.reset();
        return result_from(report, request);
    }
}

PreflightResult PreflightProcess::result_of_exit(const Plan& plan, std::optional<std::size_t> running) {
    const ExitStatus::Kind ending = child_->wait().kind;
    child_.reset();
    if (ending != ExitStatus::Kind::OutOfBounds && ending != ExitStatus::Kind::Crashed)
        throw Error(
            "the process that tries new kernels ended early, perhaps for lack of memory; --no-trial does "
            "without it");
    const Launch& launch = responsible_launch(plan, running.value_or(plan.launches.size() - 1));
    if (!running) return against(launch, PreflightResult::Kind::Crashed, "crashed the OpenCL compiler");
    if (ending == ExitStatus::Kind::OutOfBounds) return stray_access_by(launch, plan.size);
    return crash_of(launch, plan.size, PreflightResult::Kind::Crashed,
                    "look for an index outside an array, or a loop that cannot end");
}

}  // namespace cleave
