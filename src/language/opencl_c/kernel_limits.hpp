#pragma once

#include <string_view>

namespace cleave {

/// Throws an Error that begins "file:line" if the brackets, conditions or macros of OpenCL C are nested too
/// deeply, or if its macros would make it too long. Every branch of an #if counts.
void require_kernel_within_limits(std::string_view source);

}  // namespace cleave
