#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/expression.hpp"
#include "pipeline/outline.hpp"
#include "pipeline/parameter.hpp"
#include "pipeline/source.hpp"

namespace cleave {

/// How a pixel is held: one float, four, or four bytes.
enum class Format { Float, Float4, Rgba8 };

/// Its type in OpenCL C.
std::string type_name(Format format);
std::optional<Format> format_named(std::string_view type);
std::size_t pixel_bytes(Format format);

/// A pixel stage: a function in OpenCL C that returns one pixel, and what its file says about it.
struct Stage {
    /// What the engine passes for one argument of the function.
    struct Binding {
        enum Role { Input, Parameter, X, Y, Width, Height, Time, Frame };
        Role role;
        std::size_t index = 0;  ///< among the inputs or the parameters
    };

    std::string name;
    std::string path;
    std::string about;
    std::string source;  ///< with includes expanded
    Outline outline;

    Names inputs;
    std::vector<Parameter> parameters;
    std::vector<Binding> bindings;

    std::optional<Format> returns;       ///< nothing for `Pixel`, which follows the first input
    std::optional<ExpressionPair> size;  ///< nothing to keep the first input's
    std::optional<Expression> reach;     ///< how far from (x, y) it reads; nothing for anywhere
    std::optional<Range> range;          ///< of its values, if it declares one
    bool keeps_range = false;            ///< passes on the first input's range
    bool keeps_depth = false;            ///< rounds to 8 bits if the first input was

    bool is_built_in() const { return path.starts_with(built_in_prefix); }
    bool is_pointwise() const { return reach && reach->text == "0"; }
    bool uses(Binding::Role role) const;
};

/// Reads the stage called `function` from a file, or the only one if that is empty.
Stage load_stage(const std::string& path, std::string_view function, const ReadText& read,
                 const Names& tables);

}  // namespace cleave
