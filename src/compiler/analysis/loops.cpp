#include "compiler/analysis/loops.hpp"

#include <regex>
#include <string>
#include <vector>

#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

/// Returns the text in the parentheses after the keyword, without spaces or comments.
std::string head_of(Tokens code, std::size_t keyword) {
    if (text_at(code, keyword + 1) != "(") return {};
    std::string head;
    for (const Token& token : within(code, keyword + 1))
        if (token.kind != Token::Comment) head += token.text;
    return head;
}

/// Returns whether a loop's head has a form like `int i=0;i<n;++i`. The bound alone must be enough to end the
/// loop, and the increment must be a literal.
bool is_counting_loop(const std::string& head) {
    constexpr std::size_t max_head_length = 500;  // std::regex recurses for each character
    static const std::regex counting(
        R"([^;]*;(\w+)[<>][^;|]*;((\+\+|--)\1|\1(\+\+|--|([-+*/]|<<|>>)=[0-9.f]+))(,.*)?)");
    return head.size() <= max_head_length && std::regex_match(head, counting);
}

}  // namespace

std::optional<SourceLocation> first_unbounded_loop(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        if (word == "goto" || (word == "while" && head_of(tokens, i) != "0") ||
            (word == "for" && !is_counting_loop(head_of(tokens, i))))
            return tokens[i].where();
    }
    return std::nullopt;
}

}  // namespace cleave
