#pragma once

#include <set>
#include <string>

#include "language/clang/parse.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// Returns how a device's compiler defines those macros. No query gives that, so this runs a small kernel.
/// The result always includes `cl_khr_fp64`, which decides the type of `0.5` even in code that never tests
/// it.
DriverMacros query_driver_macros(Executor& executor, std::set<std::string> names);

}  // namespace cleave
