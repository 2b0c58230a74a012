#pragma once

#include <span>
#include <vector>

#include "compiler/schedule/loops/kernel_loops.hpp"
#include "compiler/schedule/plan_options.hpp"

// On a CPU, a work-item computes one band of rows in one strip of columns. It moves down that band, and keeps
// the latest few rows of each earlier loop in a sliding window.
namespace cleave {

/// The layout of a kernel's windows at one size. kernels/engine/windows.h describes its three tables.
struct Windows {
    Size tile;     ///< about how many pixels one work-item computes
    Extent items;  ///< the strips and the bands
    argument::Data shapes, columns, rows;
    std::vector<std::size_t> bytes;  ///< of each loop's window
    std::vector<double> repeats;     ///< how often each loop computes a pixel, since work-items overlap
};

/// Returns whether the loops' windows fit into local memory, for pictures of any size.
bool windows_fit(std::span<const KernelLoop> loops, const PlanOptions& options);

/// Returns the most that one work-item can take, in a picture that is large enough.
Size largest_tile(std::span<const KernelLoop> loops, const PlanOptions& options);

Windows lay_out_windows(std::span<const KernelLoop> loops, const PlanOptions& options);

}  // namespace cleave
