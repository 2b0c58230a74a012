#pragma once

#include <optional>
#include <string>

#include "core/diagnostic.hpp"

namespace cleave {

/// The messages of a driver's compiler, in a form that is the same for all drivers.
struct BuildLog {
    Diagnostics errors, warnings;
};

/// Returns the log with its locations corrected. NVIDIA's compiler ignores #line, and counts lines from the
/// start of the whole source.
std::string follow_line_directives(const std::string& log, const std::string& source);

/// Parses a driver's build log. If `origin` gives the location of a user's code, no message points into the
/// engine's code. Warnings about the engine's code are dropped, and errors in it are reported at `origin` if
/// there are no other errors.
BuildLog read_build_log(const std::string& log, const std::optional<SourceLocation>& origin);

}  // namespace cleave
