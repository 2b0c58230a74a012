#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/hash.hpp"
#include "language/expression.hpp"
#include "language/parameter.hpp"

namespace cleave {

/// How a pixel is held: one float, four, or four bytes. Only plain kernels see the counts; to the rest of a
/// chain those are floats.
enum class Format { Float, Float4, Rgba8, Int, Uint };

inline bool is_count(Format format) {
    return format == Format::Int || format == Format::Uint;
}

/// Its type in OpenCL C.
std::string type_name(Format format);
std::optional<Format> format_named(std::string_view type);
std::size_t pixel_bytes(Format format);

/// How pixels are laid out on the device.
enum class Storage {
    Padded,  ///< a buffer whose rows are padded, so that vector code needs no tails
    Packed,  ///< a buffer with no padding, as plain kernels take it
    Image,
};

/// Identifies a text of OpenCL C.
using CodeKey = HashKey<struct CodeTag>;

/// Work-items, across and down.
using Extent = std::array<std::size_t, 2>;

/// How a plain kernel is launched, where that is not one work-item for each pixel and nothing but pictures.
struct LaunchSettings {
    std::optional<ExpressionPair> work_size, group_size;
    std::map<std::string, Expression> buffers;  ///< elements, by argument
    std::optional<bool> clear, slices, in_place;
    /// If the kernel has only one work-item, that one goes through all its pictures, which could freeze a
    /// GPU.
    bool lone_item_takes_all = false;
};

/// One function of a stage: a pixel function that the engine writes a kernel around, or a plain kernel.
struct Pass {
    /// What the engine gives for one of its arguments.
    struct Binding {
        enum Role {
            Input,
            InputWidth,
            InputHeight,
            Parameter,
            Output,
            X,
            Y,
            Width,
            Height,
            Time,
            Frame,
            Scratch,
            Sampler
        };
        Role role;
        std::size_t index = 0;  ///< among the inputs, the parameters or the scratch buffers

        bool operator==(const Binding&) const = default;
    };

    /// How a plain kernel takes a picture.
    struct Form {
        Format format;
        Storage storage;

        bool operator==(const Form&) const = default;
    };

    /// Memory that only the kernel uses.
    struct Scratch {
        std::string name;
        std::size_t element_bytes;
        bool is_local;
    };

    std::string name;
    SourceLocation origin;
    std::string source;    ///< with includes expanded, and the file's other pixel functions blanked
    CodeKey source_key;    ///< of the name and the whole source
    CodeKey function_key;  ///< of this function alone

    Strings inputs;
    std::vector<Parameter> parameters;
    std::vector<Binding> bindings;

    std::optional<Form> output;  ///< only a plain kernel has one
    std::vector<Form> input_forms;
    std::vector<Scratch> scratch;
    LaunchSettings launch_settings;
    std::shared_ptr<const Pass> on_cpu;  ///< a plain kernel to launch in its place there
    Diagnostics warnings;

    bool has_barrier = false;            ///< anywhere in its file
    bool knows_its_groups = false;       ///< a plain kernel that may depend on how its work-items are grouped
    std::optional<Format> returns;       ///< nothing for `Pixel`, which follows the first input
    std::optional<ExpressionPair> size;  ///< nothing to keep the first input's
    std::optional<Expression> reach;     ///< how far from x it reads; nothing for anywhere
    std::optional<Range> range;          ///< of its values, if it declares one
    bool keeps_range = false;            ///< passes on the first input's range
    bool keeps_depth = false;            ///< rounds to 8 bits if the first input was

    CodeKey key() const { return source_key; }
    bool is_plain() const { return output.has_value(); }
    bool is_pointwise() const { return !is_plain() && reach && reach->text == "0"; }
};

/// The inputs, parameters and bindings of a `stage` function or a `kernel`, from its arguments.
Pass pass_of(const Function& function, const Strings& tables);

/// Warnings for code that builds and runs, but probably not as its author meant.
Diagnostics likely_mistakes(const Pass& pass, const LaunchSettings& launch_settings);

}  // namespace cleave
