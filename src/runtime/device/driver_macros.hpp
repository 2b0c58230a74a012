#pragma once

#include <set>
#include <string>

#include "language/clang/parse.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// Returns how a device's compiler defines those macros. No query gives that, so this runs a small kernel.
DriverMacros query_driver_macros(Executor& executor, const std::set<std::string>& names);

}  // namespace cleave
