#include "runtime/preflight/preflight_process.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/timing/statistics.hpp"
#include "core/timing/stopwatch.hpp"
#include "runtime/device/program_cache.hpp"
#include "runtime/launch_pacer.hpp"

namespace cleave {
namespace {

/// Builds have a timeout, because no check of a source's text can ensure that the compiler will finish.
constexpr int build_timeout_s = 120;

/// Returns the last of the user's launches up to `running`. That launch is blamed even if a built-in kernel
/// crashed, because its wrong result may have been the cause.
const Launch& responsible_launch(const Plan& plan, std::size_t running) {
    while (running > 0 && !plan.launches[running].is_users_kernel()) --running;
    return plan.launches[running];
}

PreflightResult result_blaming(const Launch& launch, PreflightResult::Kind kind, std::string_view what) {
    return {.kind = kind,
            .slicing = launch.kernel().slicing,
            .progress = {launch.stages},
            .diagnostic = {Diagnostic::Severity::Error, launch.kernel().code.origin,
                           fmt::format("'{}' {}", fmt::join(launch.stages, "+"), what)}};
}

/// A kernel in lanes has a plainer form to fall back on, so its failure is thrown for the engine to catch.
PreflightResult compiler_failure(const Plan& plan, std::size_t building, std::string_view what) {
    const Launch& launch = plan.launches[building];
    PreflightResult result = result_blaming(launch.is_kernel() ? launch : responsible_launch(plan, building),
                                            PreflightResult::Kind::Crashed, what);
    if (launch.is_kernel() && launch.kernel().code.kind == KernelCode::Kind::InLanes)
        throw LanesFailure({result.diagnostic});
    return result;
}

PreflightResult crash_result(const Launch& launch, Size size, PreflightResult::Kind kind,
                             std::string_view cause) {
    return result_blaming(
        launch, kind, fmt::format("crashed when it was tried at {}x{}: {}", size.width, size.height, cause));
}

PreflightResult out_of_bounds_result(const Launch& launch, Size size) {
    const KernelCode& code = launch.kernel().code;
    const std::string_view cause =
        code.is_generated() ? "it went outside an array, or called itself"
        : code.has_barrier
            ? "it read or wrote outside a buffer or an array, or some work-items missed a barrier"
            : "it read or wrote outside a buffer or an array";
    return crash_result(launch, size, PreflightResult::Kind::OutOfBounds, cause);
}

// Drivers give the same errors for a bad address as for their watchdog, so the elapsed time tells the two
// apart.
PreflightResult device_loss_result(const Launch& launch, Size size, const PreflightReport& report) {
    constexpr double min_watchdog_ms = 500;
    if (report.ms < min_watchdog_ms)
        return crash_result(launch, size, PreflightResult::Kind::Crashed,
                            fmt::format("look for an index outside a buffer or an array ({})", report.error));
    return result_blaming(
        launch, PreflightResult::Kind::Reset,
        fmt::format("was stopped by the driver after {} at {}x{}: look for a loop that cannot "
                    "end, or give each launch less to do",
                    format_duration(report.ms), size.width, size.height));
}

PreflightResult result_from(const PreflightReport& report, const PreflightRequest& request) {
    const Launch& launch = responsible_launch(request.plan, report.launch);
    const Size size = request.plan.size;
    if (report.kind == PreflightReport::OutOfBounds) return out_of_bounds_result(launch, size);
    if (report.kind == PreflightReport::Lost) return device_loss_result(launch, size, report);
    const bool is_slow = report.kind == PreflightReport::Slow;
    PreflightResult result =
        result_blaming(launch, is_slow ? PreflightResult::Kind::Slow : PreflightResult::Kind::Hung,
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
    Stopwatch since_report;
    for (PreflightReport report{PreflightReport::Building, request.plan.launches.size() - 1};;
         since_report = {}) {
        const PreflightReport last = report;
        while (!child_->channel().is_readable(std::chrono::milliseconds(50))) {
            if (last.kind == PreflightReport::Building && since_report.ms() > 1000 * build_timeout_s) {
                child_.reset();
                return compiler_failure(
                    request.plan, last.launch,
                    fmt::format("kept the OpenCL compiler busy for over {} s", build_timeout_s));
            }
            if (!give_up || !give_up(stopwatch.ms())) continue;
            child_.reset();
            throw Cancelled{};
        }
        if (!receive(child_->channel(), report)) return result_of_exit(request.plan, last);
        if (report.kind == PreflightReport::Building || report.kind == PreflightReport::Starting) continue;
        if (report.kind == PreflightReport::CompilerCrashed) {
            child_.reset();
            return compiler_failure(request.plan, last.launch, compiler_crash_text);
        }
        if (report.kind == PreflightReport::LanesFailed) throw LanesFailure(report.diagnostics);
        if (report.kind == PreflightReport::BuildFailed) throw BuildError(report.diagnostics);
        if (report.kind == PreflightReport::Failed) throw Error(report.diagnostics, report.error);
        if (report.kind == PreflightReport::Passed) return {.ms = report.ms};
        if (report.kind != PreflightReport::Slow) child_.reset();
        return result_from(report, request);
    }
}

PreflightResult PreflightProcess::result_of_exit(const Plan& plan, const PreflightReport& last) {
    const ExitStatus::Kind ending = child_->wait().kind;
    child_.reset();
    if (ending != ExitStatus::Kind::OutOfBounds && ending != ExitStatus::Kind::Crashed)
        throw Error(
            "the process that tries new kernels ended early, perhaps for lack of memory; --no-trial does "
            "without it");
    if (last.kind == PreflightReport::Building)
        return compiler_failure(plan, last.launch, compiler_crash_text);
    const Launch& launch = responsible_launch(plan, last.launch);
    if (ending == ExitStatus::Kind::OutOfBounds) return out_of_bounds_result(launch, plan.size);
    return crash_result(launch, plan.size, PreflightResult::Kind::Crashed,
                        "look for an index outside an array, or a loop that cannot end");
}

}  // namespace cleave
