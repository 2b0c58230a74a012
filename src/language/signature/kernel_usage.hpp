#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "language/typed/module.hpp"

namespace cleave {

/// What a plain kernel does with its arguments, which its signature often leaves open.
struct KernelUsage {
    struct Argument {
        bool is_read = false, is_written = false;
        /// The elements that are accessed depend on the work-item. Those of a mask or a table do not.
        bool follows_work_item = false;
        /// How many bytes apart the accesses of neighbouring work-items are, if that is always the same. The
        /// second is along the second axis, and the third is that too, as a multiple of the argument `width`.
        std::optional<std::int64_t> stride, row_stride, row_stride_per_width;
        bool samples_between_pixels = false;  ///< a sampler that is used with coordinates that are floats
        /// The numbers that an image is read or written as: Float, Int or Uint.
        typed::Scalar image_numbers = typed::Scalar::Float;
        /// This integer multiplies, divides or bounds a work-item's position, as a width or a count would.
        bool acts_as_size = false;
    };

    std::vector<Argument> arguments;
    bool uses_first_axis = false, uses_other_axes = false, uses_third_axis = false;  ///< of the launch
    /// It takes just the first channel of every pixel that it reads from an image.
    bool reads_only_red = false;

    bool is_one_dimensional() const { return uses_first_axis && !uses_other_axes; }
};

KernelUsage usage_of(const typed::Module& module, std::size_t kernel);

}  // namespace cleave
