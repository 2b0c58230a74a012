#pragma once

#include <span>

#include "language/pass.hpp"

namespace cleave {

/// How a chain uses a pass.
struct PassUse {
    const LaunchSettings& launch_settings;
    std::span<const Value> values;
    int width = 0, height = 0;        ///< of its result
    bool is_first_output = false;     ///< the user has not chosen among the outputs
    std::vector<bool> reads_picture;  ///< for each input, whether it is in colour
};

/// Returns warnings about code that builds and runs, but probably does not do what its author meant.
Diagnostics likely_mistakes(const Pass& pass, const PassUse& use);

}  // namespace cleave
