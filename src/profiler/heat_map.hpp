#pragma once

#include <string>

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// Times the launch that ends in `stage`, one tile at a time. Throws if a part of that launch cannot run
/// alone.
HeatMap measure_heat_map(Engine& engine, Request request, const std::string& stage,
                         const FrameInputs& frame_inputs);

}  // namespace cleave
