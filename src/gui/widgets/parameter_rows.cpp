#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "chain/values.hpp"
#include "core/error.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

using Type = Parameter::Type;

std::string help_for(const Parameter& parameter) {
    return fmt::format(
        "{}: {}\nDouble-click here for the default, {}.{}{}", parameter.name,
        parameter.about.empty() ? parameter.allowed() : parameter.about, to_text(parameter.fallback),
        parameter.type == Type::Number || parameter.type == Type::Vector ? " Ctrl+click a value to type one."
                                                                         : "",
        parameter.can_swing() ? " Right-click here to make it swing, or stop." : "");
}

std::optional<double> number(const Parameter& parameter, double value) {
    if (parameter.bounds) return slider(value, *parameter.bounds, parameter.scalar.whole);
    return drag(value, std::max(std::abs(value), parameter.scalar.whole ? 60.0 : 1.0),
                parameter.scalar.limits, parameter.scalar.whole);
}

std::optional<Value> vector(const Parameter& parameter, NumberList numbers) {
    const std::size_t across = std::min<std::size_t>(4, numbers.values.size());
    const float left = ImGui::GetCursorPosX(),
                width = (ImGui::GetContentRegionAvail().x + px(4)) / static_cast<float>(across) - px(4);
    bool changed = false;
    for (std::size_t i = 0; i < numbers.values.size(); ++i) {
        const UseId id(std::to_string(i));
        if (i % across > 0)
            ImGui::SameLine(0, px(4));
        else
            ImGui::SetCursorPosX(left);
        ImGui::SetNextItemWidth(width);
        const auto value = number(parameter, numbers.values[i]);
        numbers.values[i] = value.value_or(numbers.values[i]);
        changed = changed || value;
    }
    return changed ? std::optional<Value>(numbers) : std::nullopt;
}

std::optional<Value> colour_picker(NumberList numbers) {
    std::array<float, 4> rgba{0, 0, 0, 1};
    std::ranges::transform(numbers.values, rgba.begin(), [](double v) { return static_cast<float>(v); });
    const UseFace mono(Face::Mono);
    const ImGuiColorEditFlags alpha =
        numbers.values.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha;
    if (!ImGui::ColorEdit4("##colour", rgba.data(),
                           alpha | ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions))
        return std::nullopt;
    for (std::size_t i = 0; i < numbers.values.size(); ++i)
        numbers.values[i] = std::round(rgba.at(i) * 1e4) / 1e4;
    return numbers;
}

/// Text that is not yet whole gives nothing, and says why.
std::optional<Value> value_in(const std::string& words, const Parameter& parameter) {
    try {
        return parameter.parse(words);
    } catch (const Error& error) {
        const UseFace sans(Face::Sans);
        wrapped_text(error.what(), colour::warning);
        return std::nullopt;
    }
}

std::optional<Value> typed_value(const Parameter& parameter, const Value& value) {
    std::string words = to_text(value);
    const UseFace mono(Face::Mono);
    text_field(words);
    const auto typed = ImGui::IsItemActive() ? value_in(words, parameter) : std::nullopt;
    return typed != value ? typed : std::nullopt;
}

/// Half of a swing is a value too, which would change the widget, so this waits for Enter.
std::optional<Value> entered_value(const Parameter& parameter, const Value& value) {
    std::string words = to_text(value);
    const UseFace mono(Face::Mono);
    const bool is_entered = text_field(words), is_typing = ImGui::IsItemActive();
    tooltip("FROM..TO/SECONDS swings for ever. Type another, or one value, and press Enter.");
    const auto typed = is_entered || is_typing ? value_in(words, parameter) : std::nullopt;
    return is_entered ? typed : std::nullopt;
}

/// A new swing goes halfway to the further end of the range. An old one stops where it began.
Value swing_toggled(const Parameter& parameter, const Value& value) {
    if (const Swing* swing = std::get_if<Swing>(&value))
        return swing->from.size() == 1 ? Value(swing->from[0]) : NumberList{swing->from, swing->from.size()};
    if (const auto* percentage = std::get_if<Percentage>(&value))
        return swing_toggled(parameter, percentage->number / 100);
    Swing swing{parameter.components > 1 ? std::get<NumberList>(value).values
                                         : std::vector{std::get<double>(value)}};
    for (const double from : swing.from) {
        const Range range = parameter.bounds.value_or(
            parameter.type == Type::Colour ? Range{0, 1}
                                           : Range{from, from + 2 * std::max(1.0, std::abs(from))});
        const double to = (from + (from - range.low > range.high - from ? range.low : range.high)) / 2;
        swing.to.push_back(parameter.scalar.whole ? std::round(to)
                                                  : parse_number(fmt::format("{:.3g}", to)).value_or(to));
    }
    return swing;
}

void table_row(const State& state, const std::string& name, ImVec2 corner, float width) {
    ImGui::GetWindowDrawList()->AddText(corner, colour::text, name.c_str());
    draw_gradient(state.catalogue.table(name), {corner.x + px(76), corner.y + px(3)},
                  {corner.x + width, corner.y + px(14)});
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
            table_row(state, name, row, width);
        }
        ImGui::EndCombo();
    }
    table_row(state, chosen, {corner.x + padding.x, corner.y + padding.y}, width);
    return picked;
}

