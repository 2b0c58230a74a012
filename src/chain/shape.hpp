#pragma once

#include "core/strings.hpp"
#include "language/tuned_kernel.hpp"

namespace cleave {

/// The form that kernels take. Any shape gives the same picture on any device.
struct Shape {
    DeviceClass device_class = DeviceClass::Cpu;
    bool tuned = true;      ///< use hand-tuned kernels where there are any
    bool portable = false;  ///< keep those from using AVX-512 directly
    bool lanes = true;      ///< on a CPU, let a Pixel hold several neighbours where a stage allows it
    int rows = 8;           ///< on a GPU, how far down its column a tuned kernel's work-item walks
};

Strings shape_names();
Shape shape_named(std::string_view name);

}  // namespace cleave
