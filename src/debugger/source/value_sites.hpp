#pragma once

#include "debugger/source/function_text.hpp"
#include "debugger/source/sites.hpp"

namespace cleave {

/// Returns the sites at which a function's variables get values, and at which it writes global memory or
/// images. The result has no sites to count.
Sites value_and_write_sites(const FunctionText& text);

}  // namespace cleave
