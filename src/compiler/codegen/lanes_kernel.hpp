#pragma once

#include <string>
#include <vector>

#include "compiler/analysis/stage_analyses.hpp"
#include "compiler/codegen/kernel_writer.hpp"

namespace cleave {

/// Returns a kernel that computes sixteen pixels at a time. `passes` has the typed form of each of its
/// functions. Throws a lanes::Obstacle if one of them cannot run in lanes.
std::string write_in_lanes(const KernelDescription& kernel, const std::vector<TypedPass>& passes,
                           const Catalogue& catalogue);

}  // namespace cleave
