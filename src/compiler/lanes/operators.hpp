#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/lanes/values.hpp"

// These functions apply OpenCL C's operators to single numbers, each of which may be uniform or differ
// between the lanes.
namespace cleave::lanes {

Code integer_literal(std::int64_t value, typed::Scalar scalar = typed::Scalar::Int);
Code real_literal(double value, typed::Scalar scalar);

/// Returns the number as a vector with a lane for each pixel.
Code widened(const Code& number);

Code converted(const Code& number, typed::Scalar to);

/// Applies an operator to operands of the same type, apart from a shift's. A comparison gives a bool.
Code binary(std::string_view operation, Code left, Code right);
/// Applies an operator to a patterned integer and a constant, if the result has a pattern too.
std::optional<Code> patterned(std::string_view operation, Code left, Code right,
                              std::optional<std::int64_t> left_constant,
                              std::optional<std::int64_t> right_constant);
Code unary(std::string_view operation, const Code& operand);

/// Returns `chosen` in the lanes where the mask is on, and `other` in the rest.
Code blend(const Code& mask, const Code& chosen, const Code& other);

/// Calls a function whose arguments and result all have a lane for each pixel.
Code call_in_lanes(std::string_view function, const std::vector<Code>& arguments, typed::Scalar result);

}  // namespace cleave::lanes
