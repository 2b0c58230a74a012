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
void speed_bars(const Diagnosis& diagnosis, ImU32 launch_colour) {
    const double speed = diagnosis.gigabytes_per_second(), copy = diagnosis.copy_gigabytes_per_second();
    const auto bar = [&](double value, ImU32 colour, std::string_view label) {
        const ImVec2 low = ImGui::GetCursorScreenPos();
        const float width = px(64) * static_cast<float>(value / std::max(speed, copy));
        ImGui::GetWindowDrawList()->AddRectFilled(
            {low.x, low.y + px(4)}, {low.x + std::max(px(1), width), low.y + px(14)}, colour, px(2));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(72));
        text(fmt::format("{:.{}f} GB/s {}", value, value < 10 ? 2 : value < 100 ? 1 : 0, label), colour::dim);
    };
    ImGui::BeginGroup();
    bar(speed, launch_colour, "(estimate)");
    bar(copy, colour::host, "(a copy)");
    ImGui::EndGroup();
    tooltip(
        "Above, its bytes over its time, if it reads and writes each picture once. Below, what this device "
        "was measured to reach by copying as many.");
}

void verdict_rows(const Diagnosis& diagnosis, ImU32 launch_colour) {
    swatch(launch_colour);
    bold(diagnosis.label);
    same_line_if_fits(text_width(diagnosis.headline()), px(8));
    bold(diagnosis.headline(), colour::warning);
    const std::string cost =
        fmt::format("{} for ~{}", format_duration(diagnosis.ms), format_bytes(diagnosis.bytes));
    same_line_if_fits(text_width(cost), px(8));
    text(cost, colour::dim);
    wrapped_text(diagnosis.reason);
}

void resource_row(const Diagnosis& diagnosis) {
    if (diagnosis.kind != CommandKind::Kernel) return;
    wrapped_text(fmt::format("Launch overhead {}  ·  private memory {}  ·  local memory {}",
                             format_duration(diagnosis.overhead_ms),
                             format_bytes(static_cast<double>(diagnosis.private_bytes)),
                             format_bytes(static_cast<double>(diagnosis.local_bytes))),
                 colour::dim);
}

}  // namespace

void why_tab(const PanelContent& content) {
    if (show_instrument_error(content, Instrument::Why)) return;
    if (content.instrument_results.diagnoses.empty())
        return text(content.instrument_results.busy ? "Measuring…" : "No launch has been measured.",
                    colour::dim);
    if (!ImGui::BeginTable("verdicts", ImGui::GetContentRegionAvail().x > px(640) ? 2 : 1,
                           ImGuiTableFlags_BordersInnerH))
        return;
    ImGui::TableSetupColumn("verdict", ImGuiTableColumnFlags_WidthStretch);
    if (ImGui::TableGetColumnCount() > 1)
        ImGui::TableSetupColumn("speed", ImGuiTableColumnFlags_WidthFixed, px(216));
    // If the rows need scrolling, the costliest come first.
    std::vector<Diagnosis> diagnoses = content.instrument_results.diagnoses;
    if (diagnoses.size() > 4)
        std::ranges::sort(diagnoses, std::greater{},
                          [](const Diagnosis& diagnosis) { return diagnosis.ms * diagnosis.launches; });
    for (const Diagnosis& diagnosis : diagnoses) {
        ImGui::TableNextColumn();
        verdict_rows(diagnosis, kernel_colour(content, diagnosis.stages));
        resource_row(diagnosis);
        if (ImGui::TableGetColumnCount() > 1) ImGui::TableNextColumn();
        speed_bars(diagnosis, kernel_colour(content, diagnosis.stages));
    }
    ImGui::EndTable();
}

}  // namespace cleave::ui
