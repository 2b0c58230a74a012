#include "lessons/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

namespace cleave {
namespace {

using model::KernelReport;
using model::LineReport;

/// Leaves out the launches that the engine adds to convert a picture.
auto own_kernels(const model::Report& report) {
    return report.kernels |
           std::views::filter([](const KernelReport& kernel) { return !kernel.stages.empty(); });
}

/// Names the line for which `badness` is greatest, with the model's advice on it.
std::string worst_line(const KernelReport& kernel, const std::function<double(const model::Counts&)>& badness,
                       std::string_view cause) {
    const auto worst = std::ranges::max_element(kernel.lines, {},
                                                [&](const LineReport& line) { return badness(line.counts); });
    const std::string advice = worst->advice.empty() ? std::string(cause) : worst->advice;
    return fmt::format("; it is worst at {}. {}", worst->location.text(), advice);
}

void add_missed_by_kernel(Strings& missed, const Exercise::Targets& targets, const KernelReport& kernel) {
    using model::Counts;
    const Counts& counts = kernel.counts;
    if (counts.active_lanes() < targets.least_active_lanes)
        missed.push_back(fmt::format(
            "'{}' has {} active lanes, and should have {}{}", kernel.kernel,
            model::percentage(counts.active_lanes(), 1), model::percentage(*targets.least_active_lanes, 1),
            worst_line(
                kernel,
                [](const Counts& line) {
                    return static_cast<double>(line.operations * model::warp_size - line.lane_operations);
                },
                "Lanes are idle after an `if`, a loop or a `?:` on which they disagree.")));
    if (counts.coalescing() < targets.least_coalescing)
        missed.push_back(fmt::format(
            "'{}' has {} coalescing, and should have {}{}", kernel.kernel,
            model::percentage(counts.coalescing(), 1), model::percentage(*targets.least_coalescing, 1),
            worst_line(
                kernel,
                [](const Counts& line) { return static_cast<double>(line.bytes_moved - line.bytes_asked); },
                "Each warp should read and write whole sectors of 32 bytes.")));
    if (targets.most_bank_conflicts && counts.avoidable_conflicts > *targets.most_bank_conflicts)
        missed.push_back(fmt::format("'{}' has bank conflicts of {} words, and should have {} at most{}",
                                     kernel.kernel, counts.avoidable_conflicts, *targets.most_bank_conflicts,
                                     worst_line(
                                         kernel, [](const Counts& line) { return line.avoidable_conflicts; },
                                         "A warp's lanes should use different banks.")));
}

}  // namespace

AnswerCounts counts_of_answer(const model::Report& report, std::size_t pixels) {
    AnswerCounts all;
    for (const KernelReport& kernel : own_kernels(report)) {
        // The sample stands for every group of every repeat.
        const auto per_pixel = [&](std::uint64_t count) {
            return static_cast<double>(count) * static_cast<double>(kernel.groups * kernel.repeats) /
                   static_cast<double>(std::max<std::uint64_t>(kernel.total_groups_run, 1) * pixels);
        };
        all.active_lanes = std::min(all.active_lanes, kernel.counts.active_lanes());
        all.coalescing = std::min(all.coalescing, kernel.counts.coalescing());
        all.bank_conflicts = std::max(all.bank_conflicts, kernel.counts.bank_conflicts);
        all.accesses_per_pixel += per_pixel(kernel.counts.global_accesses);
        all.operations_per_pixel += per_pixel(kernel.counts.operations * model::warp_size);
        all.items_per_pixel =
            std::max(all.items_per_pixel,
                     static_cast<double>(kernel.items[0] * kernel.items[1]) / static_cast<double>(pixels));
    }
    return all;
}

Strings missed_targets(const Exercise::Targets& targets, const model::Report& report,
                       const AnswerCounts& all) {
    Strings missed;
    if (all.items_per_pixel < targets.least_items_per_pixel)
        missed.push_back(
            fmt::format("it launches {:.3g} work-items for each pixel, and should launch {} or more",
                        all.items_per_pixel, *targets.least_items_per_pixel));
    for (const KernelReport& kernel : own_kernels(report)) add_missed_by_kernel(missed, targets, kernel);
    if (targets.most_accesses_per_pixel && all.accesses_per_pixel > *targets.most_accesses_per_pixel)
        missed.push_back(
            fmt::format("it makes {:.4g} global accesses for each pixel, and should make {} at most",
                        all.accesses_per_pixel, *targets.most_accesses_per_pixel));
    if (targets.most_operations_per_pixel && all.operations_per_pixel > *targets.most_operations_per_pixel)
        missed.push_back(fmt::format("it takes {:.4g} operations for each pixel, and should take {} at most",
                                     all.operations_per_pixel, *targets.most_operations_per_pixel));
    for (const KernelReport& kernel : own_kernels(report))
        if (kernel.not_checked && missed.empty())
            missed.push_back("it cannot be measured: " + kernel.not_checked->text());
    return missed;
}

}  // namespace cleave
