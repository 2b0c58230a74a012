#pragma once

#include <optional>

#include "compiler/lanes/function_writer.hpp"

// Code is harmless if it can be computed even when no lane takes its branch: it has no side effect, reads
// nothing outside its footprint, and cannot trap or fail to end. A short harmless branch needs no test.
namespace cleave::lanes {

/// These return the number of operations in code that is harmless, and otherwise nothing. `condition` is
/// what decides whether a pixel needs the code.
std::optional<std::size_t> harmless_operations(const FunctionWriter& writer, const typed::Expression& code,
                                               const typed::Expression& condition);
/// A statement may assign, since a store spares the lanes that are off.
std::optional<std::size_t> harmless_operations(const FunctionWriter& writer, const typed::Statement& code,
                                               const typed::Expression& condition);

bool is_integer_division(const typed::Module& module, const typed::Expression& code);
bool has_safe_divisor(const typed::Expression& division);

}  // namespace cleave::lanes
