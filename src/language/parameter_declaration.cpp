#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <string_view>

#include "core/error.hpp"
#include "language/parameter.hpp"

namespace cleave {
namespace {

using Type = Parameter::Type;

// The limits of the 64-bit integers are those of the integers that a double holds exactly.
constexpr std::array<Scalar, 10> scalars{{{"float", 4, false, {-FLT_MAX, FLT_MAX}},
                                          {"int", 4, true, {-0x1p31, 0x1p31 - 1}},
                                          {"uint", 4, true, {0, 0x1p32 - 1}},
                                          {"short", 2, true, {-32768, 32767}},
                                          {"ushort", 2, true, {0, 65535}},
                                          {"char", 1, true, {-128, 127}},
                                          {"uchar", 1, true, {0, 255}},
                                          {"long", 8, true, {-0x1p53, 0x1p53}},
                                          {"ulong", 8, true, {0, 0x1p53}},
                                          {"double", 8, false, {-DBL_MAX, DBL_MAX}}}};

struct SpecialType {
    std::string_view name;
    Type type;
    const Scalar& scalar;
};
constexpr std::array<SpecialType, 9> special_types{{{"bool", Type::Toggle, scalars[1]},
                                                    {"Axes", Type::Toggle, scalars[1]},
                                                    {"Figure", Type::Toggle, scalars[1]},
                                                    {"Text", Type::Text, scalars[1]},
                                                    {"Table", Type::Table, scalars[1]},
                                                    {"Weights", Type::Weights, scalars[0]},
                                                    {"Cube", Type::Cube, scalars[0]},
                                                    {"RangeMin", Type::RangeMin, scalars[0]},
                                                    {"RangeMax", Type::RangeMax, scalars[0]}}};

void read_type(Parameter& parameter, const std::string& type) {
    if (const auto* special = std::ranges::find(special_types, type, &SpecialType::name);
        special != special_types.end()) {
        parameter.type = special->type;
        parameter.scalar = special->scalar;
        parameter.is_axes = type == "Axes";
        parameter.is_figure = type == "Figure";
        return;
    }
    for (const Scalar& scalar : scalars) {
        for (const std::size_t components : {1, 2, 3, 4, 8, 16}) {
            if (type != fmt::format("{}{}", scalar.name, components == 1 ? "" : std::to_string(components)))
                continue;
            parameter.type = components == 1 ? Type::Number : Type::Vector;
            parameter.scalar = scalar;
            parameter.components = components;
            return;
        }
    }
    Strings known = strings_of(scalars, &Scalar::name);
    for (const SpecialType& special : special_types) known.emplace_back(special.name);
    throw Error("{}", unknown_name("parameter type", type, known));
}

/// Removes and returns the first word of `text`. A bracketed list counts as one word.
std::string_view take_word(std::string_view& text) {
    const char close = text.starts_with('(') ? ')' : text.starts_with('[') ? ']' : '\0';
    const auto end = close != '\0' ? text.find(close) : text.find_first_of(" \t[");
    if (close != '\0' && end == std::string_view::npos) throw Error("its comment lacks a '{}'", close);
    const std::string_view word = text.substr(0, close != '\0' ? end + 1 : end);
    text = trimmed(text.substr(word.size()));
    return word;
}

/// Reads the comment of a text, whose default is in double quotes or is one word.
void read_text_comment(Parameter& parameter, std::string_view comment) {
    std::string_view stated;
    parameter.has_stated_default = comment.starts_with('=');
    if (parameter.has_stated_default) {
        comment = trimmed(comment.substr(1));
        if (comment.starts_with('"')) {
            const auto end = comment.find('"', 1);
            if (end == std::string_view::npos) throw Error("its comment lacks a closing quote");
            stated = comment.substr(1, end - 1);
            comment = trimmed(comment.substr(end + 1));
        } else {
            stated = take_word(comment);
        }
    }
    parameter.default_value = parameter.parse(stated);
    parameter.about = comment;
}

/// Reads a range such as "[0, 32]", or a list of choices such as "[mix, add, multiply]".
void read_list(Parameter& parameter, std::string_view list) {
    std::string separated(list);
    if (const auto dots = separated.find(".."); dots != std::string::npos) separated.replace(dots, 2, ",");
    const auto words = split(separated, "[], \t");
    const auto is_number = [](std::string_view word) { return parse_number(word).has_value(); };
    if (words.size() >= 2 && std::ranges::none_of(words, is_number) && parameter.type == Type::Number &&
        parameter.scalar.whole) {
        parameter.type = Type::Choice;
        parameter.choices.assign(words.begin(), words.end());
    } else if (words.size() == 2 && std::ranges::all_of(words, is_number) &&
               parse_number(words[0]) < parse_number(words[1])) {
        parameter.bounds = {std::max(*parse_number(words[0]), parameter.scalar.limits.low),
                            std::min(*parse_number(words[1]), parameter.scalar.limits.high)};
    } else {
        throw Error("write its range as [least, most], or an int's choices as [one, other], not {}", list);
    }
}

bool is_colour_parameter(const Parameter& parameter, std::string_view default_value) {
    const std::string name = lower_case(parameter.name);
    const bool has_colour_name =
        name.ends_with("colour") || name.ends_with("color") || name.ends_with("tint");
    return !parameter.scalar.whole && (parameter.components == 3 || parameter.components == 4) &&
           (default_value.starts_with('#') || (has_colour_name && !parameter.bounds));
}

/// Returns the default for a parameter whose comment gives none.
std::string implicit_default(const Parameter& parameter) {
    if (parameter.is_limit()) return "auto";
    if (parameter.type == Type::Cube) return "none";
    if (parameter.is_axes || parameter.is_figure) return "on";
    if (!parameter.choices.empty()) return parameter.choices.front();
    return to_text(parameter.bounds ? std::clamp(1.0, parameter.bounds->low, parameter.bounds->high) : 1.0);
}

}  // namespace

// The comment has the form "= DEFAULT [LIST] description", and any of the three parts may be left out.
Parameter parameter_of(const typed::Argument& argument, const Strings& tables) {
    try {
        Parameter parameter{argument.name};
        read_type(parameter, argument.type);
        if (argument.points_into) {
            if (parameter.type != Type::Number)
                throw Error("a list of numbers takes a scalar type, not {}", argument.type);
            parameter.type = Type::List;
        }
        if (parameter.type == Type::Text) {
            read_text_comment(parameter, argument.comment);
            return parameter;
        }

        std::string_view comment = argument.comment, default_value;
        if (comment.starts_with('=')) {
            comment = trimmed(comment.substr(1));
            default_value = take_word(comment);
            default_value = default_value.substr(0, default_value.find_last_not_of(",:;") + 1);
        }
        if (comment.starts_with('[') &&
            (!default_value.empty() || comment.find_first_of("0123456789") < comment.find(']')))
            read_list(parameter, take_word(comment));
        parameter.about = comment;
        parameter.has_stated_default = !default_value.empty();

        if (parameter.type == Type::Number && parameter.scalar.whole &&
            find_name({"on", "off", "true", "false"}, default_value))
            parameter.type = Type::Toggle;
        if (parameter.type == Type::Toggle) parameter.choices = {"off", "on"};
        if (parameter.type == Type::Table) parameter.choices = tables;
        if (is_colour_parameter(parameter, default_value)) parameter.type = Type::Colour;
        parameter.takes_percentages =
            default_value.ends_with('%') && argument.is("float") && !parameter.bounds;
        parameter.default_value =
            parameter.parse(default_value.empty() ? implicit_default(parameter) : std::string(default_value));
        // Someone who writes 0..1 in a comment means a range, not a swing.
        if (std::holds_alternative<Swing>(parameter.default_value))
            throw Error("a default cannot swing; write a range as [least, most]");
        return parameter;
    } catch (const Error& error) {
        throw Error(argument.origin, "'{}': {}", argument.name, error.what());
    }
}

}  // namespace cleave
