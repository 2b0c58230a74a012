#pragma once

#include "engine/request.hpp"

namespace cleave {

/// How much work a chain does within its quality bounds: -1 is the least, 0 is the chain's own values, and 1
/// is the most.
struct QualityLevel {
    double now = 0;
    double at_start = 0;  ///< for parameters that cannot change without restarting a simulation

    bool operator==(const QualityLevel&) const = default;
};

/// Returns the request adjusted to that quality level. An exact size, and any parameter that the user has
/// set, are left alone.
Request at_quality(Request request, QualityLevel quality, const Catalogue& catalogue);

}  // namespace cleave
