#pragma once

#include "engine/request.hpp"

namespace cleave {

/// How hard to work within a chain's bounds: -1 for the least, 0 for its own values, 1 for the most.
struct QualityLevel {
    double now = 0;
    double at_start = 0;  ///< for what cannot change without starting a simulation again

    bool operator==(const QualityLevel&) const = default;
};

/// The request at that effort. A parameter that the user has set is left alone, and so is an exact size.
Request at_quality(Request request, QualityLevel quality, const Catalogue& catalogue);

}  // namespace cleave
