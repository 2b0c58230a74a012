#pragma once

#include <vector>

#include "chain/shape.hpp"
#include "plan/plan.hpp"

namespace cleave {

/// Memory matters more than anything else for a picture with more pixels than this, which is a little over
/// 4K.
inline constexpr std::size_t large_picture_pixels = 9'000'000;

/// The narrowest form that holds an input's values exactly.
struct InputSamples {
    Precision precision = Precision::Full;
    int channels = 4;  ///< 3 if it is colour and opaque
};

/// The settings and device limits that the planner needs, besides the graph and the variant.
struct PlanOptions {
    Shape shape;
    Sink sink = Sink::Native;
    std::size_t max_group_size = 256;
    double step_rate = 60;
    bool inputs_move = false;  ///< the inputs are video, so the host has no unpacked copy of them
    bool in_tiles = false;     ///< rules out hand-tuned kernels
    std::size_t local_memory = std::size_t{32}
                               << 10;  ///< in bytes; the default is the least that OpenCL allows
    int compute_units = 1;
    int vector_width = 8;              ///< the floats in one of a CPU's registers
    std::size_t cache_bytes = 0;       ///< of the largest cache; 0 if that is unknown
    std::vector<InputSamples> inputs;  ///< may be empty, and then all are taken as floats with alpha

    bool is_for_cpu() const { return shape.device_class == DeviceClass::Cpu; }
};

}  // namespace cleave
