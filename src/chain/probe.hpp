#pragma once

#include <string>

namespace cleave {

/// A number that a chain asks to have watched while it runs.
struct Probe {
    std::string name;
    std::string stage;  ///< the stage or the named result that holds the number
};

}  // namespace cleave
