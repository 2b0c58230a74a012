#pragma once

#include <functional>
#include <string>

#include "compiler/codegen/launch_loops.hpp"

namespace cleave {

/// Gives a generated kernel one more argument.
using AddField = std::function<void(const std::string& type, const std::string& name, Argument value)>;

/// A CPU's work-item takes this many rows, unless it has windows.
inline constexpr int rows_per_cpu_band = 16;

/// Divides a generated kernel's pixels among work-items and work-groups, and lays out their local memory.
void lay_out_work_items(const LaunchContext& context, const LaunchLoops& loops, const AddField& add_field,
                        KernelDescription& kernel, KernelCall& call);

}  // namespace cleave
