#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

std::string help_for(const Parameter& parameter) {
    return fmt::format("{}: {}\nDouble-click here for the default, {}. Ctrl+click the value to type one.",
                       parameter.name, parameter.about.empty() ? parameter.allowed() : parameter.about,
                       to_text(parameter.fallback));
}

/// A slider drawn as a bar that fills, so that no handle hides the number.
std::optional<Value> slider(const Parameter& parameter, double value) {
    const Range bounds = *parameter.bounds;
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()};
    const auto share = static_cast<float>((value - bounds.low) / (bounds.high - bounds.low));
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    canvas->AddRectFilled(low, {low.x + size.x, low.y + size.y}, colour::field, rounding);
    canvas->PushClipRect(low, {low.x + size.x * share, low.y + size.y}, true);
    canvas->AddRectFilled(low, {low.x + size.x, low.y + size.y}, colour::accent_faint, rounding);
    canvas->PopClipRect();

    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    for (const ImGuiCol lit : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(lit, IM_COL32(255, 255, 255, 16));
    const int decimals =
        parameter.scalar.whole
            ? 0
            : std::clamp(3 - static_cast<int>(std::ceil(std::log10(bounds.high - bounds.low))), 0, 9);
    const bool changed =
        ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &bounds.low, &bounds.high,
                            fmt::format("%.{}f", decimals).c_str(), ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopStyleColor(3);
    return changed ? std::optional<Value>(value) : std::nullopt;
}

std::optional<Value> drag(double value, double speed, double most, const char* format) {
    const double least = -most;
    if (!ImGui::DragScalar("##value", ImGuiDataType_Double, &value, static_cast<float>(speed), &least, &most,
                           format, ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat))
        return std::nullopt;
    return value;
}

std::optional<Value> number(const Parameter& parameter, double value) {
    const UseFace mono(Face::Mono);
    const bool whole = parameter.scalar.whole;
    const auto changed = parameter.bounds ? slider(parameter, value)
                         : whole          ? drag(value, 1, INT_MAX, "%.0f")
                                 : drag(value, std::max(std::abs(value), 1.0) / 200, FLT_MAX, "%.4g");
    return changed && whole ? std::round(std::get<double>(*changed)) : changed;
}

/// A table's name, and its colours from `corner` to `width` further right.
void draw_table(const State& state, const std::string& name, ImVec2 corner, float width, ImDrawList* canvas) {
    canvas->AddText(corner, colour::text, name.c_str());
    const ColourTable& table = state.catalogue.table(name);
    constexpr int pieces = 16;
    const float left = corner.x + px(76), piece = (width - px(76)) / pieces;
    for (int i = 0; i < pieces && piece > 0; ++i) {
        const ImU32 from = table[(table.size() - 1) * i / pieces],
                    to = table[(table.size() - 1) * (i + 1) / pieces];
        canvas->AddRectFilledMultiColor({left + piece * static_cast<float>(i), corner.y + px(3)},
                                        {left + piece * static_cast<float>(i + 1), corner.y + px(14)}, from,
                                        to, to, from);
    }
}

std::optional<Value> table_picker(const State& state, const Parameter& parameter, const std::string& chosen) {
    std::optional<Value> picked;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float width = ImGui::GetContentRegionAvail().x - 2 * padding.x;
    if (ImGui::BeginCombo("##table", nullptr, ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton)) {
        for (const std::string& name : parameter.choices) {
            const UseId id(name);
            const ImVec2 row = ImGui::GetCursorScreenPos();
            if (ImGui::Selectable("##table", name == chosen)) picked = name;
            draw_table(state, name, row, width, ImGui::GetWindowDrawList());
        }
        ImGui::EndCombo();
    }
    draw_table(state, chosen, {corner.x + padding.x, corner.y + padding.y}, width,
               ImGui::GetWindowDrawList());
    return picked;
}

/// What an automatic limit has come to, if its stage is running.
std::optional<double> running_value(const State& state, const Step& step, std::size_t parameter) {
    if (state.graph == nullptr) return std::nullopt;
    const auto node = std::ranges::find(*state.graph, step.name, &Node::name);
    if (node == state.graph->end() || node->stage != step.stage) return std::nullopt;
    return std::get<double>(node->values[parameter]);
}

/// `count` limits on one row, with one switch that makes them automatic or holds them where they are.
void limits_row(const State& state, std::size_t step_index, std::size_t first, std::size_t count,
                Actions& actions) {
    const Step& step = state.chain.steps[step_index];
    const std::vector<Parameter>& parameters = step.stage->parameters;
    std::vector<std::optional<double>> values;
    bool automatic = true;
    for (std::size_t i = first; i < first + count; ++i) {
        const double* fixed = std::get_if<double>(&step.values[i]);
        values.push_back(fixed != nullptr ? *fixed : running_value(state, step, i));
        automatic = automatic && fixed == nullptr;
    }
    const double span = std::abs(values.back().value_or(1) - values.front().value_or(0));

    row_label(count == 1 ? parameters[first].name : "range", "Drag a limit, or Ctrl+click to type it");
    const float switch_width = px(44);
    const float width = (ImGui::GetContentRegionAvail().x - switch_width) / static_cast<float>(count) - px(4);
    for (std::size_t i = 0; i < count; ++i) {
        const Parameter& parameter = parameters[first + i];
        const UseId id(parameter.name);
        const UseFace mono(Face::Mono);
        ImGui::SetNextItemWidth(width);
        if (const auto value =
                drag(values[i].value_or(0), (span > 0 ? span : 1) / 300, FLT_MAX, values[i] ? "%.4g" : "–"))
            actions.emplace_back(SetValue{step_index, first + i, *value});
        tooltip(parameter.name + ": " + parameter.about);
        ImGui::SameLine(0, px(4));
    }
    if (chip("auto", automatic, switch_width))
        for (std::size_t i = 0; i < count; ++i)
            actions.emplace_back(
                SetValue{step_index, first + i, automatic && values[i] ? Value(*values[i]) : Automatic{}});
    tooltip("Follow the range of the values");
}

void step_rows(const State& state, std::size_t index, Actions& actions) {
    const Step& step = state.chain.steps[index];
    const std::vector<Parameter>& parameters = step.stage->parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        const UseId id(parameter.name);
        if (parameter.is_limit()) {
            const bool paired =
                i + 1 < parameters.size() && parameters[i + 1].type == Parameter::Type::RangeMax;
            limits_row(state, index, i, paired ? 2 : 1, actions);
            i += paired ? 1 : 0;
            continue;
        }
        if (row_label(parameter.name, help_for(parameter)))
            actions.emplace_back(SetValue{index, i, parameter.fallback});
        const auto* word = std::get_if<std::string>(&step.values[i]);
        const auto changed = word != nullptr ? table_picker(state, parameter, *word)
                                             : number(parameter, std::get<double>(step.values[i]));
        if (changed) actions.emplace_back(SetValue{index, i, *changed});
    }
}

}  // namespace

void parameters_panel(const State& state, Actions& actions) {
    for (std::size_t i = 0; i < state.chain.steps.size(); ++i) {
        const Step& step = state.chain.steps[i];
        const UseId id(step.name);
        swatch(stage_colour(state, step.name));
        {
            const UseFace bold(Face::Bold);
            text(shortened(step.name, ImGui::GetContentRegionAvail().x));
        }
        tooltip(step.stage->about);
        step_rows(state, i, actions);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(4));
    }
    ImGui::Dummy({});
}

}  // namespace cleave::ui
