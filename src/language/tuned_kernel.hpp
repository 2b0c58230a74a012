#pragma once

#include <string>

#include "language/stage.hpp"

namespace cleave {

enum class DeviceClass { Cpu, Gpu };

/// A kernel written by hand for one class of device, which stands in for a run of built-in stages.
/// Its arguments are bound by name: `in` and `out` with their `_pitch`; `in_width` and `in_height`, if it
/// can resample; `width` and `height`; and the stages' parameters, with `NAME_size` after a table.
/// One that takes `origin`, how many work-items down a slice begins, can be sliced. A `//@ rows` line works
/// out the height of its tiles from the shape's `rows`, for its `groups` and for an argument of that name.
struct TunedKernel {
    Function entry;
    std::string path;  ///< its includes are expanded only when it is used, which keeps starting quick
    DeviceClass device_class = DeviceClass::Cpu;
    Strings replaces;
    std::optional<Expression> rows;
    ExpressionPair groups;
    ExpressionPair group_size;
    Format input = Format::Float;
    Format output = Format::Float;
    bool resamples = false;
};

TunedKernel load_tuned_kernel(const std::string& path, const ReadText& read);

}  // namespace cleave
