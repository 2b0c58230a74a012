#include "lessons/warp_steps.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>

namespace cleave {
namespace {

bool is_on_line(const model::WarpStep& step, const SourceLocation& line) {
    return step.location.line == line.line && step.location.file == line.file;
}

template <typename Test>
std::vector<std::size_t> steps_where(const model::WarpTrace& trace, Test test) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < trace.steps.size(); ++i)
        if (test(trace.steps[i])) found.push_back(i);
    return found;
}

std::optional<std::size_t> worst_among(const model::WarpTrace& trace, const std::vector<std::size_t>& steps) {
    if (steps.empty()) return std::nullopt;
    return *std::ranges::max_element(steps, {}, [&](std::size_t i) { return waste_of(trace.steps[i]); });
}

template <typename Test>
std::optional<std::size_t> next_where(const model::WarpTrace& trace, std::size_t from, Test test) {
    for (std::size_t ahead = 1; ahead <= trace.steps.size(); ++ahead)
        if (const std::size_t i = (from + ahead) % trace.steps.size(); test(trace.steps[i])) return i;
    return std::nullopt;
}

}  // namespace

std::optional<StepTopic> topic_of(const model::WarpStep& step) {
    if (step.kind == model::WarpStep::Kind::Branch) return StepTopic::Branch;
    if (step.kind == model::WarpStep::Kind::Barrier) return StepTopic::Barrier;
    if (!step.access) return std::nullopt;
    const bool reads = step.access->kind == model::WarpAccess::Kind::Read;
    if (step.access->is_local) return reads ? StepTopic::LocalRead : StepTopic::LocalWrite;
    return reads ? StepTopic::GlobalRead : StepTopic::GlobalWrite;
}

double waste_of(const model::WarpStep& step) {
    if (step.kind == model::WarpStep::Kind::Branch)
        return 2.0 * std::min(std::popcount(step.taken), std::popcount(step.active & ~step.taken)) /
               model::warp_size;
    if (step.access)
        return step.access->is_local ? 1 - 1.0 / step.access->counts.bank_conflicts
                                     : 1 - step.access->counts.coalescing();
    const auto is_incomplete = [](const model::WarpAtBarrier& warp) { return warp.arrived != warp.lanes; };
    return std::ranges::any_of(step.warps, is_incomplete) ? 1 : 0;
}

std::vector<std::size_t> steps_on(const model::WarpTrace& trace, StepTopic topic) {
    return steps_where(trace, [&](const model::WarpStep& step) { return topic_of(step) == topic; });
}

std::optional<std::size_t> worst_step(const model::WarpTrace& trace, StepTopic topic) {
    return worst_among(trace, steps_on(trace, topic));
}

std::optional<std::size_t> worst_step(const model::WarpTrace& trace, const SourceLocation& line) {
    return worst_among(trace, steps_where(trace, [&](const auto& step) { return is_on_line(step, line); }));
}

std::optional<std::size_t> next_step(const model::WarpTrace& trace, std::size_t from,
                                     model::WarpStep::Kind kind) {
    return next_where(trace, from, [&](const auto& step) { return step.kind == kind; });
}

std::optional<std::size_t> next_step(const model::WarpTrace& trace, std::size_t from,
                                     const SourceLocation& line) {
    return next_where(trace, from, [&](const auto& step) { return is_on_line(step, line); });
}

std::size_t matching_step(const model::WarpTrace& trace, const model::WarpTrace& earlier, std::size_t step) {
    const model::WarpStep& wanted = earlier.steps[step];
    const auto is_alike = [&](const model::WarpStep& other) {
        return topic_of(other) == topic_of(wanted) && is_on_line(other, wanted.location);
    };
    const std::vector<std::size_t> alike = steps_where(trace, is_alike);
    if (alike.empty()) return std::min(step, trace.steps.size() - 1);
    const auto visits =
        static_cast<std::size_t>(std::ranges::count_if(std::span(earlier.steps).first(step), is_alike));
    return alike[std::min(visits, alike.size() - 1)];
}

std::vector<TouchedUnit> touched_units(const model::WarpStep& step) {
    const model::WarpAccess& access = *step.access;
    const auto unit_bytes =
        static_cast<std::int64_t>(access.is_local ? model::bank_bytes : model::sector_bytes);
    std::map<std::int64_t, TouchedUnit> by_index;
    for (std::size_t lane = 0; lane < model::warp_size; ++lane) {
        for (std::size_t i = 0; i < access.bytes && has_lane(step.active, lane); ++i) {
            // An access that is out of bounds may have any offset, so this must not overflow or round up.
            const auto byte =
                static_cast<std::int64_t>(static_cast<std::uint64_t>(access.offsets.at(lane)) + i);
            const std::int64_t within = byte & (unit_bytes - 1), index = (byte - within) / unit_bytes;
            TouchedUnit& unit = by_index.try_emplace(index, TouchedUnit{index}).first->second;
            unit.used_bytes |= 1U << within;
            unit.lanes |= 1U << lane;
        }
    }
    std::vector<TouchedUnit> units;
    units.reserve(by_index.size());
    for (const auto& [index, unit] : by_index) units.push_back(unit);
    return units;
}

}  // namespace cleave
