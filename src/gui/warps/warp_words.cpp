#include "gui/warps/warp_words.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "lessons/warp_steps.hpp"

namespace cleave::ui {
namespace {

std::string statement_in_words(const model::WarpTrace& trace, const model::WarpStep& step) {
    const int on = std::popcount(step.active), idle = std::popcount(trace.lanes) - on;
    if (on == model::warp_size) return "All 32 lanes run this line together.";
    if (idle == 0)
        return fmt::format("The warp has only {}, so its other lanes are empty.", counted(on, "work-item"));
    return fmt::format("This line runs in {}. The other {} went another way, and {} idle.",
                       counted(on, "lane"), idle, idle == 1 ? "sits" : "sit");
}

std::string branch_in_words(const model::WarpStep& step) {
    const int yes = std::popcount(step.taken), no = std::popcount(step.active & ~step.taken);
    if (yes == 0 || no == 0)
        return fmt::format("The test is {} in every lane that is on, so the warp goes only one way.",
                           yes > 0);
    return fmt::format(
        "The test is true in {} and false in {}. The warp diverges: it takes each way in turn.",
        counted(yes, "lane"), no);
}

std::string access_in_words(const model::WarpStep& step) {
    const model::WarpAccess& access = *step.access;
    const int lanes = std::popcount(step.active);
    constexpr std::array verbs{"read", "write", "atomically update"};
    const std::string start =
        fmt::format("{} {}{} `{}`.", counted(lanes, "lane"), verbs.at(static_cast<std::size_t>(access.kind)),
                    lanes == 1 ? "s" : "", access.memory);
    const std::vector<TouchedUnit> units = touched_units(step);
    if (!access.is_local) {
        std::size_t used = 0;
        for (const TouchedUnit& unit : units) used += std::popcount(unit.used_bytes);
        const std::size_t moved = units.size() * model::sector_bytes;
        return fmt::format("{} That moves {}, or {} bytes, and {} used.", start,
                           counted(units.size(), "sector"), moved,
                           used == moved ? "all are" : fmt::format("only {} are", used));
    }
    if (const int turns = access.counts.bank_conflicts; turns > 1)
        return fmt::format(
            "{0} One bank must serve {1} different words, so it takes {1} turns: a bank conflict.", start,
            turns);
    return start + " No bank must serve more than one word, so it takes one turn.";
}

std::size_t last_warp_at(const model::WarpStep& barrier) {
    return std::ranges::max_element(barrier.warps, {}, &model::WarpAtBarrier::operations) -
           barrier.warps.begin();
}

std::string barrier_in_words(const model::WarpTrace& trace, const model::WarpStep& step) {
    int missing = 0;
    for (const model::WarpAtBarrier& warp : step.warps) missing += std::popcount(warp.lanes & ~warp.arrived);
    if (missing > 0)
        return fmt::format(
            "This barrier is missed by {} of the group. On a GPU, the others may wait for ever.",
            counted(missing, "work-item"));
    if (step.warps.size() < 2)
        return "The group is a single warp. It still needs the barrier, since OpenCL does not promise that "
               "its lanes keep in step.";
    const std::size_t last = last_warp_at(step);
    const auto waiting = std::ranges::count_if(step.warps, [&](const model::WarpAtBarrier& warp) {
        return warp.operations < step.warps[last].operations;
    });
    const std::string start = "No warp goes on until all are here.";
    if (waiting == 0) return start + " Each had as much to do as the others.";
    return step.warps.at(trace.warp).operations < step.warps[last].operations
               ? fmt::format("{} This one waits for warp {}, which has the most to do.", start, last)
               : fmt::format("{} This one has the most to do, and keeps {} waiting.", start,
                             counted(waiting, "other"));
}

}  // namespace

std::string counted(std::size_t number, std::string_view noun) {
    return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string step_in_words(const model::WarpTrace& trace, const model::WarpStep& step) {
    if (step.kind == model::WarpStep::Kind::Branch) return branch_in_words(step);
    if (step.kind == model::WarpStep::Kind::Barrier) return barrier_in_words(trace, step);
    return step.access ? access_in_words(step) : statement_in_words(trace, step);
}

std::string lane_in_words(const model::WarpTrace& trace, const model::WarpStep& step, std::size_t lane) {
    if (!has_lane(trace.lanes, lane)) return fmt::format("Lane {} has no work-item.", lane);
    const std::string who =
        fmt::format("Lane {}: work-item ({})\n", lane, fmt::join(trace.work_items.at(lane), ", "));
    if (!has_lane(step.active, lane)) return who + "It is off at this step.";
    if (step.kind == model::WarpStep::Kind::Branch)
        return who + fmt::format("Its test is {}.", has_lane(step.taken, lane));
    if (!step.access) return who + "It is on.";
    const model::WarpAccess& access = *step.access;
    const std::int64_t offset = access.offsets.at(lane);
    const double value = access.values.at(lane);
    constexpr std::array verbs{"Reads", "Writes", "Updates"};
    return who + fmt::format("{} {} at byte {} of `{}`\nValue: {:.{}g}",
                             verbs.at(static_cast<std::size_t>(access.kind)), counted(access.bytes, "byte"),
                             offset, access.memory, value, value == std::round(value) ? 15 : 6);
}

std::string waiting_in_words(const model::WarpStep& step, std::size_t warp) {
    const model::WarpAtBarrier& own = step.warps.at(warp);
    if (own.arrived != own.lanes)
        return fmt::format("Warp {} misses the barrier with {}.", warp,
                           lanes_in_words(own.lanes & ~own.arrived));
    const std::size_t last = last_warp_at(step);
    const std::uint64_t more = step.warps[last].operations - own.operations;
    return fmt::format("Warp {} arrives after {}. {}", warp, counted(own.operations, "operation"),
                       more > 0 ? fmt::format("It waits for warp {}, which has {} more.", last, more)
                                : "No warp has more to do.");
}

std::string lanes_in_words(model::WarpLanes lanes) {
    Strings runs;
    for (std::size_t first = 0; first < model::warp_size; ++first) {
        if (!has_lane(lanes, first)) continue;
        const std::size_t last = first + std::countr_one(lanes >> first) - 1;
        runs.push_back(first == last ? std::to_string(first) : fmt::format("{}–{}", first, last));
        first = last;
    }
    return fmt::format("lane{} {}", std::has_single_bit(lanes) ? "" : "s", fmt::join(runs, ", "));
}

std::array<CountInWords, 3> counts_in_words(const model::Counts& counts) {
    const std::string active = model::percentage(counts.active_lanes()),
                      coalescing = model::percentage(counts.coalescing()),
                      conflicts =
                          counts.bank_conflicts > 1 ? fmt::format("{}-way", counts.bank_conflicts) : "none";
    return {{{"Active lanes", "Of a warp's 32 lanes, the mean share that take part in an operation.", active,
              active + " active", counts.active_lanes()},
             {"Coalescing",
              "The bytes of global memory that the lanes ask for, over the bytes of the 32-byte sectors that "
              "must be moved.",
              coalescing, coalescing + " coalesced", counts.coalescing(), counts.global_accesses > 0},
             {"Bank conflicts", "The most words that one bank of local memory must serve in one access.",
              conflicts, conflicts + " conflict", 1.0 / counts.bank_conflicts, counts.local_accesses > 0}}};
}

}  // namespace cleave::ui
