#include "gui/widgets/numbers.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

int digits_for(double value, double span) {
    const double lost = span > 0 && std::abs(value) > span ? std::log10(std::abs(value) / span) : 0;
    const int whole = std::abs(value) < 1e7 ? static_cast<int>(std::log10(std::abs(value) + 1)) + 1 : 0;
    return std::clamp(std::max(4 + static_cast<int>(lost), whole), 4, 15);
}

/// Turns a typed comma into a point. ImGui would drop the comma, and read 0,5 as 5.
void take_comma_as_point() {
    if (!ImGui::TempInputIsActive(ImGui::GetID("##value"))) return;
    for (ImWchar& typed : ImGui::GetIO().InputQueueCharacters)
        if (typed == ',') typed = '.';
}

}  // namespace

std::string number_text(double value, double span) {
    return fmt::format("{:.{}g}", value, digits_for(value, span));
}

std::optional<double> slider(double value, Range bounds, bool whole) {
    const bool logarithmic = bounds.low > 0 && bounds.high >= 100 * bounds.low;
    const auto along = [&](double v) { return logarithmic ? std::log(v) : v; };
    const auto share =
        static_cast<float>((along(value) - along(bounds.low)) / (along(bounds.high) - along(bounds.low)));
    const ImVec2 low = ImGui::GetCursorScreenPos(),
                 high{low.x + ImGui::CalcItemWidth(), low.y + ImGui::GetFrameHeight()};
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    canvas->AddRectFilled(low, high, colour::field, rounding);
    canvas->PushClipRect(low, {low.x + (high.x - low.x) * share, high.y}, true);
    canvas->AddRectFilled(low, high, colour::accent_faint, rounding);
    canvas->PopClipRect();

    const ScopedFont mono(FontFace::Mono);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    for (const ImGuiCol lit : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(lit, IM_COL32(255, 255, 255, 16));
    const double span = logarithmic ? 10 * bounds.low : bounds.high - bounds.low;
    const int decimals = whole ? 0 : std::clamp(3 - static_cast<int>(std::ceil(std::log10(span))), 0, 9);
    take_comma_as_point();
    const bool changed =
        ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &bounds.low, &bounds.high,
                            fmt::format("%.{}f", decimals).c_str(),
                            ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    ImGui::PopStyleColor(3);
    if (!changed) return std::nullopt;
    return std::clamp(whole ? std::round(value) : value, bounds.low, bounds.high);
}

std::optional<double> drag(double value, double span, Range limits, bool whole) {
    const ScopedFont mono(FontFace::Mono);
    const std::string format = whole ? "%.0f" : fmt::format("%.{}g", digits_for(value, span));
    take_comma_as_point();
    if (!ImGui::DragScalar("##value", ImGuiDataType_Double, &value, static_cast<float>(span / 300), nullptr,
                           nullptr, format.c_str()))
        return std::nullopt;
    return std::clamp(whole ? std::round(value) : value, limits.low, limits.high);
}

void draw_gradient(const std::vector<std::uint32_t>& table, ImVec2 low, ImVec2 high) {
    constexpr std::size_t pieces = 32;
    const auto x_of = [&](std::size_t i) {
        return low.x + (high.x - low.x) * static_cast<float>(i) / pieces;
    };
    for (std::size_t i = 0; i < pieces && high.x > low.x; ++i) {
        const ImU32 from = table[(table.size() - 1) * i / pieces],
                    to = table[(table.size() - 1) * (i + 1) / pieces];
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor({x_of(i), low.y}, {x_of(i + 1), high.y}, from, to,
                                                            to, from);
    }
}

}  // namespace cleave::ui
