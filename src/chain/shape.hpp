#pragma once

#include "core/strings.hpp"
#include "language/tuned_kernel.hpp"

namespace cleave {

/// Describes how kernels divide a picture among work-items. Every shape gives the same picture on any device.
struct Shape {
    DeviceClass device_class = DeviceClass::Cpu;
    bool tuned = true;      ///< use hand-tuned kernels where they exist
    bool portable = false;  ///< keep hand-tuned kernels from using AVX-512 directly
    bool lanes = true;      ///< on a CPU, let one Pixel hold several adjacent pixels if the stage allows it
    int rows = 8;           ///< on a GPU, how many rows each work-item of a hand-tuned kernel computes
};

Strings shape_names();
Shape shape_named(std::string_view name);

}  // namespace cleave
