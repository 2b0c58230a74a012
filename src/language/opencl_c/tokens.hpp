#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.hpp"

namespace cleave {

/// One token of OpenCL C. It points into the source text, which must outlive it.
struct Token {
    enum Kind { Name, Number, String, Comment, Symbol };

    Kind kind = Symbol;
    std::string_view text;
    std::string_view file;      ///< from the last #line, if any
    int line = 1;               ///< in that file
    bool in_directive = false;  ///< on a line that starts with #

    SourceLocation where() const { return {std::string(file), line}; }
};

/// Splits source into tokens, with each symbol as a single character. It never fails, because malformed code
/// is left for the compiler to report.
std::vector<Token> tokenize(std::string_view source);

using Tokens = std::span<const Token>;

/// Splits tokens into non-empty parts. Each part is one directive, or the code between two directives.
/// Comments and the backslashes that continue lines are dropped.
std::vector<std::vector<Token>> split_at_directives(Tokens all);

/// Returns whether the tokens after a #define describe a macro that takes arguments.
bool has_parameter_list(Tokens definition);

/// Returns the index of the round or square bracket that closes the one at `open`, or `code.size()` if none
/// does.
std::size_t closing(Tokens code, std::size_t open);

/// Returns the tokens between the bracket at `open` and the one that closes it.
Tokens within(Tokens code, std::size_t open);

/// Returns the text of the token at `i`, or an empty string if `i` is past the end.
std::string_view text_at(Tokens code, std::size_t i);

/// Returns a `#line` directive, including its newline.
std::string line_directive(int line, std::string_view file);

}  // namespace cleave
