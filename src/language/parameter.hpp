#pragma once

#include <optional>
#include <string>
#include <variant>

#include "core/range.hpp"
#include "core/strings.hpp"
#include "language/live_values.hpp"
#include "language/typed/module.hpp"

namespace cleave {

/// A limit that follows the range of the stage's first input.
struct AutomaticLimit {
    bool operator==(const AutomaticLimit&) const = default;
};

/// A value such as `50%`, which is a position between black and white in the stage's first input. Black and
/// white are 0 and 1, except in a grid with values outside 0..1, where they are the ends of its range.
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

/// A value such as `A..B/10s`, which moves from one end to the other and back, repeatedly.
struct Swing {
    static constexpr int member_count = 3;
    std::vector<double> from, to;
    double seconds = 10;
    bool operator==(const Swing&) const = default;
};

/// A value such as `@STAGE.PARAM`, which copies an earlier parameter.
struct ParameterLink {
    static constexpr int member_count = 2;
    std::string stage_name, parameter;
    bool operator==(const ParameterLink&) const = default;
};

/// The value of a parameter. A string is a text, the name of a choice, a file's absolute path, or "none".
using Value = std::variant<double, std::string, NumberList, AutomaticLimit, Swing, LiveValue, ParameterLink,
                           Percentage>;

/// Returns whether the value becomes a number only once the range of the stage's input is known.
inline bool follows_range(const Value& value) {
    return std::holds_alternative<AutomaticLimit>(value) || std::holds_alternative<Percentage>(value);
}

/// Returns whether the value follows a live source or another parameter, so that the user cannot adjust it.
inline bool is_wired(const Value& value) {
    return std::holds_alternative<LiveValue>(value) || std::holds_alternative<ParameterLink>(value);
}

/// Returns whether the value can change without being set, because it is wired or it swings.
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

/// A colour table's name with this ending stands for the same colours in the opposite order.
inline constexpr std::string_view reversed_suffix = "_r";

/// One setting of a stage. Its widget, its `--set` option and its help are all derived from this.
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
        Text,
        RangeMin,
        RangeMax
    };

    std::string name;
    Type type = Type::Number;
    Scalar scalar{};
    std::size_t components = 1;
    Value default_value;
    bool has_stated_default = false;
    std::optional<Range> bounds;
    Strings choices;  ///< for a toggle or a choice, the kernel receives the index in this list
    std::string about;
    /// A toggle for a plot's labels. The kernel receives an `Axes` instead of the toggle's value.
    bool is_axes = false;
    /// A toggle for a figure's colour bar. The kernel receives a `Figure` instead of the toggle's value.
    bool is_figure = false;
    bool takes_percentages = false;  ///< it is declared with a percentage as its default

    /// Returns the least and the greatest number that the parameter accepts.
    Range limits() const { return bounds.value_or(scalar.limits); }
    bool is_limit() const { return type == Type::RangeMin || type == Type::RangeMax; }
    /// Returns whether the parameter is compared with the stage's first input, and so has that input's units.
    bool is_level() const { return is_limit() || takes_percentages; }
    bool can_swing() const {
        return type == Type::Number || type == Type::Vector || type == Type::Colour || is_limit();
    }

    /// Parses a value as a user types it, or throws an Error that says what is allowed. A file name is
    /// relative to the file `from`, or to the working folder if `from` is empty.
    Value parse(std::string_view text, const std::string& from = {}) const;

    /// Describes the allowed values, such as "0 to 32".
    std::string allowed() const;
};

/// Returns the parameter that an argument and its comment declare, as in `int radius  // = 1 [0, 32] Pixels
/// to each side`.
Parameter parameter_of(const typed::Argument& argument, const Strings& tables);

/// Returns the value as text that Parameter::parse can read back.
std::string to_text(const Value& value);

/// Returns the number if the whole text is one finite number.
std::optional<double> parse_number(std::string_view text);

}  // namespace cleave
