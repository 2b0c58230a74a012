#pragma once

#include "compiler/lanes/function_writer.hpp"

namespace cleave::lanes {

/// Writes the statements for an expression's side effects, and returns its value.
Value evaluate(FunctionWriter& writer, const typed::Expression& expression);

/// Does the same for an expression whose value is not needed.
void execute(FunctionWriter& writer, const typed::Expression& expression);

/// Evaluates an expression's operands from left to right. C leaves that order open, but drivers use this one,
/// and a stage should give the same picture in lanes as on a GPU.
std::vector<Value> evaluate_operands(FunctionWriter& writer, const typed::Expression& expression);

/// Writes code for the lanes that are on and meet a condition. With `is_guarded`, the code is skipped if
/// there is no such lane.
void write_branch(FunctionWriter& writer, const Code& condition, bool is_guarded,
                  const std::function<void()>& write);

}  // namespace cleave::lanes
