#include "compiler/schedule/tiles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "core/error.hpp"

namespace cleave {
namespace {

/// A picture stays on the device if it is at most the largest allocation divided by this number.
constexpr std::uint64_t small_picture_divisor = 16;

/// Returns the buffers that cannot be tiled, each with the reason.
std::map<std::size_t, std::string> needed_whole(const Plan& plan, Sink sink) {
    std::map<std::size_t, std::string> reasons;
    const auto claim = [&](const Launch& launch, const std::string& reason) {
        for (const std::size_t buffer : launch.buffers()) reasons.emplace(buffer, reason);
    };
    const auto is_tiled = [](const Launch& launch) { return launch.is_kernel() && launch.kernel().in_tiles; };
    for (const PlannedState& state : plan.states)
        for (const std::size_t buffer : {state.now, state.next})
            reasons.emplace(buffer, fmt::format("'{}' is a simulation's state", state.name));
    for (const PlannedHistory& history : plan.histories)
        for (const std::size_t buffer : history.frames)
            reasons.emplace(buffer, fmt::format("earlier frames of '{}' are kept", history.name));
    for (const Loop& loop : plan.loops)
        for (std::size_t i = loop.first; i < loop.end && loop.unfinished_turns; ++i)
            if (!is_tiled(plan.launches[i])) claim(plan.launches[i], "'until' tests a whole picture");
    for (const Launch& launch : plan.launches)
        if (!is_tiled(launch) && !launch.stages.empty())
            claim(launch, fmt::format("'{}' is no pixel stage", fmt::join(launch.stages, "+")));
    for (const Launch& launch : plan.launches) {
        if (!is_tiled(launch) || !launch.kernel().unbounded_loop) continue;
        for (const Argument& argument : launch.kernel().arguments)
            if (const auto* read = std::get_if<argument::RowsRead>(&argument))
                reasons.emplace(read->buffer,
                                fmt::format("the loop at {} might not end without all of its input; a `for` "
                                            "that counts to a bound would",
                                            launch.kernel().unbounded_loop->text()));
    }
    for (const Launch& launch : plan.launches) {
        if (is_tiled(launch) || !launch.stages.empty()) continue;
        // This launch is a conversion, so it shares the reason of a buffer that it reads or writes.
        const auto buffers = launch.buffers();
        const auto cause = std::ranges::find_if(buffers, [&](std::size_t b) { return reasons.contains(b); });
        claim(launch, cause != buffers.end() ? reasons.at(*cause) : "a picture has to be converted whole");
    }
    if (sink != Sink::Native && plan.result)
        reasons.emplace(*plan.result, "the picture for the screen is in one piece");

    // A loop's buffers swap roles, so if one of them must be whole, all must be.
    for (const Loop& loop : plan.loops)
        for (const std::size_t claimed : {loop.source, loop.carried, loop.result})
            for (const std::size_t other : {loop.source, loop.carried, loop.result})
                if (reasons.contains(claimed)) reasons.emplace(other, reasons.at(claimed));
    return reasons;
}

}  // namespace

Plan make_tiled_plan(const Graph& graph, PlanOptions options, CodeCache& code, const MemoryLimits& limits) {
    options.in_tiles = true;
    options.shape.tuned = false;
    Plan plan = make_plan(graph, automatic_variant(), options, code);
    const auto reasons = needed_whole(plan, options.sink);
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        plan.buffers[i].is_spilled =
            !reasons.contains(i) &&
            plan.buffers[i].layout.bytes() > limits.largest_allocation / small_picture_divisor;
    if (limits.holds(resident_layouts(plan))) return plan;

    const auto largest = std::ranges::max_element(
        reasons, {}, [&](const auto& reason) { return plan.buffers[reason.first].layout.bytes(); });
    throw Error(
        "at {}x{} this chain needs {}. It cannot be made in tiles, as {}. Try a smaller input or --size",
        plan.size.width, plan.size.height, limits.shortfall(resident_layouts(plan)),
        largest != reasons.end() ? largest->second : "it has too many pictures");
}

}  // namespace cleave
