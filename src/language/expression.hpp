#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include "core/diagnostic.hpp"

namespace cleave {

using Variables = std::map<std::string, double, std::less<>>;

/// Arithmetic for sizes and reaches: numbers, names, + - * /, brackets, ceil, floor, min and max.
struct Expression {
    std::string text;
    SourceLocation origin;

    /// The value, rounded up. Throws if the text is malformed, or the result is not an int.
    int evaluate(const Variables& variables) const;

    /// The value as it is, however large.
    double amount(const Variables& variables) const;

    bool mentions(std::string_view name) const;
};

/// A width and a height.
using ExpressionPair = std::array<Expression, 2>;

}  // namespace cleave
