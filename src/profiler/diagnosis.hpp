#pragma once

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// What limits each launch of the request, as `bench` runs it.
std::vector<Diagnosis> diagnose(Engine& engine, Request request);

/// Sets a kernel's `bound` and `reason` from its figures.
void give_verdict(Diagnosis& diagnosis);

}  // namespace cleave
