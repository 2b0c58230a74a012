#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

std::string counted(int count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// Returns the plan's launches, except for the last ones that only take the result to the screen. Races and
/// exercise marking do not count those either.
std::span<const Launch> without_display_launches(const Plan& plan) {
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

/// Returns a key for the picture's size and the chain's values. Two costs are comparable only if their keys
/// are equal.
std::string work_key(const PanelContent& content) {
    std::string work = fmt::format("{}x{}", content.plan->size.width, content.plan->size.height);
    for (const StageUse& use : content.chain.stages)
        work += fmt::format(" {} {} {}", use.name, use.bypassed, strings_of(use.values, to_text));
    return work;
}

FrameCost frame_cost_of(const PanelContent& content, std::span<const Launch> launches) {
    const Plan& plan = *content.plan;
    FrameCost cost;
    for (std::size_t i = 0; i < launches.size(); ++i) {
        const Launch& launch = launches[i];
        if (!launch.is_timed()) continue;
        if (launch.is_kernel()) cost.launches += turns_of(content, i);
        cost.moved_bytes += static_cast<double>(plan.bytes_moved_by(launch) * turns_of(content, i));
        cost.ms += median_ms(content, launch);
        if (i + 1 == launches.size()) break;
        cost.buffers += static_cast<int>(launch.written.size());
        cost.stored_bytes += static_cast<double>(plan.bytes_written_by(launch));
    }
    return cost;
}

void cost_row(std::string_view label, const FrameCost& cost, ImU32 colour) {
    const std::array cells{
        std::pair{48, std::string(label)}, std::pair{88, counted(cost.launches, "launch", "launches")},
        std::pair{72, cost.ms > 0 ? format_duration(cost.ms) : "–"},
        std::pair{152, fmt::format("about {} moved", format_bytes(cost.moved_bytes))},
        std::pair{190, cost.buffers == 0
                           ? "no buffer between"
                           : fmt::format("{} between, {}", counted(cost.buffers, "buffer", "buffers"),
                                         format_bytes(cost.stored_bytes))}};
    const float available = ImGui::GetContentRegionAvail().x;
    float x = 0;
    for (const auto& [width, words] : cells) {
        if (x + px(static_cast<float>(width)) > available) return;
        if (x > 0) ImGui::SameLine(x);
        text(words, x > 0 ? colour : colour::dim);
        x += px(static_cast<float>(width) + 8);
    }
}

}  // namespace

void cuts_tab(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const std::span<const Launch> launches = without_display_launches(*content.plan);
    if (launches.empty()) return text("No kernel runs: this is the input itself.", colour::dim);

    DrawerState& drawer = layout.drawer;
    std::string cuts;
    for (const Launch& launch : launches) {
        cuts += fmt::format("{};", fmt::join(launch.stages, "+"));
        if (!launch.is_kernel()) continue;
        for (const InnerPicture& picture : launch.kernel().inner_pictures) cuts += name_of(picture.placement);
    }
    if (std::exchange(drawer.cuts, cuts) != cuts && drawer.cost.ms > 0) drawer.earlier = drawer.cost;
    if (const std::string work = work_key(content); std::exchange(drawer.work, work) != work)
        drawer.earlier.reset();
    drawer.cost = frame_cost_of(content, launches);
    ImGui::BeginGroup();
    cost_row("Now", drawer.cost, colour::text);
    drawer.earlier ? cost_row("Before", *drawer.earlier, colour::dim) : ImGui::NewLine();
    ImGui::EndGroup();
    tooltip(
        "Times are medians. The bytes moved are an estimate: that a launch reads and writes each of its "
        "pictures once. Taking the result to the screen is left out.");

    launch_diagram(content, launches, layout, actions);
}

}  // namespace cleave::ui
