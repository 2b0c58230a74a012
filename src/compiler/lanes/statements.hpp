#pragma once

#include "compiler/lanes/program.hpp"

namespace cleave::lanes {

/// Writes one specialisation. Its definition has a comment on its first line, and lacks the function's name.
Specialisation write_function(Program& program, const Specialisation::Key& key);

}  // namespace cleave::lanes
