#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"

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
        Format format = Format::Float;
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
        static constexpr int member_count = 7;
        const Pass* pass = nullptr;
        std::string suffix;  ///< makes the names in its source unique within the kernel
        Picture result;
        std::vector<Picture> inputs;
        std::vector<StructArgument> structs;
        Strings arguments;
        bool trusts_reach = false;
    };

    static constexpr int member_count = 13;
    std::string entry;
    std::string defines;
    bool is_for_cpu = false, in_lanes = false, in_tiles = false;
    Format result_format = Format::Float;
    std::vector<Field> fields;
    std::vector<Picture> loads;
    std::vector<Function> functions;
    std::vector<Picture> stores;
    std::optional<Picture> target;  ///< the picture that is also written for display, as RGBA8
    /// If this is set, the kernel stores no result. It marks the pixels that are read to compute this
    /// picture.
    std::optional<std::string> traced_id;
    int band_rows = 0;  ///< the number of rows that one work-item computes on a CPU
};

/// Returns the kernel's source, which is generated from kernels/engine/launch.cl.mustache.
std::string write_kernel(const KernelDescription& kernel, const Catalogue& catalogue);

}  // namespace cleave
