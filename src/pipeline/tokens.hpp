#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cleave {

/// A piece of OpenCL C. It views the text that it came from.
struct Token {
    enum Kind { Name, Number, String, Comment, Symbol };

    Kind kind = Symbol;
    std::string_view text;
    std::string_view file;      ///< from the last #line, if any
    int line = 1;               ///< in that file
    bool in_directive = false;  ///< on a line that starts with #

    /// "file:line"
    std::string where() const;
};

/// Never fails: what is malformed is left for the compiler to report. Symbols are single characters.
std::vector<Token> tokenize(std::string_view source);

/// A `#line` directive, and its newline.
std::string line_directive(int line, std::string_view file);

}  // namespace cleave
