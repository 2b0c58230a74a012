#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/hash.hpp"
#include "language/clang/parse.hpp"
#include "language/expression.hpp"
#include "language/parameter.hpp"
#include "language/picture_form.hpp"
#include "language/picture_settings.hpp"
#include "language/signature/kernel_usage.hpp"

namespace cleave {

/// Identifies a text of OpenCL C.
using CodeKey = HashKey<struct CodeTag>;

/// A number of work-items, across and down.
using Extent = std::array<std::size_t, 2>;

/// Settings for a plain kernel that needs more than the default launch, which has one work-item for each
/// pixel and no scratch buffers.
struct LaunchSettings {
    std::optional<ExpressionPair> work_size, work_offset, group_size;
    /// The number of elements in each scratch buffer, by argument name.
    std::map<std::string, Expression> buffers;
    std::optional<bool> clear, slices, in_place;
    /// If set, the kernel runs once for each plane of YUV. A chroma sample covers this many pixels each way.
    std::optional<Extent> planes;
    /// If set, a launch of a single work-item is assumed to loop over all its pictures, which could freeze a
    /// GPU.
    bool single_item_reads_all = false;
};

/// How a kernel's `sampler_t` argument reads an image.
struct SamplerSettings {
    enum class Edge { Repeated, Border, Wrapped, Mirrored };

    static constexpr int member_count = 3;
    bool is_normalised = false;  ///< coordinates run from 0 to 1, instead of counting pixels
    bool is_linear = false;
    Edge edge = Edge::Repeated;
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
            Computed,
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
        std::size_t index =
            0;  ///< among the inputs, the parameters, the computed values or the scratch buffers

        bool operator==(const Binding&) const = default;
    };

    /// Memory that only the kernel uses.
    struct Scratch {
        std::string name;
        std::size_t element_bytes;
        bool is_local;
        std::optional<PictureForm> form;  ///< set if this is another of the kernel's outputs
    };

    /// This is the function's name, unless the pass gives the function's second or later result.
    std::string name;
    SourceLocation origin;
    std::shared_ptr<const ParseRequest> file;     ///< the source, with includes expanded
    std::shared_ptr<const typed::Module> module;  ///< its typed form, for either type of `Pixel`
    std::size_t function_index = 0;
    CodeKey source_key;    ///< a hash of the name and the whole source
    CodeKey function_key;  ///< a hash of this function's text alone

    Strings inputs;
    std::vector<Parameter> parameters;
    std::vector<Binding> bindings;
    Diagnostics warnings;
    std::string member;  ///< if a pixel function returns a struct, this is the member that the pass gives
    PictureSettings pictures;
    bool makes_pyramid = false;  ///< it makes each level from the one before, and level 0 is its first input
    std::optional<Expression> repeat;
    std::string until;  ///< the pass that ends the repeats once none of its pixels is 0

    // Only a plain kernel has these.
    std::optional<PictureForm> output;
    std::vector<PictureForm> input_forms;
    std::vector<Scratch> scratch;
    std::vector<std::vector<Expression>> computed;    ///< the components of each value in `arguments`
    std::map<std::size_t, SamplerSettings> samplers;  ///< those that `arguments` describes, by argument
    LaunchSettings launch_settings;
    std::shared_ptr<const Pass> on_cpu;  ///< a plain kernel that replaces this one on a CPU
    KernelUsage usage;
    bool depends_on_work_groups = false;  ///< its result may depend on its work-group size

    std::optional<Format> returns;       ///< empty for `Pixel`, which has the first input's format
    std::optional<ExpressionPair> size;  ///< empty to keep the first input's size
    std::optional<Expression> reach;  ///< a tuning is kept for each value of the parameters that this names
    std::optional<Range> range;       ///< the range of its result, if it declares one
    bool keeps_range = false;         ///< its result has the first input's range
    bool keeps_depth = false;         ///< its result is rounded to 8 bits if the first input has 8 bits

    CodeKey key() const { return source_key; }
    bool is_plain() const { return output.has_value(); }
    bool is_called(std::string_view wanted) const {
        return name == wanted || (!member.empty() && member == wanted);
    }
    /// Returns whether the two passes give different results of one function.
    bool shares_call_with(const Pass& other) const {
        return module == other.module && function_index == other.function_index && name != other.name &&
               inputs == other.inputs &&
               (!member.empty() || has_other_output(other.name) || other.has_other_output(name));
    }
    bool has_other_output(std::string_view output_name) const;
    const typed::Function& function() const { return module->functions[function_index]; }

    /// Returns whether the pass can call a function of OpenCL whose name starts with one of the
    /// space-separated `prefixes`.
    bool may_call(std::string_view prefixes) const;

    /// Returns the index of the argument that has that binding, if there is one.
    std::optional<std::size_t> argument_with(Binding binding) const;

    /// Returns the source without the file's other stages. Lines and columns do not change.
    std::string own_source() const;

    /// Returns a plain kernel's source in a form that every driver accepts. Lines do not change.
    std::string source_for_driver() const;
};

}  // namespace cleave
