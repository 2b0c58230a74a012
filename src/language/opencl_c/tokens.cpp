#include "language/opencl_c/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace cleave {
namespace {

bool is_digit(char c) {
    return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

bool is_word(char c) {
    return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

std::size_t number_length(std::string_view text) {
    std::size_t n = 1;
    const auto is_exponent_sign = [&] {
        return (text[n] == '+' || text[n] == '-') && (text[n - 1] == 'e' || text[n - 1] == 'E');
    };
    while (n < text.size() && (is_word(text[n]) || text[n] == '.' || is_exponent_sign())) ++n;
    return n;
}

std::size_t string_length(std::string_view text) {
    std::size_t n = 1;
    while (n < text.size() && text[n] != text[0] && text[n] != '\n') n += text[n] == '\\' ? 2 : 1;
    return n < text.size() && text[n] == text[0] ? n + 1 : n;
}

Token first_token(std::string_view text) {
    if (text.starts_with("//")) return {Token::Comment, text.substr(0, text.find('\n'))};
    if (text.starts_with("/*")) {
        const auto end = text.find("*/", 2);
        return {Token::Comment, end == std::string_view::npos ? text : text.substr(0, end + 2)};
    }
    if (text[0] == '"' || text[0] == '\'') return {Token::String, text.substr(0, string_length(text))};
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
        return {Token::Number, text.substr(0, number_length(text))};
    if (is_word(text[0]))
        return {Token::Name, text.substr(0, std::ranges::find_if_not(text, is_word) - text.begin())};
    return {Token::Symbol, text.substr(0, 1)};
}

bool ends_line_directive(const std::vector<Token>& tokens) {
    const std::size_t n = tokens.size();
    return n >= 4 && tokens[n - 4].text == "#" && tokens[n - 3].text == "line" &&
           tokens[n - 2].kind == Token::Number && tokens[n - 1].kind == Token::String;
}

// Looks for a newline in the text between the tokens. Line numbers would not work, since #line can repeat
// them.
bool starts_line(const Token& token, const Token& before) {
    return before.text != "\\" &&
           std::string_view(before.text.data() + before.text.size(), token.text.data()).find('\n') !=
               std::string_view::npos;
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
    constexpr int last_line = 1 << 30;  // caps #line, so that counting later lines cannot overflow
    std::vector<Token> tokens;
    std::string_view file;
    int line = 1;
    bool in_directive = false;
    while (!source.empty()) {
        if (std::isspace(static_cast<unsigned char>(source[0])) != 0) {
            if (source[0] == '\n') {
                ++line;
                in_directive = in_directive && tokens.back().text == "\\";
            }
            source.remove_prefix(1);
            continue;
        }
        Token token = first_token(source);
        in_directive = in_directive || token.text == "#";
        tokens.push_back({token.kind, token.text, file, line, in_directive});
        line += static_cast<int>(std::ranges::count(token.text, '\n'));
        source.remove_prefix(token.text.size());
        if (ends_line_directive(tokens)) {
            const std::string_view number = tokens[tokens.size() - 2].text;
            std::from_chars(number.data(), number.data() + number.size(), line);
            line = std::min(line, last_line) - 1;  // the directive gives the next line's number
            file = token.text.substr(1, token.text.size() - 2);
        }
    }
    return tokens;
}

std::vector<std::vector<Token>> split_at_directives(Tokens all) {
    std::vector<std::vector<Token>> parts(1);
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Token& token = all[i];
        if (!parts.back().empty() && (token.in_directive != all[i - 1].in_directive ||
                                      (token.in_directive && starts_line(token, all[i - 1]))))
            parts.emplace_back();
        if (token.kind != Token::Comment && !(token.in_directive && token.text == "\\"))
            parts.back().push_back(token);
    }
    if (parts.back().empty()) parts.pop_back();
    return parts;
}

bool has_parameter_list(Tokens definition) {
    return text_at(definition, 1) == "(" &&
           definition[1].text.data() == definition[0].text.data() + definition[0].text.size();
}

std::size_t closing(Tokens code, std::size_t open) {
    for (int depth = 0; open < code.size(); ++open) {
        depth += static_cast<int>(code[open].text == "(" || code[open].text == "[");
        depth -= static_cast<int>(code[open].text == ")" || code[open].text == "]");
        if (depth == 0) break;
    }
    return open;
}

Tokens within(Tokens code, std::size_t open) {
    return code.subspan(open + 1, closing(code, open) - open - 1);
}

std::string_view text_at(Tokens code, std::size_t i) {
    return i < code.size() ? code[i].text : "";
}

std::string line_directive(int line, std::string_view file) {
    std::string plain(file);
    std::ranges::replace_if(
        plain, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '_');
    return fmt::format("#line {} \"{}\"\n", line, plain);
}

}  // namespace cleave
