#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/strings.hpp"

namespace cleave {

/// One argument in the declaration of an OpenCL C function.
struct FunctionArgument {
    Strings type;  ///< the type's words and stars, with `__global` written as `global`
    std::string name;
    std::string comment;  ///< the comment beside or just above it, without the comment marks
    SourceLocation origin;

    /// Returns whether the type contains that word.
    bool has(std::string_view word) const;
    bool points_to_const() const;

    /// Returns the type without qualifiers, and with `unsigned int` written as `uint`.
    std::string plain_type() const;
};

/// The signature and position of a function that is defined in OpenCL C.
struct Function {
    Strings words;  ///< everything before the name, such as `kernel`, `stage` and the return type
    std::string name;
    std::vector<FunctionArgument> arguments;
    SourceLocation origin;
    std::size_t offset = 0;  ///< where its first word is in the source
    std::size_t end = 0;     ///< just past its closing brace
    Strings group_size;      ///< the width and height from reqd_work_group_size, if it has that attribute

    /// Returns whether that word comes before the function's name.
    bool has(std::string_view word) const;
};

/// The top-level declarations of an OpenCL C source.
struct Outline {
    std::vector<Function> functions;           ///< only the functions that have a body
    std::set<std::string, std::less<>> names;  ///< of functions, types, constants and macros
};

/// Returns the declarations in the source. Throws an Error with a location if brackets do not match.
Outline outline_of(std::string_view source);

}  // namespace cleave
