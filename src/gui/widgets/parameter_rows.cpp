#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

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
        parameter.about.empty() ? parameter.allowed() : parameter.about,
        parameter.default_value == Value("") ? "which is empty" : to_text(parameter.default_value),
        parameter.type == Type::Number || parameter.type == Type::Vector ? " Ctrl+click a value to type one."
                                                                         : "",
        parameter.can_swing() ? " Right-click here to make it swing, or stop." : "");
}

std::optional<double> number_widget(const Parameter& parameter, double value) {
    if (parameter.bounds) return slider(value, *parameter.bounds, parameter.scalar.whole);
    return drag(value, std::max(std::abs(value), parameter.scalar.whole ? 60.0 : 1.0),
                parameter.scalar.limits, parameter.scalar.whole);
}

std::optional<Value> vector_widget(const Parameter& parameter, NumberList numbers) {
    const std::size_t across = std::min<std::size_t>(4, numbers.values.size());
    const float left = ImGui::GetCursorPosX(),
                width = (ImGui::GetContentRegionAvail().x + px(4)) / static_cast<float>(across) - px(4);
    bool changed = false;
    for (std::size_t i = 0; i < numbers.values.size(); ++i) {
        const ScopedId id(std::to_string(i));
        if (i % across > 0)
            ImGui::SameLine(0, px(4));
        else
            ImGui::SetCursorPosX(left);
        ImGui::SetNextItemWidth(width);
        const auto value = number_widget(parameter, numbers.values[i]);
        numbers.values[i] = value.value_or(numbers.values[i]);
        changed = changed || value;
    }
    return changed ? std::optional<Value>(numbers) : std::nullopt;
}

std::optional<Value> colour_picker(NumberList numbers) {
    std::array<float, 4> rgba{0, 0, 0, 1};
    std::ranges::transform(numbers.values, rgba.begin(), [](double v) { return static_cast<float>(v); });
    const ScopedFont mono(FontFace::Mono);
    const ImGuiColorEditFlags alpha =
        numbers.values.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha;
    if (!ImGui::ColorEdit4("##colour", rgba.data(),
                           alpha | ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions))
        return std::nullopt;
    for (std::size_t i = 0; i < numbers.values.size(); ++i)
        numbers.values[i] = std::round(rgba.at(i) * 1e4) / 1e4;
    return numbers;
}

/// Parses text that the user is typing. If the text is not a valid value, shows the reason and returns
/// nothing.
std::optional<Value> parse_typed(const std::string& input, const Parameter& parameter) {
    try {
        return parameter.parse(input);
    } catch (const Error& error) {
        const ScopedFont sans(FontFace::Sans);
        wrapped_text(error.what(), colour::warning);
        return std::nullopt;
    }
}

std::optional<Value> live_text_field(const Parameter& parameter, const Value& value) {
    std::string input = to_text(value);
    const ScopedFont font(parameter.type == Type::Text ? FontFace::Sans : FontFace::Mono);
    text_field(input);
    const auto typed = ImGui::IsItemActive() ? parse_typed(input, parameter) : std::nullopt;
    return typed != value ? typed : std::nullopt;
}

/// Draws a text field that applies its value only on Enter. A half-typed swing is a valid number, and
/// applying it would replace this widget with another.
std::optional<Value> confirmed_text_field(const Parameter& parameter, const Value& value) {
    std::string input = to_text(value);
    const ScopedFont mono(FontFace::Mono);
    const bool is_entered = text_field(input), is_typing = ImGui::IsItemActive();
    tooltip("FROM..TO/SECONDS swings for ever. Type another, or one value, and press Enter.");
    const auto typed = is_entered || is_typing ? parse_typed(input, parameter) : std::nullopt;
    return is_entered ? typed : std::nullopt;
}

/// Returns the value with its swing turned on or off. A new swing goes halfway to the further end of the
/// range. A swing that is turned off stays at its starting value.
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

void table_row(const PanelContent& content, const std::string& name, ImVec2 corner, float width) {
    ImGui::GetWindowDrawList()->AddText(corner, colour::text, name.c_str());
    const float name_width = std::max(px(76), ImGui::CalcTextSize(name.c_str()).x + px(8));
    if (name_width < width)
        draw_gradient(content.catalogue.table(name), {corner.x + name_width, corner.y + px(3)},
                      {corner.x + width, corner.y + px(14)});
}

