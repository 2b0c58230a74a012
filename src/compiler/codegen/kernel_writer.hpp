#pragma once

#include "catalogue/catalogue.hpp"

namespace cleave {

/// Everything that decides the text of a generated kernel. It holds no value and no size.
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
    /// A parameter that takes several fields, such as a colour table, gathered in a struct.
    struct Gathered {
        static constexpr int member_count = 3;
        std::string type, variable;
        Strings members;
    };
    /// One pixel function, and how the kernel calls it.
    struct Function {
        static constexpr int member_count = 7;
        const Pass* pass = nullptr;
        std::string suffix;  ///< of its names, to keep them apart from those of the others
        Picture result;
        std::vector<Picture> inputs;
        std::vector<Gathered> structs;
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
    std::optional<Picture> target;  ///< the picture that also goes to the screen, as RGBA8
    std::optional<std::string>
        traced_id;      ///< the picture whose reads are marked, in place of storing anything
    int band_rows = 0;  ///< that one work-item takes on a CPU
};

/// Writes the kernel from kernels/engine/launch.cl.mustache.
std::string write_kernel(const KernelDescription& kernel, const Catalogue& catalogue);

}  // namespace cleave
