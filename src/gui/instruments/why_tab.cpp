#include <fmt/format.h>

#include <algorithm>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// A kernel's speed beside a copy's, on one scale.
void speed_bars(const Diagnosis& d, ImU32 own) {
    const double speed = d.gigabytes_per_second(), copy = d.copy_gigabytes_per_second();
    const auto bar = [&](double value, ImU32 colour, std::string_view label) {
        const ImVec2 low = ImGui::GetCursorScreenPos();
        const float width = px(64) * static_cast<float>(value / std::max(speed, copy));
        ImGui::GetWindowDrawList()->AddRectFilled(
            {low.x, low.y + px(4)}, {low.x + std::max(px(1), width), low.y + px(14)}, colour, px(2));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(72));
        text(fmt::format("{:.{}f} GB/s {}", value, value < 10 ? 2 : value < 100 ? 1 : 0, label), colour::dim);
    };
    ImGui::BeginGroup();
    bar(speed, own, "(estimate)");
    bar(copy, colour::host, "(a copy)");
    ImGui::EndGroup();
    tooltip(
        "Above, its bytes over its time, if it reads and writes each picture once. Below, what this device "
        "was measured to reach by copying as many.");
}

void verdict(const Diagnosis& d, ImU32 own) {
    swatch(own);
    bold(d.label);
    flow_on(text_width(d.headline()), px(8));
    bold(d.headline(), colour::warning);
    const std::string cost = fmt::format("{} for ~{}", format_duration(d.ms), format_bytes(d.bytes));
    flow_on(text_width(cost), px(8));
    text(cost, colour::dim);
    wrapped_text(d.reason);
}

void facts(const Diagnosis& d) {
    if (d.kind != CommandKind::Kernel) return;
    wrapped_text(
        fmt::format("Launch overhead {}  ·  private memory {}  ·  local memory {}",
                    format_duration(d.overhead_ms), format_bytes(static_cast<double>(d.private_bytes)),
                    format_bytes(static_cast<double>(d.local_bytes))),
        colour::dim);
}

}  // namespace

void why_tab(const State& state) {
    if (show_fault(state, Instrument::Why)) return;
    if (state.instrument_results.diagnoses.empty())
        return text(state.instrument_results.busy ? "Measuring…" : "No launch has been measured.",
                    colour::dim);
    if (!ImGui::BeginTable("verdicts", ImGui::GetContentRegionAvail().x > px(640) ? 2 : 1,
                           ImGuiTableFlags_BordersInnerH))
        return;
    ImGui::TableSetupColumn("verdict", ImGuiTableColumnFlags_WidthStretch);
    if (ImGui::TableGetColumnCount() > 1)
        ImGui::TableSetupColumn("speed", ImGuiTableColumnFlags_WidthFixed, px(216));
    // Where they must scroll, the costliest come first.
    std::vector<Diagnosis> diagnoses = state.instrument_results.diagnoses;
    if (diagnoses.size() > 4)
        std::ranges::sort(diagnoses, std::greater{}, [](const Diagnosis& d) { return d.ms * d.launches; });
    for (const Diagnosis& diagnosis : diagnoses) {
        ImGui::TableNextColumn();
        verdict(diagnosis, kernel_colour(state, diagnosis.stages));
        facts(diagnosis);
        if (ImGui::TableGetColumnCount() > 1) ImGui::TableNextColumn();
        speed_bars(diagnosis, kernel_colour(state, diagnosis.stages));
    }
    ImGui::EndTable();
}

}  // namespace cleave::ui
