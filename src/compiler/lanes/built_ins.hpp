#pragma once

#include "compiler/lanes/function_writer.hpp"

namespace cleave::lanes {

/// Returns whether the code calls a function such as `exp` or `sin`, which takes dozens of operations.
bool is_costly_built_in(const typed::Expression& code);

/// Writes a call of one of OpenCL's functions.
Value call_built_in(FunctionWriter& writer, const typed::Expression& call);

/// Returns a number's bits as another type of the same size, as `as_float` does.
Value reinterpret(FunctionWriter& writer, const Value& number, typed::TypeId type);

}  // namespace cleave::lanes
