#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "plan/buffer_layout.hpp"
#include "plan/launch.hpp"

namespace cleave {

/// Holds everything that determines the source of a generated kernel. Parameter values and picture sizes are
/// not part of it.
struct KernelDescription {
    /// One of the kernel's arguments, which stages reach as `k->name`.
    struct Field {
        static constexpr int member_count = 2;
        std::string type, name;
    };
    /// A picture that the kernel loads or computes.
    struct Picture {
        static constexpr int member_count = 2;

        std::string id;
        BufferLayout layout;  ///< without a size
    };

    /// One input of a function.
    struct Input {
        static constexpr int member_count = 4;

        Picture picture;
        EdgeRule::Kind edge = EdgeRule::Kind::Repeat;
        std::string constant;     ///< the expression for what lies beyond the edge, if that is a constant
        bool is_bounded = false;  ///< in the interior of a loop, no read of it passes an edge
    };

    /// One result of a function.
    struct Result {
        static constexpr int member_count = 5;

        Picture picture;
        std::string member;  ///< of the struct that the function returns, if it returns one
        Format returned = Format::Float;
        bool is_stored = false;
        bool is_target = false;  ///< it is written for display, as RGBA8
    };

    /// A parameter, such as a colour table, whose several fields are passed to the pixel function in one
    /// struct.
    struct StructArgument {
        static constexpr int member_count = 3;
        std::string type, variable;
        Strings members;
    };
    /// One pixel function, and how the kernel calls it.
    struct Function {
        static constexpr int member_count = 6;
        const Pass* pass = nullptr;
        std::string suffix;  ///< makes the names in its source unique within the kernel
        std::vector<Result> results;
        std::vector<Input> inputs;
        std::vector<StructArgument> structs;
        Strings arguments;

        const std::string& id() const { return results[0].picture.id; }
        /// Returns whether the kernel writes any of the results to memory.
        bool is_written() const {
            return std::ranges::any_of(results,
                                       [](const Result& each) { return each.is_stored || each.is_target; });
        }
        Format pixel() const {
            return inputs.empty() ? Format::Float4 : pixel_format(inputs[0].picture.layout.format);
        }
    };

    /// A picture in local memory.
    struct KeptPicture {
        static constexpr int member_count = 3;
        Picture picture;
        int first_channel = 0;       ///< among those of its loop
        unsigned long channels = 0;  ///< a bit for each of its own that is kept
    };
    /// Describes a KernelLoop.
    struct Loop {
        /// Where a loop has to check its reads against the edges of their pictures.
        enum class Checks { Nowhere, OutsideInterior, Everywhere };

        /// A loop with more operations has no second copy of its code for the interior. Its checks cost
        /// little beside the rest.
        static constexpr double max_doubled_weight = 700;

        static constexpr int member_count = 9;
        std::string id;  ///< that of its first kept picture, or "result" for the last loop
        std::vector<KeptPicture> kept;
        Checks checks = Checks::Everywhere;
        Strings read_ahead;  ///< the loads that it prefetches on a CPU
        // On a GPU, these place its tile relative to the result's, and in local memory.
        int left = 0, top = 0;
        Size tile;
        int array = 0;
        int rows = 1;  ///< that a CPU computes at once; if more than 1, the loop calls only one function
    };

    static constexpr int member_count = 15;
    std::string entry;
    std::string defines;
    bool is_for_cpu = false, wants_lanes = false, in_tiles = false;
    bool may_stream = false;  ///< the field `streams` says whether its stores go past the caches
    std::vector<Field> fields;
    std::vector<Picture> loads;
    std::vector<Function> functions;
    std::optional<Picture> target;  ///< the picture that is also written for display, as RGBA8
    /// If this is set, the kernel stores no result. It marks the pixels that are read to compute this
    /// picture.
    std::optional<std::string> traced_id;
    std::vector<Loop> loops;
    int item_rows = 1;             ///< how many rows one work-item computes, if the kernel has only one loop
    int group_items = 0;           ///< in a GPU's work-group, if it has more loops
    std::vector<int> array_words;  ///< the size of each local array of that work-group

    bool is_kept(const std::string& picture) const {
        return std::ranges::any_of(loops, [&](const Loop& loop) {
            return std::ranges::any_of(loop.kept,
                                       [&](const KeptPicture& each) { return each.picture.id == picture; });
        });
    }
    bool is_kept(const Function& function) const {
        return std::ranges::any_of(function.results,
                                   [&](const Result& each) { return is_kept(each.picture.id); });
    }
    /// Returns whether the loop calls the function itself, and not only through a read.
    bool calls(const Loop& loop, const Function& function) const {
        if (loop.kept.empty()) return function.is_written() && !is_kept(function);
        return std::ranges::any_of(function.results,
                                   [&](const Result& each) { return each.picture.id == loop.id; });
    }
};

struct GeneratedKernel {
    KernelSource source;
    bool is_in_lanes = false;
    std::optional<Diagnostic> lanes_obstacle;  ///< why it is not, if that was wanted
};

/// Writes a kernel from the templates in kernels/engine. Throws the errors in its functions, if they have
/// any.
GeneratedKernel write_kernel(const KernelDescription& kernel, const Catalogue& catalogue);

}  // namespace cleave
