#pragma once

#include <optional>
#include <string_view>

#include "core/diagnostic.hpp"

namespace cleave {

/// Returns the location of the first loop whose end may depend on the pixels that it reads. Only two kinds of
/// loop are known to end: a `for` that counts towards a bound, and a macro's `while (0)`.
std::optional<SourceLocation> first_unbounded_loop(std::string_view source);

}  // namespace cleave
