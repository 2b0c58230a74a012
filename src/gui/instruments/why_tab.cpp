#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Draws a kernel's speed and the speed of a plain copy, on the same scale.
void speed_bars(const LaunchAnalysis& analysis, ImU32 launch_colour) {
    const double speed = analysis.gigabytes_per_second();
    const std::optional<double> copy = analysis.copy_gigabytes_per_second();
    const auto bar = [&](double value, ImU32 colour, std::string_view label) {
        const ImVec2 low = ImGui::GetCursorScreenPos();
        const float width = px(64) * static_cast<float>(value / std::max(speed, copy.value_or(0)));
        ImGui::GetWindowDrawList()->AddRectFilled(
            {low.x, low.y + px(4)}, {low.x + std::max(px(1), width), low.y + px(14)}, colour, px(2));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(72));
        text(fmt::format("{:.{}f} GB/s {}", value, value < 10 ? 2 : value < 100 ? 1 : 0, label), colour::dim);
    };
    ImGui::BeginGroup();
    bar(speed, launch_colour, "(estimate)");
    if (copy) bar(*copy, colour::host, "(a copy)");
    ImGui::EndGroup();
    tooltip(
        "Above, its bytes over its time, if it reads and writes each picture once. Below, what this device "
        "was measured to reach by copying as many.");
}

void verdict_rows(const LaunchAnalysis& analysis, ImU32 launch_colour) {
    swatch(launch_colour);
    bold(analysis.label);
    same_line_if_fits(text_width(analysis.headline()), px(8));
    bold(analysis.headline(), colour::warning);
    const std::string cost =
        fmt::format("{} for ~{}", format_duration(analysis.ms), format_bytes(analysis.bytes));
    same_line_if_fits(text_width(cost), px(8));
    text(cost, colour::dim);
    wrapped_text(analysis.reason);
}

void resource_row(const LaunchAnalysis& analysis) {
    if (analysis.kind != CommandKind::Kernel) return;
    wrapped_text(fmt::format("Launch overhead {}  ·  private memory {}  ·  local memory {}",
                             format_duration(analysis.overhead_ms),
                             format_bytes(static_cast<double>(analysis.private_bytes)),
                             format_bytes(static_cast<double>(analysis.local_bytes))),
                 colour::dim);
}

}  // namespace

void why_tab(const PanelContent& content) {
    if (show_instrument_error(content, Instrument::Why)) return;
    if (content.instrument_results.analyses.empty())
        return text(content.instrument_results.busy ? "Measuring…" : "No launch has been measured.",
                    colour::dim);
    if (!ImGui::BeginTable("verdicts", ImGui::GetContentRegionAvail().x > px(640) ? 2 : 1,
                           ImGuiTableFlags_BordersInnerH))
        return;
    ImGui::TableSetupColumn("verdict", ImGuiTableColumnFlags_WidthStretch);
    if (ImGui::TableGetColumnCount() > 1)
        ImGui::TableSetupColumn("speed", ImGuiTableColumnFlags_WidthFixed, px(216));
    // If the rows need scrolling, the costliest come first.
    std::vector<LaunchAnalysis> analyses = content.instrument_results.analyses;
    if (analyses.size() > 4)
        std::ranges::sort(analyses, std::greater{},
                          [](const LaunchAnalysis& analysis) { return analysis.ms * analysis.launches; });
    for (const LaunchAnalysis& analysis : analyses) {
        ImGui::TableNextColumn();
        verdict_rows(analysis, kernel_colour(content, analysis.stages));
        resource_row(analysis);
        if (ImGui::TableGetColumnCount() > 1) ImGui::TableNextColumn();
        speed_bars(analysis, kernel_colour(content, analysis.stages));
    }
    ImGui::EndTable();
}

}  // namespace cleave::ui
