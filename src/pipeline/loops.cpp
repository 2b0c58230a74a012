#include "pipeline/loops.hpp"

#include <regex>
#include <span>

#include "pipeline/tokens.hpp"

namespace cleave {
namespace {

/// What is in the brackets that the tokens begin with, without spaces.
std::string bracketed(std::span<const Token> tokens) {
    std::string text;
    int depth = 0;
    for (const Token& token : tokens) {
        if (token.text == ")") --depth;
        if (depth > 0 && token.kind != Token::Comment) text += token.text;
        if (token.text == "(") ++depth;
        if (depth == 0) break;
    }
    return text;
}

/// Such as `int i=0;i<n;++i`: a bound that suffices to end it, and a step that is a number.
bool counts(const std::string& head) {
    constexpr std::size_t longest_head = 500;  // std::regex recurses by the character
    const std::regex counting(
        R"([^;]*;(\w+)[<>][^;|]*;((\+\+|--)\1|\1(\+\+|--|([-+*/]|<<|>>)=[0-9.f]+))(,.*)?)");
    return head.size() <= longest_head && std::regex_match(head, counting);
}

}  // namespace

std::optional<std::string> first_open_loop(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        const auto head = [&] { return bracketed(std::span(tokens).subspan(i + 1)); };
        if (word == "goto" || (word == "while" && head() != "0") || (word == "for" && !counts(head())))
            return tokens[i].where();
    }
    return std::nullopt;
}

}  // namespace cleave