/// Draws a menu of the tables in one direction, and a switch that reverses them.
std::optional<Value> table_picker(const PanelContent& content, const Parameter& parameter,
                                  const std::string& chosen) {
    std::optional<Value> picked;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float switch_width = px(28), menu_width = ImGui::GetContentRegionAvail().x - switch_width - px(4);
    const bool is_reversed = chosen.ends_with(reversed_suffix);
    ImGui::SetNextItemWidth(menu_width);
    if (ImGui::BeginCombo("##table", nullptr, ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton)) {
        for (const std::string& name : parameter.choices) {
            if (name.ends_with(reversed_suffix) != is_reversed) continue;
            const ScopedId id(name);
            const ImVec2 row = ImGui::GetCursorScreenPos();
            const float width = std::max(px(200), menu_width - 2 * padding.x);
            if (ImGui::Selectable("##table", name == chosen, 0, {width, 0})) picked = name;
            table_row(content, name, row, width);
        }
        ImGui::EndCombo();
    }
    table_row(content, chosen, {corner.x + padding.x, corner.y + padding.y}, menu_width - 2 * padding.x);
    ImGui::SameLine(0, px(4));
    if (chip(std::string(reversed_suffix), is_reversed, switch_width))
        picked = is_reversed ? chosen.substr(0, chosen.size() - reversed_suffix.size())
                             : chosen + std::string(reversed_suffix);
    tooltip("Reverse the colours");
    return picked;
}

std::optional<Value> value_widget(const PanelContent& content, const Parameter& parameter,
                                  const Value& value) {
    switch (parameter.type) {
        case Type::Number: return number_widget(parameter, std::get<double>(value));
        case Type::Vector: return vector_widget(parameter, std::get<NumberList>(value));
        case Type::Colour: return colour_picker(std::get<NumberList>(value));
        case Type::Table: return table_picker(content, parameter, std::get<std::string>(value));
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
        default: return live_text_field(parameter, value);
    }
}

/// Draws `count` limits in one row, with a switch that makes them automatic or holds their current values.
void limits_row(const PanelContent& content, const StageUse& use, std::size_t first, std::size_t count,
                Actions& actions) {
    const std::span parameters = std::span(use.stage->parameters).subspan(first, count);
    std::vector<std::optional<double>> values;
    bool automatic = true;
    for (const Parameter& parameter : parameters) {
        const double* value = std::get_if<double>(&use.values[first + values.size()]);
        automatic = automatic && value == nullptr;
        if (value == nullptr && content.graph != nullptr)
            value = std::get_if<double>(find_value(*content.graph, use.name, parameter.name));
        values.push_back(value != nullptr ? std::optional(*value) : std::nullopt);
    }
    const double span = std::abs(values.back().value_or(1) - values.front().value_or(0));

    row_label(count == 1 ? parameters[0].name : "range", "Drag a limit, or Ctrl+click to type it");
    const float switch_width = px(44);
    const float width = (ImGui::GetContentRegionAvail().x - switch_width) / static_cast<float>(count) - px(4);
    for (std::size_t i = 0; i < count; ++i) {
        const ScopedId id(parameters[i].name);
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

/// Draws a level as a percentage or as a plain number, with a switch between the two.
std::optional<Value> level_widget(const PanelContent& content, const StageUse& use,
                                  const Parameter& parameter, const Value& value) {
    const float switch_width = px(44);
    const auto* percentage = std::get_if<Percentage>(&value);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - switch_width - px(4));
    std::optional<Value> changed;
    if (percentage == nullptr)
        changed = number_widget(parameter, std::get<double>(value));
    else if (const auto dragged = drag(percentage->number, 100, parameter.scalar.limits, false))
        changed = Percentage{*dragged};
    ImGui::SameLine(0, px(4));
    if (chip("%", percentage != nullptr, switch_width)) {
        const Value* running =
            content.graph != nullptr ? find_value(*content.graph, use.name, parameter.name) : nullptr;
        changed = percentage == nullptr ? parameter.default_value
                  : running != nullptr  ? *running
                                        : Value(percentage->number / 100);
    }
    tooltip(
        "A percentage of the way from black to white, which follows a grid's range. Turn it off for a "
        "value.");
    return changed;
}

}  // namespace

void parameter_rows(const PanelContent& content, const StageUse& use, Actions& actions) {
    const std::vector<Parameter>& parameters = use.stage->parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        const ScopedId id(parameter.name);
        const Value& value = use.values[i];
        if (std::holds_alternative<ParameterLink>(value) ||
            (is_wired(value) && value == parameter.default_value))
            continue;
        if (parameter.is_limit() && !can_move(value)) {
            const bool paired = i + 1 < parameters.size() && parameters[i + 1].type == Type::RangeMax &&
                                !can_move(use.values[i + 1]);
            limits_row(content, use, i, paired ? 2 : 1, actions);
            i += paired ? 1 : 0;
            continue;
        }
        if (row_label(parameter.name, help_for(parameter)))
            actions.emplace_back(edit::Set{use.name, parameter.name, parameter.default_value});
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && parameter.can_swing() && !is_wired(value) &&
            !sets_size_or_launch(use, parameter.name))
            actions.emplace_back(edit::Set{use.name, parameter.name, swing_toggled(parameter, value)});
        if (const auto changed = can_move(value)        ? confirmed_text_field(parameter, value)
                                 : parameter.is_level() ? level_widget(content, use, parameter, value)
                                                        : value_widget(content, parameter, value))
            actions.emplace_back(edit::Set{use.name, parameter.name, *changed});
    }
}

}  // namespace cleave::ui
