#pragma once

#include <optional>
#include <string>

#include "core/diagnostic.hpp"

namespace cleave {

/// Returns the log with its locations corrected. NVIDIA's compiler ignores #line, and counts lines from the
/// start of the whole source.
std::string follow_line_directives(const std::string& log, const std::string& source);

/// Returns the errors in a driver's build log, in a form that is the same for all drivers. If `origin` gives
/// the location of a user's code, errors in the engine's code are reported there, and only if there are no
/// others.
Diagnostics errors_in_log(const std::string& log, const std::optional<SourceLocation>& origin);

}  // namespace cleave
