#pragma once

#include <optional>
#include <string>
#include "core/diagnostic.hpp"

namespace cleave {

/// "file:line" of the first loop whose end may wait on what it reads: any but a `for` that counts towards a
/// bound, and a macro's `while (0)`.
std::optional<SourceLocation> first_open_loop(std::string_view source);

}  // namespace cleave
