#include "language/clang/source_text.hpp"

#include <algorithm>
#include <array>

namespace cleave {
namespace {

std::string comment_text(const Token& comment) {
    std::string_view text = comment.text.substr(2);
    if (comment.text.starts_with("/*") && text.ends_with("*/")) text.remove_suffix(2);
    return std::string(trimmed(text.substr(std::min(text.size(), text.find_first_not_of("/*!<")))));
}

std::vector<Token> without_comments(std::span<const Token> tokens) {
    std::vector<Token> code;
    std::ranges::copy_if(tokens, std::back_inserter(code),
                         [](const Token& t) { return t.kind != Token::Comment; });
    return code;
}

bool is_reserved_for_drivers(std::string_view name) {
    constexpr std::array prefixes{"_", "cl_", "cles_", "CL_", "FP_FAST_", "POCL_"};
    return !name.starts_with("__has_") && !name.starts_with("__is_") && !name.starts_with("__builtin") &&
           !is_in_word_list(name, "__LINE__ __COUNTER__") &&
           std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace

std::vector<typed::Span> stage_keywords(std::span<const Token> tokens) {
    const std::vector<Token> code = without_comments(tokens);
    std::vector<typed::Span> keywords;
    for (std::size_t i = 0; i + 2 < code.size(); ++i) {
        // A marked function has at least a type and a name after the word, which no use as a name has.
        const bool leads_function =
            code[i + 1].kind == Token::Name &&
            (code[i + 2].kind == Token::Name || code[i + 1].text == "__attribute__") &&
            code[i + 1].directive == code[i].directive;
        const bool ends_macro = code[i].directive == "define" && code[i + 1].starts_line && i >= 2 &&
                                code[i - 2].text == "define";
        if (code[i].text != "stage" ||
            (i > 0 && is_in_word_list(code[i - 1].text, "define struct union enum")))
            continue;
        if (leads_function || ends_macro)
            keywords.push_back({code[i].offset, code[i].offset + code[i].text.size()});
    }
    return keywords;
}

std::vector<typed::Span> size_arguments(std::span<const Token> tokens) {
    std::vector<typed::Span> found;
    bool is_in_signature = false;
    for (const Token& token : tokens) {
        is_in_signature = is_in_word_list(token.text, "kernel __kernel") ||
                          (is_in_signature && !is_in_word_list(token.text, "{ ;"));
        if (is_in_signature && token.text == "size_t")
            found.push_back({token.offset, token.offset + token.text.size()});
    }
    return found;
}

std::vector<typed::Span> directives(std::span<const Token> tokens) {
    std::vector<typed::Span> found;
    for (const Token& token : tokens) {
        if (token.directive.empty() || token.directive == "pragma") continue;
        if (token.starts_line || found.empty()) found.push_back({token.offset});
        found.back().end = token.offset + token.text.size();
    }
    return found;
}

std::set<std::string> driver_macros_tested(std::span<const Token> tokens) {
    std::set<std::string> tested;
    for (const Token& token : tokens)
        if (token.kind == Token::Name && is_in_word_list(token.directive, "if ifdef ifndef elif") &&
            is_reserved_for_drivers(token.text))
            tested.emplace(token.text);
    for (std::size_t i = 1; i < tokens.size(); ++i)
        if (tokens[i - 1].text == "define" && tokens[i].directive == "define")
            tested.erase(std::string(tokens[i].text));
    return tested;
}

std::string comment_of(typed::Span argument, std::span<const Token> tokens) {
    const auto first = std::ranges::lower_bound(tokens, argument.begin, {}, &Token::offset);
    const auto after = std::ranges::lower_bound(tokens, argument.end, {}, &Token::offset);
    if (first >= after) return {};
    bool past_comma = false;
    for (auto token = after;
         token != tokens.end() && token->line == after[-1].line && token->kind != Token::Name; ++token) {
        past_comma = past_comma || token->text == ",";
        const bool leads_next = past_comma && token + 1 != tokens.end() && token[1].line == token->line &&
                                token[1].kind == Token::Name;
        if (token->kind == Token::Comment && !leads_next) return comment_text(*token);
    }
    if (first - tokens.begin() < 2 || first[-1].kind != Token::Comment) return {};
    return first[-1].line == first->line || first[-1].line != first[-2].line ? comment_text(first[-1]) : "";
}

}  // namespace cleave
