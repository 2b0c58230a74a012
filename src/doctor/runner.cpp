#include "doctor/runner.hpp"

#include "core/timing/stopwatch.hpp"
#include "doctor/privacy.hpp"

namespace cleave::doctor {
namespace {

/// What the child writes: any number of these while it works, then an Outcome, a length and the detail.
constexpr std::uint8_t still_working = 0xff;

/// --quick promises 30 s. Silence for this long, between two pictures or two builds, is a hang.
constexpr double quick_total_s = 28, quick_silence_s = 12, full_silence_s = 60;

template <typename Value>
std::span<std::byte> memory_of(Value& value) {
    return std::as_writable_bytes(std::span(&value, 1));
}

Result run_in_child(const std::string& name, const Choices& choices,
                    const std::function<bool()>& is_out_of_time) {
    Strings command{choices.program, "doctor", "--check", name};
    if (!choices.device.empty()) command.push_back("--device=" + choices.device);
    if (choices.is_quick) command.emplace_back("--quick");
    if (choices.without_cpu) command.emplace_back("--without-cpu");
    Process child(command, {.keeps_errors = true});
    // What a driver prints as it dies is often the only clue.
    const auto death = [&](const std::string& how) {
        const std::string errors(trimmed(child.errors()));
        return Result{Outcome::Failed, errors.empty() ? how : fmt::format("{}\n{}", how, errors)};
    };
    const double silence_s = choices.is_quick ? quick_silence_s : full_silence_s;
    for (Stopwatch silent; !is_out_of_time();) {
        if (silent.ms() > 1000 * silence_s)
            return death(fmt::format("it hung: nothing happened for {} s", silence_s));
        if (!child.channel().is_readable(std::chrono::milliseconds(50))) continue;
        silent = {};
        std::uint8_t word = 0;
        const bool is_alive = child.channel().read(memory_of(word));
        if (is_alive && word == still_working) continue;
        if (std::uint16_t length = 0; is_alive && child.channel().read(memory_of(length))) {
            Result result{static_cast<Outcome>(word), std::string(length, ' ')};
            if (child.channel().read(std::as_writable_bytes(std::span(result.detail)))) return result;
        }
        const std::string& cause = child.wait().cause;
        return death(cause.empty() ? "its process ended with no result" : "it crashed: " + cause);
    }
    return skipped("--quick ran out of time. Try again, now that more kernels are built, or without it");
}

Result result_of(const Check& check, const Catalogue& catalogue, const Choices& choices,
                 const ProcessChannel& parent, const std::function<std::vector<Device>()>& find_devices) {
    try {
        const std::vector<Device> devices = find_devices();
        return check.run({catalogue,
                          devices,
                          choose_device(devices, choices.device),
                          choices.is_quick,
                          choices.without_cpu,
                          {choices.program, "trial"},
                          [&] { parent.write(std::as_bytes(std::span(&still_working, 1))); }});
    } catch (const std::exception& error) {
        return {Outcome::Failed, describe(error)};
    }
}

}  // namespace

void run_checks(const Catalogue& catalogue, Choices choices,
                const std::function<void(const std::string&, const Result&)>& tell) {
    const Stopwatch all;
    const auto is_out_of_time = [&] { return choices.is_quick && all.ms() > 1000 * quick_total_s; };
    const UserIdentity identity = own_identity();
    const std::vector<Check> checks = all_checks(catalogue);
    bool has_device = true;
    for (const Check& check : checks) {
        if (choices.is_quick && !check.is_quick) continue;
        Result result = has_device ? run_in_child(check.name, choices, is_out_of_time)
                                   : skipped("there is no device to run it on");
        if (&check == checks.data()) has_device = result.outcome == Outcome::Passed;
        if (check.name == cpu_check) choices.without_cpu = result.outcome != Outcome::Passed;
        // Only a failure quotes a driver or the system. Elsewhere a host called "gpu" would blank our own
        // words.
        result.detail = result.outcome == Outcome::Failed ? without_identity(result.detail, identity)
                                                          : without_paths(result.detail);
        tell(check.name, result);
    }
}

void serve_check(const ProcessChannel& parent, const Catalogue& catalogue, const Choices& choices,
                 const std::string& name, const std::function<std::vector<Device>()>& find_devices) {
    const std::vector<Check> checks = all_checks(catalogue);
    Result result = result_of(checks[require_name(names_of(checks, &Check::name), name, "check")], catalogue,
                              choices, parent, find_devices);
    constexpr std::size_t longest_detail = 4000;  // a compiler's log can be far longer
    auto length = static_cast<std::uint16_t>(std::min(result.detail.size(), longest_detail));
    parent.write(memory_of(result.outcome));
    parent.write(memory_of(length));
    parent.write(std::as_bytes(std::span(result.detail).first(length)));
}

}  // namespace cleave::doctor
