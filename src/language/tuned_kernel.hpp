#pragma once

#include <optional>
#include <string>

#include "language/stage.hpp"

namespace cleave {

enum class DeviceClass { Cpu, Gpu };

/// A kernel that is written by hand for one class of device, and replaces a run of built-in stages.
///
/// Its arguments are bound by name. It takes `in` and `out`, each with a `_pitch`; `width` and `height`; and
/// the stages' parameters, with `NAME_size` after a colour table. If it can resample, it also takes
/// `in_width` and `in_height`. If it can be sliced, it takes `origin`, the row of work-items at which the
/// slice begins.
///
/// A `//@ rows` line computes the height of its tiles from the shape's `rows`. The `groups` expression can
/// use that height, and an argument called `rows` receives it.
struct TunedKernel {
    std::string path;  ///< its includes are expanded only when it is used, to keep startup fast
    DeviceClass device_class = DeviceClass::Cpu;
    Strings replaces;
    std::optional<Expression> rows;
    ExpressionPair groups;
    ExpressionPair group_size;
};

/// What a tuned kernel's own code says. Finding it takes a parse, so that waits until the kernel may be used.
struct TunedSignature {
    std::string entry;
    std::vector<typed::Argument> arguments;
    Format input = Format::Float;
    Format output = Format::Float;
    bool resamples = false;
};

TunedKernel load_tuned_kernel(const std::string& path, const ReadText& read);

TunedSignature read_signature(const TunedKernel& tuned, const ReadText& read, Parser& parser);

}  // namespace cleave
