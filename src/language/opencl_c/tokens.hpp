#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "core/diagnostic.hpp"

namespace cleave {

/// A piece of OpenCL C. It views the text that it came from.
struct Token {
    enum Kind { Name, Number, String, Comment, Symbol };

    Kind kind = Symbol;
    std::string_view text;
    std::string_view file;      ///< from the last #line, if any
    int line = 1;               ///< in that file
    bool in_directive = false;  ///< on a line that starts with #

    SourceLocation where() const { return {std::string(file), line}; }
};

/// Never fails: what is malformed is left for the compiler to report. Symbols are single characters.
std::vector<Token> tokenize(std::string_view source);

using Tokens = std::span<const Token>;

/// Each directive, and each stretch of code between them, without comments or the backslashes that continue
/// lines. None is empty.
std::vector<std::vector<Token>> split_at_directives(Tokens all);

/// Whether what follows a #define is that of a macro with arguments.
bool has_parameter_list(Tokens definition);

/// The place of the round or square bracket that closes the one at `open`, or the end.
std::size_t closing(Tokens code, std::size_t open);

/// What is between the bracket at `open` and its partner.
Tokens within(Tokens code, std::size_t open);

/// Empty past the end.
std::string_view text_at(Tokens code, std::size_t i);

/// A `#line` directive, and its newline.
std::string line_directive(int line, std::string_view file);

}  // namespace cleave
