#pragma once

#include "compiler/lanes/function_writer.hpp"

namespace cleave::lanes {

/// Calls the specialisation of a helper that suits the call's arguments.
Value call_function(FunctionWriter& writer, const typed::Expression& call);

/// Reads an input through the function that the kernel defines for that way of reading.
Value read_picture(FunctionWriter& writer, const typed::Expression& read);

/// Returns the name of the function that the kernel must define for a helper such as "value_at".
std::string reader_name(std::string_view helper, Access access, const std::string& suffix);

}  // namespace cleave::lanes
