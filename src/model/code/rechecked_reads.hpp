#pragma once

#include <set>

#include "language/typed/module.hpp"

namespace cleave::model {

/// Returns the atomics whose results a function tests in an `if` or a loop, directly or through a variable.
std::set<const typed::Expression*> tested_atomics(const typed::Function& function);

/// Returns a function's elements and variables that come before a checking atomic on the same variable, with
/// no barrier between. Such a read only guesses, as in `if (v > *most) atomic_max(most, v)`, so it is right
/// even if it is stale. `tested` has the function's `tested_atomics`.
std::set<const typed::Expression*> rechecked_reads(const typed::Module& module,
                                                   const typed::Function& function,
                                                   const std::set<const typed::Expression*>& tested);

}  // namespace cleave::model
