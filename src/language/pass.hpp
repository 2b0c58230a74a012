#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/hash.hpp"
#include "language/expression.hpp"
#include "language/parameter.hpp"

namespace cleave {

/// The type of one pixel. Only plain kernels see Int and Uint; the rest of a chain sees those as floats.
enum class Format { Float, Float4, Rgba8, Int, Uint };

inline bool is_integer_format(Format format) {
    return format == Format::Int || format == Format::Uint;
}

/// Returns the format's type name in OpenCL C.
std::string type_name(Format format);
/// Returns the format that has that type name, unless it is an integer format.
std::optional<Format> format_named(std::string_view type);
std::size_t pixel_bytes(Format format);

/// How pixels are laid out on the device.
enum class Storage {
    Padded,  ///< a buffer with padded rows, so that vector code needs no special case at a row's end
    Packed,  ///< a buffer with no padding, which is what plain kernels expect
    Image,
};

/// Identifies a text of OpenCL C.
using CodeKey = HashKey<struct CodeTag>;

/// A number of work-items, across and down.
using Extent = std::array<std::size_t, 2>;

/// Settings for a plain kernel that needs more than the default launch, which has one work-item for each
/// pixel and no scratch buffers.
struct LaunchSettings {
    std::optional<ExpressionPair> work_size, group_size;
    /// The number of elements in each scratch buffer, by argument name.
    std::map<std::string, Expression> buffers;
    std::optional<bool> clear, slices, in_place;
    /// If set, a launch of a single work-item is assumed to loop over all its pictures, which could freeze a
    /// GPU.
    bool single_item_reads_all = false;
};

/// One function of a stage: a pixel function that the engine writes a kernel around, or a plain kernel.
struct Pass {
    /// Says what the engine passes for one of the function's arguments.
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

    /// The format and storage in which a plain kernel takes a picture.
    struct PictureForm {
        Format format;
        Storage storage;

        bool operator==(const PictureForm&) const = default;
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
    CodeKey source_key;    ///< a hash of the name and the whole source
    CodeKey function_key;  ///< a hash of this function's text alone

    Strings inputs;
    std::vector<Parameter> parameters;
    std::vector<Binding> bindings;

    std::optional<PictureForm> output;  ///< only a plain kernel has one
    std::vector<PictureForm> input_forms;
    std::vector<Scratch> scratch;
    LaunchSettings launch_settings;
    std::shared_ptr<const Pass> on_cpu;  ///< a plain kernel that replaces this one on a CPU
    Diagnostics warnings;

    bool has_barrier = false;             ///< whether its file mentions a barrier anywhere
    bool depends_on_work_groups = false;  ///< a plain kernel whose result may depend on its work-group size
    std::optional<Format> returns;        ///< empty for `Pixel`, which has the first input's format
    std::optional<ExpressionPair> size;   ///< empty to keep the first input's size
    std::optional<Expression> reach;      ///< how far from x it reads; empty if it may read anywhere
    std::optional<Range> range;           ///< the range of its result, if it declares one
    bool keeps_range = false;             ///< its result has the first input's range
    bool keeps_depth = false;             ///< its result is rounded to 8 bits if the first input has 8 bits

    CodeKey key() const { return source_key; }
    bool is_plain() const { return output.has_value(); }
    bool is_pointwise() const { return !is_plain() && reach && reach->text == "0"; }
};

/// Returns a pass with the inputs, parameters and bindings that a `stage` or `kernel` function declares.
Pass pass_of(const Function& function, const Strings& tables);

/// Returns warnings about code that builds and runs, but probably does not do what its author meant.
Diagnostics likely_mistakes(const Pass& pass, const LaunchSettings& launch_settings);

}  // namespace cleave
