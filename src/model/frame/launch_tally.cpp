#include "model/frame/launch_tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "model/advice.hpp"
#include "model/limits.hpp"

namespace cleave::model {

std::vector<Finding> findings_of(const Machine& machine) {
    Findings findings = machine.findings;
    for (const Race& race : machine.races.races())
        if (!race.may_be_locked) findings.add_race(race);
    return findings.all();
}

std::string reason_for(const Stopped& stopped) {
    switch (stopped.reason) {
        case Stopped::Reason::Unsupported: return "the model cannot run " + stopped.what;
        case Stopped::Reason::TooLong:
            return fmt::format(
                "one work-group was still running here at the model's bound of {} million steps, so this "
                "loop is very long or endless",
                max_group_work / 1'000'000);
        case Stopped::Reason::TooLarge:
            return fmt::format("one work-group needs more than the model's {} MiB of memory",
                               max_working_bytes >> 20);
        default: return "this depends on the result of an earlier launch, which could not be finished";
    }
}

LaunchTally::LaunchTally(const Plan& plan, std::size_t launch) {
    const Launch& planned = plan.launches[launch];
    report_ = {.launch = launch,
               .kernel = planned.name(),
               .stages = planned.stages,
               .items = planned.kernel().items,
               .group_size = planned.kernel().group_size.value_or(Extent{1, 1}),
               .first_item = planned.kernel().first_item,
               .repeats = plan.repeats_of(launch)};
}

void LaunchTally::add(const ModelKernel& kernel, const Machine& machine, std::uint64_t groups_run) {
    report_.group_size = kernel.shape.group_size;
    report_.groups = kernel.shape.groups()[0] * kernel.shape.groups()[1];
    report_.groups_run = std::max(report_.groups_run, groups_run);
    ++report_.times_run;
    locations_ = kernel.program->lines;
    lines_.resize(locations_.size());
    for (std::size_t i = 0; i < lines_.size(); ++i) lines_[i] += machine.counter.lines()[i];
    report_.total_groups_run += groups_run;
    for (const LineCounts& line : machine.counter.lines()) report_.counts += line.counts;
    for (const Finding& finding : findings_of(machine)) add_if_new(report_.findings, finding);
    for (const Race& race : machine.races.races())
        if (race.may_be_locked)
            refuse(locations_[race.later.line],
                   fmt::format("work-items share `{}` here, and the model cannot tell whether the kernel's "
                               "own locks or fences make that safe",
                               race.memory->name));
}

void LaunchTally::refuse(const std::optional<SourceLocation>& location, std::string_view reason,
                         bool is_too_long) {
    if (report_.not_checked) return;
    report_.not_checked =
        warning_at(location, fmt::format("'{}' is not checked in full: {}", report_.kernel, reason));
    report_.was_too_long = is_too_long;
}

KernelReport LaunchTally::report() const {
    KernelReport report = report_;
    const Advisor advisor(report, lines_, locations_);
    for (std::size_t i = 0; i < lines_.size(); ++i)
        if (lines_[i].counts.operations > 0 || lines_[i].idled_lanes > 0)
            report.lines.push_back({locations_[i], lines_[i].counts, advisor.for_line(i)});
    report.advice = advisor.for_kernel();
    std::ranges::sort(report.lines, {}, [](const LineReport& line) {
        return std::tie(line.location.file, line.location.line);
    });
    return report;
}

}  // namespace cleave::model
