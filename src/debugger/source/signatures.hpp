#pragma once

#include <span>
#include <string>

#include "debugger/source/function_text.hpp"
#include "debugger/source/source_edits.hpp"
#include "language/pass.hpp"

// These functions give each traced function two more arguments. `cleave_t` points to the state of the trace.
// In a function outside the traced file, `cleave_from` is the line in that file whose call led to it.
namespace cleave {

/// The name of the stage that is written around a traced pixel function.
inline constexpr std::string_view traced_entry_name = "cleave_traced";

/// Adds the arguments to the helpers' declarations. Returns the macros that add them to every call, which
/// must come before the source.
std::string extend_helpers(std::span<const FunctionText> helpers, const std::string& file,
                           std::string& source, SourceEdits& edits);

/// Turns a pixel function into a helper, and returns the text of a stage that calls it. If `logs` is set,
/// that stage takes the log as a further argument, and computes the pixel that the log names. Otherwise it
/// returns the value that was kept.
std::string wrap_pixel_function(const FunctionText& entry, const Pass& pass, const std::string& file,
                                bool logs, std::string& source, SourceEdits& edits);

/// Gives a kernel three more arguments: the log or the picture, and the output's width and height. If it
/// makes a picture, its work-items match the pixels along `axes` axes, or 0 if they do not.
void extend_kernel(const FunctionText& entry, const Pass& pass, const std::string& file, bool logs, int axes,
                   SourceEdits& edits);

}  // namespace cleave
