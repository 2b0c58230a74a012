#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

std::string counted(int count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// Without those that only take the result to the screen, which no race or mark counts either.
std::span<const Launch> chains_own(const Plan& plan) {
    std::span launches(plan.launches);
    const auto is_for_screen = [](const Launch& launch) {
        const auto* transfer = std::get_if<BufferTransfer>(&launch.work);
        const bool is_download =
            transfer != nullptr && transfer->direction == BufferTransfer::Direction::ToHost;
        return launch.for_view || (launch.stages.empty() && !is_download);
    };
    while (!launches.empty() && is_for_screen(launches.back()))
        launches = launches.first(launches.size() - 1);
    return launches;
}

/// Tallies are comparable only while this stays the same.
std::string work_of(const State& state) {
    std::string work = fmt::format("{}x{}", state.plan->size.width, state.plan->size.height);
    for (const StageUse& use : state.chain.stages)
        work += fmt::format(" {} {} {}", use.name, use.bypassed, names_of(use.values, to_text));
    return work;
}

FrameCost tally_of(const State& state, std::span<const Launch> launches) {
    const Plan& plan = *state.plan;
    FrameCost cost;
    for (std::size_t i = 0; i < launches.size(); ++i) {
        const Launch& launch = launches[i];
        if (!launch.is_timed()) continue;
        if (launch.is_kernel()) cost.launches += plan.turns_of(i);
        cost.moved_bytes += static_cast<double>(plan.bytes_moved_by(launch) * plan.turns_of(i));
        cost.ms += median_ms(state, launch);
        if (i + 1 == launches.size()) break;
        cost.buffers += static_cast<int>(launch.written.size());
        cost.stored_bytes += static_cast<double>(plan.bytes_written_by(launch));
    }
    return cost;
}

void tally_row(std::string_view label, const FrameCost& cost, ImU32 colour) {
    const std::array cells{
        std::pair{48, std::string(label)}, std::pair{88, counted(cost.launches, "launch", "launches")},
        std::pair{72, cost.ms > 0 ? format_duration(cost.ms) : "–"},
        std::pair{152, fmt::format("about {} moved", format_bytes(cost.moved_bytes))},
        std::pair{190, cost.buffers == 0
                           ? "no buffer between"
                           : fmt::format("{} between, {}", counted(cost.buffers, "buffer", "buffers"),
                                         format_bytes(cost.stored_bytes))}};
    const float room = ImGui::GetContentRegionAvail().x;
    float x = 0;
    for (const auto& [width, words] : cells) {
        if (x + px(static_cast<float>(width)) > room) return;
        if (x > 0) ImGui::SameLine(x);
        text(words, x > 0 ? colour : colour::dim);
        x += px(static_cast<float>(width) + 8);
    }
}

}  // namespace

void cuts_tab(const State& state, Layout& layout, Actions& actions) {
    const std::span<const Launch> launches = chains_own(*state.plan);
    if (launches.empty()) return text("No kernel runs: this is the input itself.", colour::dim);

    DrawerState& drawer = layout.drawer;
    std::string cuts;
    for (const Launch& launch : launches) cuts += fmt::format("{};", fmt::join(launch.stages, "+"));
    if (std::exchange(drawer.cuts, cuts) != cuts && drawer.cost.ms > 0) drawer.earlier = drawer.cost;
    if (const std::string work = work_of(state); std::exchange(drawer.work, work) != work)
        drawer.earlier.reset();
    drawer.cost = tally_of(state, launches);
    ImGui::BeginGroup();
    tally_row("Now", drawer.cost, colour::text);
    drawer.earlier ? tally_row("Before", *drawer.earlier, colour::dim) : ImGui::NewLine();
    ImGui::EndGroup();
    tooltip(
        "Times are medians. The bytes moved are an estimate: that a launch reads and writes each of its "
        "pictures once. Taking the result to the screen is left out.");

    launch_diagram(state, launches, layout, actions);
}

}  // namespace cleave::ui
