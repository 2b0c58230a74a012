#pragma once

#include "core/measurements.hpp"
#include "engine/engine.hpp"

namespace cleave {

/// Times the launch that ends in `stage`, a tile at a time. Throws if a part of it cannot be run alone.
HeatMap measure_heat(Engine& engine, Request request, const std::string& stage, const Moment& moment);

}  // namespace cleave
