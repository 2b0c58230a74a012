#pragma once

#include <optional>
#include <string>

#include "language/expression.hpp"

namespace cleave {

/// A number that a chain asks to have watched while it runs.
struct Probe {
    std::string name;
    std::string stage;  ///< the stage or the named result that holds the number
    std::string unit;
    std::optional<ExpressionPair> pixel;  ///< x and y, which may use the picture's `width` and `height`
    std::optional<int> channel;           ///< from 0
    std::string stands_in_for;            ///< the input that replaces the stage if the user supplies it
    SourceLocation origin;
};

}  // namespace cleave
