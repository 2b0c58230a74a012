#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/job_options.hpp"
#include "cli/report.hpp"
#include "core/error.hpp"
#include "doctor/runner.hpp"
#include "startup/drivers.hpp"
#include "startup/own_process.hpp"
#include "startup/standard_streams.hpp"

namespace cleave {
namespace {

struct DoctorOptions {
    bool json = false, quick = false;
    std::string device;
    // The doctor passes these two options to the child process that runs one of its checks.
    std::string check;
    bool without_cpu = false;
};

constexpr std::array outcome_names{"passed", "failed", "skipped"};

void print_check(const std::string& name, const doctor::Result& result) {
    const bool has_failed = result.outcome == doctor::Outcome::Failed;
    std::string heading = fmt::format(
        "{:<9}{}", has_failed ? "FAILED" : outcome_names.at(static_cast<int>(result.outcome)), name);
    for (const std::string_view line : split(result.detail, "\n"))
        fmt::print("{:<37}{}\n", std::exchange(heading, ""), line);
    std::fflush(stdout);
}

void run_doctor(const DoctorOptions& options, const Catalogue& catalogue) {
    const doctor::DoctorSettings settings{this_program(), options.device, options.quick, options.without_cpu};
    if (!options.check.empty())
        return doctor::serve_check(take_over_standard_streams(), catalogue, settings, options.check,
                                   [] { return start_drivers(); });

    if (!options.json) fmt::print("cleave {} doctor{}\n\n", CLEAVE_VERSION, options.quick ? " --quick" : "");
    Json checks = Json::array();
    std::array<int, outcome_names.size()> counts{};
    doctor::run_checks(catalogue, settings, [&](const std::string& name, const doctor::Result& result) {
        const auto outcome = static_cast<std::size_t>(result.outcome);
        ++counts.at(outcome);
        checks.push_back({{"name", name}, {"outcome", outcome_names.at(outcome)}, {"detail", result.detail}});
        if (!options.json) print_check(name, result);
    });
    const auto [passed, failed, skipped] = counts;
    if (options.json)
        print_json({{"version", CLEAVE_VERSION}, {"ok", failed == 0}, {"checks", checks}});
    else
        fmt::print("\n{} passed, {} failed, {} skipped.\n", passed, failed, skipped);
    if (failed > 0) throw Error("{} of {} checks failed", failed, checks.size());
}

}  // namespace

void add_doctor_command(CommandLine& line) {
    const auto options = std::make_shared<DoctorOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_doctor(*options, catalogue); };
    Command& command = line.add("doctor", "Check pixels, sharing and speed on a device, and print a report",
                                options->json, run);
    add_device_option(command, options->device);
    command.flag("--quick", options->quick, "Run only the main checks, within 30 seconds");
    command.option("--check", options->check, "").hidden();
    command.flag("--without-cpu", options->without_cpu, "").hidden();
}

}  // namespace cleave
