#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/strings.hpp"

namespace cleave {

struct FunctionArgument {
    Strings type;  ///< its words and stars, with `__global` as `global`
    std::string name;
    std::string comment;  ///< the one beside it or right above it, without the comment marks
    SourceLocation origin;

    bool has(std::string_view word) const;
    bool points_to_const() const;

    /// Without qualifiers, and with `unsigned int` as `uint`.
    std::string plain_type() const;
};

struct Function {
    Strings words;  ///< all before the name: `kernel`, `stage`, the type it returns
    std::string name;
    std::vector<FunctionArgument> arguments;
    SourceLocation origin;
    std::size_t offset = 0;  ///< of its first word in the source
    std::size_t end = 0;     ///< just past its closing brace
    Strings group_size;      ///< across and down, if an attribute requires one

    bool has(std::string_view word) const;
};

/// What OpenCL C declares at its top level.
struct Outline {
    std::vector<Function> functions;           ///< those with a body
    std::set<std::string, std::less<>> names;  ///< of functions, types, constants and macros
};

/// Throws, naming the line, if brackets do not pair up.
Outline outline_of(std::string_view source);

}  // namespace cleave
