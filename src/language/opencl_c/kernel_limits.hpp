#pragma once

#include <string_view>

namespace cleave {

/// Throws an Error with a location if the source nests brackets, conditions or macros too deeply, or if its
/// macros would expand to too many tokens. Every branch of an #if counts.
void require_kernel_within_limits(std::string_view source);

}  // namespace cleave
