#include <array>

#include "cli/commands/commands.hpp"
#include "cli/report.hpp"
#include "doctor/runner.hpp"

namespace cleave {
namespace {

constexpr std::array outcome_names{"passed", "failed", "skipped"};

void print_check(const std::string& name, const doctor::Result& result) {
    const bool has_failed = result.outcome == doctor::Outcome::Failed;
    std::string heading = fmt::format(
        "{:<9}{}", has_failed ? "FAILED" : outcome_names.at(static_cast<int>(result.outcome)), name);
    for (const std::string_view line : split(result.detail, "\n"))
        fmt::print("{:<37}{}\n", std::exchange(heading, ""), line);
    std::fflush(stdout);
}

}  // namespace

void doctor_command(const Options& options, const Catalogue& catalogue) {
    const doctor::Choices choices{options.device, options.quick, options.without_cpu};
    if (!options.check.empty()) return doctor::serve_check(catalogue, choices, options.check);

    if (!options.json) fmt::print("cleave {} doctor{}\n\n", CLEAVE_VERSION, options.quick ? " --quick" : "");
    Json checks = Json::array();
    std::array<int, outcome_names.size()> counts{};
    doctor::run_checks(catalogue, choices, [&](const std::string& name, const doctor::Result& result) {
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

}  // namespace cleave
