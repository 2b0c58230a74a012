#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "editor/syntax.hpp"

namespace cleave {

/// A name that the editor can complete, with its line of help.
struct NameHelp {
    std::string name;
    std::string declaration;  ///< such as "mix(a, b, share)" or "float sigma"
    std::string about;
};

/// Reads a list of the language's own names. Each line is "DECLARATION | help", and # starts a comment.
std::vector<NameHelp> parse_name_list(std::string_view list);

/// Returns the functions, variables, parameters, types and macros that OpenCL C declares, with their
/// comments. It goes by the spans alone, so it works on code that is half typed. If a name is declared more
/// than once, the nearest declaration before `caret` counts.
std::vector<NameHelp> declared_names(const TextBuffer& buffer, const std::vector<SyntaxSpan>& spans,
                                     std::size_t caret);

/// Returns the names that `typed` may be the start of, the likeliest first. Among equals, an earlier name in
/// `names` wins.
std::vector<NameHelp> completions_of(std::string_view typed, const std::vector<NameHelp>& names);

}  // namespace cleave
