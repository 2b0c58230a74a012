#pragma once

#include <string>
#include <vector>

namespace cleave {

/// Runs the whole program. Returns the exit status: 0 for success, 1 for failure and 2 for wrong usage.
int run_program(std::vector<std::string> arguments);

}  // namespace cleave
