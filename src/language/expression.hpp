#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "core/diagnostic.hpp"

namespace cleave {

/// The values of the names that an expression may use.
using Variables = std::map<std::string, double, std::less<>>;

/// An arithmetic expression for a size or a count. It may use numbers, names, + - * /, brackets, ceil, floor,
/// min and max.
struct Expression {
    std::string text;
    SourceLocation origin;

    /// Returns the value, rounded up. Throws if the text is malformed or the result does not fit in an int.
    int evaluate(const Variables& variables) const;

    /// Returns the value without rounding it or checking its range.
    double unrounded_value(const Variables& variables) const;

    bool mentions(std::string_view name) const;
};

/// A width and a height.
using ExpressionPair = std::array<Expression, 2>;

}  // namespace cleave
