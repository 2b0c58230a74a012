#pragma once

#include <string>

#include "core/strings.hpp"

namespace cleave {

/// Each as "file:line:column: error: text", whichever driver wrote it.
struct BuildLog {
    Strings errors, warnings;
};

/// NVIDIA's log ignores #line, and counts lines through the whole source. This puts them right.
std::string follow_line_directives(const std::string& log, const std::string& source);

/// Given `origin`, the "file:line" of a user's code, no message names the engine's code instead:
/// warnings about that are dropped, and errors in it are put at `origin` if there are no others.
BuildLog read_build_log(const std::string& log, const std::string& origin);

}  // namespace cleave
