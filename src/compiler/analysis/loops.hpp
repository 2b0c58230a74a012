#pragma once

#include <optional>

#include "language/typed/module.hpp"

namespace cleave {

/// Returns how many times a `for` runs, if it counts from one constant to another.
std::optional<std::size_t> iteration_count(const typed::Statement& loop);

/// Returns the location of the first loop that a function can reach and whose end may depend on the pixels
/// that it reads. Only two kinds of loop are known to end: a `for` that counts towards a bound, and `while
/// (0)`.
std::optional<SourceLocation> first_unbounded_loop(const typed::Module& module, std::size_t function);

/// Returns whether the function or a helper of it has a loop.
bool has_loops(const typed::Module& module, std::size_t function);

/// Returns whether the function's loops, and its helpers', are known to run a few dozen times at most in all.
bool has_only_short_loops(const typed::Module& module, std::size_t function);

}  // namespace cleave
