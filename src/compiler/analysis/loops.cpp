#include "compiler/analysis/loops.hpp"

#include <regex>

#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

/// What is in the brackets after the keyword, without spaces.
std::string head_of(Tokens code, std::size_t keyword) {
    if (text_at(code, keyword + 1) != "(") return {};
    std::string head;
    for (const Token& token : within(code, keyword + 1))
        if (token.kind != Token::Comment) head += token.text;
    return head;
}

/// Such as `int i=0;i<n;++i`: a bound that suffices to end it, and a step that is a number.
bool counts(const std::string& head) {
    constexpr std::size_t longest_head = 500;  // std::regex recurses by the character
    static const std::regex counting(
        R"([^;]*;(\w+)[<>][^;|]*;((\+\+|--)\1|\1(\+\+|--|([-+*/]|<<|>>)=[0-9.f]+))(,.*)?)");
    return head.size() <= longest_head && std::regex_match(head, counting);
}

}  // namespace

std::optional<SourceLocation> first_open_loop(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        if (word == "goto" || (word == "while" && head_of(tokens, i) != "0") ||
            (word == "for" && !counts(head_of(tokens, i))))
            return tokens[i].where();
    }
    return std::nullopt;
}

}  // namespace cleave
