#pragma once

#include <optional>
#include <string>
#include <variant>

#include "core/range.hpp"
#include "core/strings.hpp"
#include "language/live_values.hpp"
#include "language/opencl_c/outline.hpp"

namespace cleave {

/// A limit that follows the range of the stage's first input.
struct AutomaticLimit {
    bool operator==(const AutomaticLimit&) const = default;
};

/// `50%`: so far from black to white in the stage's first input. Those are 0 and 1, except in a grid that
/// lies outside them, where they are the ends of its range.
struct Percentage {
    static constexpr int member_count = 1;
    double number = 0;
    bool operator==(const Percentage&) const = default;
};

/// A vector, a colour, or rows of weights.
struct NumberList {
    static constexpr int member_count = 2;
    std::vector<double> values;
    std::size_t columns = 0;
    bool operator==(const NumberList&) const = default;
};

/// `A..B/10s`: from one value to another and back, for ever.
struct Swing {
    static constexpr int member_count = 3;
    std::vector<double> from, to;
    double seconds = 10;
    bool operator==(const Swing&) const = default;
};

/// `@STAGE.PARAM`: whatever that earlier parameter is.
struct ParameterLink {
    static constexpr int member_count = 2;
    std::string stage_name, parameter;
    bool operator==(const ParameterLink&) const = default;
};

/// A string is the name of a choice, or a file's whole path, or "none".
using Value = std::variant<double, std::string, NumberList, AutomaticLimit, Swing, LiveValue, ParameterLink,
                           Percentage>;

/// Whether it becomes a number only once the range of the stage's input is known.
inline bool follows_range(const Value& value) {
    return std::holds_alternative<AutomaticLimit>(value) || std::holds_alternative<Percentage>(value);
}

/// Whether it is wired to something, and so not the user's to turn.
inline bool is_wired(const Value& value) {
    return std::holds_alternative<LiveValue>(value) || std::holds_alternative<ParameterLink>(value);
}

/// Whether it may change without being set: it is wired, or it swings.
inline bool can_move(const Value& value) {
    return is_wired(value) || std::holds_alternative<Swing>(value);
}

/// One of OpenCL C's scalar types.
struct Scalar {
    std::string_view name;
    std::size_t bytes;
    bool whole;
    Range limits;
};

inline constexpr std::size_t longest_list = 4096;

/// One setting of a stage. From it come the widget, `--set` and the help.
struct Parameter {
    enum class Type {
        List,  ///< the numbers behind a plain kernel's pointer
        Number,
        Vector,
        Colour,
        Toggle,
        Choice,
        Table,
        Weights,
        Cube,
        RangeMin,
        RangeMax
    };

    std::string name;
    Type type = Type::Number;
    Scalar scalar{};
    std::size_t components = 1;
    Value fallback;
    std::optional<Range> bounds;
    Strings choices;  ///< a kernel is given the place of a toggle's or a choice's
    std::string about;
    bool is_axes = false;  ///< a toggle for a plot's labels, in place of which a kernel gets an `Axes`

    /// Returns the least and the greatest number that it takes.
    Range limits() const { return bounds.value_or(scalar.limits); }
    bool is_limit() const { return type == Type::RangeMin || type == Type::RangeMax; }
    /// Whether it is a value like those of the stage's first input, and so in that input's units.
    bool is_level() const { return is_limit() || std::holds_alternative<Percentage>(fallback); }
    bool can_swing() const {
        return type == Type::Number || type == Type::Vector || type == Type::Colour || is_limit();
    }

    /// A value from text as a user types it. Throws, saying what is allowed.
    /// A file's name is as seen from the file `from`, or else from the working folder.
    Value parse(std::string_view text, const std::string& from = {}) const;

    /// What is allowed, as "0 to 32".
    std::string allowed() const;
};

/// From an argument and its comment: `int radius  // = 1 [0, 32] Pixels to each side`.
Parameter parameter_of(const FunctionArgument& argument, const Strings& tables);

/// As Parameter::parse reads it.
std::string to_text(const Value& value);

/// A finite number that is the whole of the text.
std::optional<double> parse_number(std::string_view text);

}  // namespace cleave
