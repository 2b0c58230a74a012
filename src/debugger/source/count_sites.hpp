#pragma once

#include "debugger/source/function_text.hpp"
#include "debugger/source/sites.hpp"

namespace cleave {

/// Returns a site for each statement and condition of a function, and for each costly operand that may be
/// skipped. Loads from global memory count as reads if `reads_buffers` is set.
std::vector<CountSite> count_sites(const FunctionText& text, bool reads_buffers);

/// Returns whether the expression is an element of an array in global memory.
bool is_in_global_memory(const typed::Module& module, const typed::Expression& expression);

}  // namespace cleave
