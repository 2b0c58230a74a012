#pragma once

#include "compiler/lanes/function_writer.hpp"

namespace cleave::lanes {

/// Writes a call of one of OpenCL's functions.
Value call_built_in(FunctionWriter& writer, const typed::Expression& call);

/// Returns a number's bits as another type of the same size, as `as_float` does.
Value reinterpret(FunctionWriter& writer, const Value& number, typed::TypeId type);

}  // namespace cleave::lanes
