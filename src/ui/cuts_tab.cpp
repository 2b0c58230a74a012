#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "ui/instruments.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

std::string counted(int count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// Without those that only take the result to the screen, which no race or mark counts either.
std::span<const Launch> chains_own(const Plan& plan) {
    std::span launches(plan.launches);
    const auto is_for_screen = [](const Launch& launch) {
        return launch.for_view || (launch.stages.empty() && launch.kind != Launch::Kind::ToHost);
    };
    while (!launches.empty() && is_for_screen(launches.back()))
        launches = launches.first(launches.size() - 1);
    return launches;
}

/// Tallies are comparable only while this stays the same.
std::string work_of(const State& state) {
    std::string work = fmt::format("{}x{}", state.plan->size.width, state.plan->size.height);
    for (const Step& step : state.chain.steps)
        work += fmt::format(" {} {} {}", step.name, step.bypassed, names_of(step.values, to_text));
    return work;
}

Tally tally_of(const State& state, std::span<const Launch> launches) {
    const Plan& plan = *state.plan;
    Tally tally;
    for (std::size_t i = 0; i < launches.size(); ++i) {
        const Launch& launch = launches[i];
        if (!launch.is_timed()) continue;
        if (launch.kind == Launch::Kind::Kernel) tally.launches += plan.turns_of(i);
        tally.moved_bytes += static_cast<double>(plan.bytes_moved_by(launch) * plan.turns_of(i));
        tally.ms += median_ms(state, launch);
        if (i + 1 == launches.size()) break;
        tally.buffers += static_cast<int>(launch.written.size());
        tally.stored_bytes += static_cast<double>(plan.bytes_written_by(launch));
    }
    return tally;
}

void tally_row(std::string_view label, const Tally& tally, ImU32 colour) {
    const std::array cells{
        std::pair{48, std::string(label)}, std::pair{88, counted(tally.launches, "launch", "launches")},
        std::pair{72, tally.ms > 0 ? format_duration(tally.ms) : "–"},
        std::pair{152, fmt::format("about {} moved", format_bytes(tally.moved_bytes))},
        std::pair{190, tally.buffers == 0
                           ? "no buffer between"
                           : fmt::format("{} between, {}", counted(tally.buffers, "buffer", "buffers"),
                                         format_bytes(tally.stored_bytes))}};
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

    Drawer& drawer = layout.drawer;
    std::string cuts;
    for (const Launch& launch : launches) cuts += fmt::format("{};", fmt::join(launch.stages, "+"));
    if (std::exchange(drawer.cuts, cuts) != cuts && drawer.tally.ms > 0) drawer.earlier = drawer.tally;
    if (const std::string work = work_of(state); std::exchange(drawer.work, work) != work)
        drawer.earlier.reset();
    drawer.tally = tally_of(state, launches);
    ImGui::BeginGroup();
    tally_row("Now", drawer.tally, colour::text);
    drawer.earlier ? tally_row("Before", *drawer.earlier, colour::dim) : ImGui::NewLine();
    ImGui::EndGroup();
    tooltip(
        "Times are medians. The bytes moved are an estimate: that a launch reads and writes each of its "
        "pictures once. Taking the result to the screen is left out.");

    launch_diagram(state, launches, layout, actions);
}

}  // namespace cleave::ui
