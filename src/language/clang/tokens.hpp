#pragma once

#include <string_view>
#include <vector>

namespace cleave {

/// One token of OpenCL C, as it is written. It points into the source text, which must outlive it.
struct Token {
    enum Kind { Name, Comment, Other };

    Kind kind = Other;
    std::string_view text;
    std::size_t offset = 0;
    int line = 1;                ///< counted from the start of the text, whatever #line says
    bool starts_line = false;    ///< only comments come before it on its line
    std::string_view directive;  ///< such as "define", for every token of a line that starts with #
};

/// Splits source into tokens with Clang's lexer, and expands no macro. It never fails, and its time and
/// memory grow only with the length of the source, so it needs no child process.
std::vector<Token> tokenize(std::string_view source);

}  // namespace cleave
