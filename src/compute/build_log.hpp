#pragma once

#include <string>

namespace cleave {

/// A compiler's log with each error as "file:line:column: error: text", whichever driver wrote it.
/// If it has no such lines, the log as it is.
std::string tidy_build_log(const std::string& log);

}  // namespace cleave
