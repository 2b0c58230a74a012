#pragma once

#include <string>
#include <vector>

namespace cleave {

/// The whole program. Returns the exit status: 0 done, 1 failed, 2 wrong usage.
int run_program(std::vector<std::string> arguments);

}  // namespace cleave