std::optional<Value> widget(const State& state, const Parameter& parameter, const Value& value) {
    switch (parameter.type) {
        case Type::Number: return number(parameter, std::get<double>(value));
        case Type::Vector: return vector(parameter, std::get<NumberList>(value));
        case Type::Colour: return colour_picker(std::get<NumberList>(value));
        case Type::Table: return table_picker(state, parameter, std::get<std::string>(value));
        case Type::Toggle: {
            bool on = value == Value(parameter.choices[1]);
            return ImGui::Checkbox("##toggle", &on) ? std::optional<Value>(parameter.choices[on ? 1 : 0])
                                                    : std::nullopt;
        }
        case Type::Choice: {
            const auto picked =
                switcher(parameter.choices, *find_name(parameter.choices, std::get<std::string>(value)));
            return picked ? std::optional<Value>(parameter.choices[*picked]) : std::nullopt;
        }
        default: return typed_value(parameter, value);
    }
}

/// `count` limits on one row, with one switch that makes them automatic or holds them where they are.
void limits_row(const State& state, const StageUse& use, std::size_t first, std::size_t count,
                Actions& actions) {
    const std::span parameters = std::span(use.stage->parameters).subspan(first, count);
    std::vector<std::optional<double>> values;
    bool automatic = true;
    for (const Parameter& parameter : parameters) {
        const double* value = std::get_if<double>(&use.values[first + values.size()]);
        automatic = automatic && value == nullptr;
        if (value == nullptr && state.graph != nullptr)
            value = std::get_if<double>(find_value(*state.graph, use.name, parameter.name));
        values.push_back(value != nullptr ? std::optional(*value) : std::nullopt);
    }
    const double span = std::abs(values.back().value_or(1) - values.front().value_or(0));

    row_label(count == 1 ? parameters[0].name : "range", "Drag a limit, or Ctrl+click to type it");
    const float switch_width = px(44);
    const float width = (ImGui::GetContentRegionAvail().x - switch_width) / static_cast<float>(count) - px(4);
    for (std::size_t i = 0; i < count; ++i) {
        const UseId id(parameters[i].name);
        ImGui::SetNextItemWidth(width);
        if (!values[i])
            chip("–", false, width);
        else if (const auto value = drag(*values[i], span > 0 ? span : 1, parameters[i].scalar.limits, false))
            actions.emplace_back(edit::Set{use.name, parameters[i].name, *value});
        tooltip(parameters[i].name + ": " + parameters[i].about);
        ImGui::SameLine(0, px(4));
    }
    if (chip("auto", automatic, switch_width))
        for (std::size_t i = 0; i < count; ++i)
            actions.emplace_back(edit::Set{use.name, parameters[i].name,
                                           automatic && values[i] ? Value(*values[i]) : AutomaticLimit{}});
    tooltip(
        "Follow the range of the values. Turn it off to hold these limits, and save them with the chain.");
}

/// A percentage, or the number that it stands for, with a switch between the two.
std::optional<Value> level_widget(const State& state, const StageUse& use, const Parameter& parameter,
                                  const Value& value) {
    const float switch_width = px(44);
    const auto* percentage = std::get_if<Percentage>(&value);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - switch_width - px(4));
    std::optional<Value> changed;
    if (percentage == nullptr)
        changed = number(parameter, std::get<double>(value));
    else if (const auto dragged = drag(percentage->number, 100, parameter.scalar.limits, false))
        changed = Percentage{*dragged};
    ImGui::SameLine(0, px(4));
    if (chip("%", percentage != nullptr, switch_width)) {
        const Value* running =
            state.graph != nullptr ? find_value(*state.graph, use.name, parameter.name) : nullptr;
        changed = percentage == nullptr ? parameter.fallback
                  : running != nullptr  ? *running
                                        : Value(percentage->number / 100);
    }
    tooltip(
        "A percentage of the way from black to white, which follows a grid's range. Turn it off for a "
        "value.");
    return changed;
}

}  // namespace

void parameter_rows(const State& state, const StageUse& use, Actions& actions) {
    const std::vector<Parameter>& parameters = use.stage->parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        const UseId id(parameter.name);
        const Value& value = use.values[i];
        if (std::holds_alternative<ParameterLink>(value) || (is_wired(value) && value == parameter.fallback))
            continue;
        if (parameter.is_limit() && !can_move(value)) {
            const bool paired = i + 1 < parameters.size() && parameters[i + 1].type == Type::RangeMax &&
                                !can_move(use.values[i + 1]);
            limits_row(state, use, i, paired ? 2 : 1, actions);
            i += paired ? 1 : 0;
            continue;
        }
        if (row_label(parameter.name, help_for(parameter)))
            actions.emplace_back(edit::Set{use.name, parameter.name, parameter.fallback});
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && parameter.can_swing() && !is_wired(value) &&
            !shapes_the_work(use, parameter.name))
            actions.emplace_back(edit::Set{use.name, parameter.name, swing_toggled(parameter, value)});
        if (const auto changed = can_move(value)        ? entered_value(parameter, value)
                                 : parameter.is_level() ? level_widget(state, use, parameter, value)
                                                        : widget(state, parameter, value))
            actions.emplace_back(edit::Set{use.name, parameter.name, *changed});
    }
}

}  // namespace cleave::ui
