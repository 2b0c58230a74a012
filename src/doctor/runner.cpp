#include "doctor/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>

#include "core/timing/stopwatch.hpp"
#include "doctor/privacy.hpp"

namespace cleave::doctor {
namespace {

/// The child writes this byte any number of times while it works. Then it writes an Outcome, the length of
/// the detail, and the detail.
constexpr std::uint8_t still_working = 0xff;

/// --quick promises to finish within 30 s. A check counts as hung if it reports no progress within its
/// timeout. It does so after each picture and each build.
constexpr double quick_total_s = 28, quick_timeout_s = 12, full_timeout_s = 60;

template <typename Value>
std::span<std::byte> memory_of(Value& value) {
    return std::as_writable_bytes(std::span(&value, 1));
}

Result run_in_child(const std::string& name, const DoctorSettings& settings,
                    const std::function<bool()>& is_out_of_time) {
    Strings command{settings.program, "doctor", "--check", name};
    if (!settings.device.empty()) command.push_back("--device=" + settings.device);
    if (settings.is_quick) command.emplace_back("--quick");
    if (settings.without_cpu) command.emplace_back("--without-cpu");
    Process child(command, {.keeps_errors = true});
    // What a driver prints as it dies is often the only clue.
    const auto failure = [&](const std::string& how) {
        const std::string errors(trimmed(child.errors()));
        return Result{Outcome::Failed, errors.empty() ? how : fmt::format("{}\n{}", how, errors)};
    };
    const double timeout_s = settings.is_quick ? quick_timeout_s : full_timeout_s;
    for (Stopwatch since_progress; !is_out_of_time();) {
        if (since_progress.ms() > 1000 * timeout_s)
            return failure(fmt::format("it hung: nothing happened for {} s", timeout_s));
        if (!child.channel().is_readable(std::chrono::milliseconds(50))) continue;
        since_progress = {};
        std::uint8_t tag = 0;
        const bool is_alive = child.channel().read(memory_of(tag));
        if (is_alive && tag == still_working) continue;
        if (std::uint16_t length = 0; is_alive && child.channel().read(memory_of(length))) {
            Result result{static_cast<Outcome>(tag), std::string(length, ' ')};
            if (child.channel().read(std::as_writable_bytes(std::span(result.detail)))) return result;
        }
        const std::string& cause = child.wait().cause;
        return failure(cause.empty() ? "its process ended with no result" : "it crashed: " + cause);
    }
    return skipped("--quick ran out of time. Try again, now that more kernels are built, or without it");
}

Result result_of(const Check& check, const Catalogue& catalogue, const DoctorSettings& settings,
                 const ProcessChannel& parent, const std::function<std::vector<Device>()>& find_devices) {
    try {
        const std::vector<Device> devices = find_devices();
        return check.run({catalogue,
                          devices,
                          choose_device(devices, settings.device),
                          settings.is_quick,
                          settings.without_cpu,
                          {settings.program, "trial"},
                          [&] { parent.write(std::as_bytes(std::span(&still_working, 1))); }});
    } catch (const std::exception& error) {
        return {Outcome::Failed, describe(error)};
    }
}

}  // namespace

void run_checks(const Catalogue& catalogue, DoctorSettings settings,
                const std::function<void(const std::string&, const Result&)>& on_result) {
    const Stopwatch elapsed;
    const auto is_out_of_time = [&] { return settings.is_quick && elapsed.ms() > 1000 * quick_total_s; };
    const UserIdentity identity = own_identity();
    const std::vector<Check> checks = all_checks(catalogue);
    bool has_device = true;
    for (const Check& check : checks) {
        if (settings.is_quick && !check.is_quick) continue;
        Result result = has_device ? run_in_child(check.name, settings, is_out_of_time)
                                   : skipped("there is no device to run it on");
        if (&check == checks.data()) has_device = result.outcome == Outcome::Passed;
        if (check.name == cpu_check) settings.without_cpu = result.outcome != Outcome::Passed;
        // Only failures quote a driver or the system, so only they can contain names. In other results, a
        // host called "gpu" would only blank out words of the report itself.
        result.detail = result.outcome == Outcome::Failed ? without_identity(result.detail, identity)
                                                          : without_paths(result.detail);
        on_result(check.name, result);
    }
}

void serve_check(const ProcessChannel& parent, const Catalogue& catalogue, const DoctorSettings& settings,
                 const std::string& name, const std::function<std::vector<Device>()>& find_devices) {
    const std::vector<Check> checks = all_checks(catalogue);
    Result result = result_of(checks[require_name(strings_of(checks, &Check::name), name, "check")],
                              catalogue, settings, parent, find_devices);
    constexpr std::size_t max_detail_bytes = 4000;  // a compiler's log can be far longer
    auto length = static_cast<std::uint16_t>(std::min(result.detail.size(), max_detail_bytes));
    parent.write(memory_of(result.outcome));
    parent.write(memory_of(length));
    parent.write(std::as_bytes(std::span(result.detail).first(length)));
}

}  // namespace cleave::doctor
