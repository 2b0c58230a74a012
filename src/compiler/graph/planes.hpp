#pragma once

#include <memory>
#include <optional>

#include "catalogue/catalogue.hpp"

namespace cleave {

/// Returns a stage that splits its inputs into Y, U and V, runs a plain kernel once for each plane, as
/// FFmpeg's program_opencl does, and joins the results. `size` is the size of the result, if that is not the
/// input's.
std::shared_ptr<const Stage> stage_in_planes(const Stage& stage, const LaunchSettings& settings,
                                             const std::optional<ExpressionPair>& size,
                                             const Catalogue& catalogue);

}  // namespace cleave
