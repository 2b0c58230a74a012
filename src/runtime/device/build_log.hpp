#pragma once

#include <string>
#include "core/diagnostic.hpp"

namespace cleave {

/// What a compiler has said, in the same form whichever driver it belongs to.
struct BuildLog {
    Diagnostics errors, warnings;
};

/// NVIDIA's log ignores #line, and counts lines through the whole source. This puts them right.
std::string follow_line_directives(const std::string& log, const std::string& source);

/// Given `origin`, the "file:line" of a user's code, no message names the engine's code instead:
/// warnings about that are dropped, and errors in it are put at `origin` if there are no others.
BuildLog read_build_log(const std::string& log, const std::optional<SourceLocation>& origin);

}  // namespace cleave
