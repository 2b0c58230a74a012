#include "pipeline/parameter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <climits>
#include <cmath>

#include "core/error.hpp"
#include "core/overloaded.hpp"

namespace cleave {
namespace {

/// In the order of Parameter::Type.
Names type_names() {
    return {"int", "float", "Table", "RangeMin", "RangeMax"};
}

Range parse_bounds(std::string_view text) {
    const auto comma = text.find(',');
    const auto low = parse_number(text.substr(0, comma));
    const auto high = comma == std::string_view::npos ? std::nullopt : parse_number(text.substr(comma + 1));
    if (!low || !high || *low >= *high) throw Error("write its range as [least, most], not [{}]", text);
    return {*low, *high};
}

/// Reads "= DEFAULT [LEAST, MOST] meaning". A comment that starts with no = is all meaning.
void read_comment(Parameter& parameter, std::string_view comment) {
    if (comment.starts_with('=')) {
        comment = trimmed(comment.substr(1));
        const std::string_view fallback = comment.substr(0, comment.find_first_of(" \t["));
        comment = trimmed(comment.substr(fallback.size()));
        if (const auto close = comment.find(']');
            comment.starts_with('[') && close != std::string_view::npos) {
            parameter.bounds = parse_bounds(comment.substr(1, close - 1));
            comment = trimmed(comment.substr(close + 1));
        }
        parameter.fallback = parameter.parse(fallback);
    }
    parameter.about = comment;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    if (text.ends_with('f')) text.remove_suffix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number))
        return std::nullopt;
    return number;
}

Value Parameter::parse(std::string_view text) const {
    text = trimmed(text);
    if (!choices.empty()) return choices[require_name(choices, text, name)];
    if (is_limit() && lower_case(text) == "auto") return Automatic{};
    const auto number = parse_number(text);
    if (!number || (type == Type::Int && *number != std::floor(*number))) {
        const bool comma = type != Type::Int && text.find(',') != std::string_view::npos;
        throw Error("{} must be {} {}, not '{}'{}", name, type == Type::Int ? "a whole number" : "a number",
                    bounds       ? "from " + allowed()
                    : is_limit() ? "or auto"
                                 : "in digits",
                    text, comma ? "; write decimals with a point" : "");
    }
    const Range limits =
        bounds.value_or(type == Type::Int ? Range{INT_MIN, INT_MAX} : Range{-FLT_MAX, FLT_MAX});
    if (*number < limits.low || *number > limits.high)
        throw Error("{} = {} is out of range; it must be from {:g} to {:g}", name, text, limits.low,
                    limits.high);
    return *number;
}

std::string Parameter::allowed() const {
    if (!choices.empty()) return fmt::format("{}", fmt::join(choices, ", "));
    if (bounds) return fmt::format("{} to {}", bounds->low, bounds->high);
    return is_limit() ? "any number, or auto" : "any number";
}

Parameter parameter_of(const FunctionArgument& argument, const Names& tables) {
    try {
        Names type = argument.type;
        std::erase(type, "const");
        const std::string spelled = fmt::format("{}", fmt::join(type, " "));
        Parameter parameter{argument.name};
        parameter.type = static_cast<Parameter::Type>(require_name(type_names(), spelled, "parameter type"));
        if (parameter.type == Parameter::Type::Table) {
            parameter.choices = tables;
            parameter.fallback = tables.front();
        }
        if (parameter.is_limit()) parameter.fallback = Automatic{};
        read_comment(parameter, argument.comment);
        return parameter;
    } catch (const Error& error) {
        throw Error("{}: '{}': {}", argument.origin, argument.name, error.what());
    }
}

std::string to_text(const Value& value) {
    return std::visit(Overloaded{[](double number) { return fmt::format("{}", number); },
                                 [](const std::string& word) { return word; },
                                 [](Automatic) { return std::string("auto"); }},
                      value);
}

}  // namespace cleave
