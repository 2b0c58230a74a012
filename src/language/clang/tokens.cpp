#include "language/clang/tokens.hpp"

#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <string>
#include <utility>

namespace cleave {

std::vector<Token> tokenize(std::string_view source) {
    const std::string text(source);  // the lexer needs a null character at the end
    clang::LangOptions language;
    language.LineComment = language.C99 = language.Digraphs = 1;
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
    lexer.SetCommentRetentionState(true);

    std::vector<Token> tokens;
    std::size_t counted = 0, line_start = 0;
    int line = 1;
    bool is_new_line = true;
    std::string_view directive;
    clang::Token raw{};
    for (lexer.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer.LexFromRawLexer(raw)) {
        const auto offset =
            static_cast<std::size_t>(lexer.getBufferLocation() - text.data()) - raw.getLength();
        line += static_cast<int>(std::ranges::count(source.substr(counted, offset - counted), '\n'));
        counted = offset;
        if (raw.isAtStartOfLine()) {
            is_new_line = true;
            directive = {};
        }
        const std::string_view spelling = source.substr(offset, raw.getLength());
        if (raw.is(clang::tok::comment)) {
            tokens.push_back({Token::Comment, spelling, offset, line, false, directive});
            continue;
        }
        if (directive == "#")
            for (std::size_t i = line_start; i < tokens.size(); ++i)
                tokens[i].directive = directive = spelling;
        if (is_new_line && raw.is(clang::tok::hash)) {
            directive = "#";
            line_start = tokens.size();
        }
        tokens.push_back({raw.is(clang::tok::raw_identifier) ? Token::Name : Token::Other, spelling, offset,
                          line, std::exchange(is_new_line, false), directive});
    }
    return tokens;
}

}  // namespace cleave
