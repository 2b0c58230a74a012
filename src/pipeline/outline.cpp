#include "pipeline/outline.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"
#include "pipeline/tokens.hpp"

namespace cleave {
namespace {

using Tokens = std::span<const Token>;

bool is_one_of(const Token& token, std::string_view symbols) {
    return token.kind == Token::Symbol && symbols.find(token.text) != std::string_view::npos;
}

/// The bracket that closes the one at `open`. Left to the compiler, a missing one would be found in
/// generated code, far from its cause.
std::size_t closing(Tokens code, std::size_t open) {
    constexpr std::string_view opening = "([{", matching = ")]}";
    std::vector<const Token*> unclosed;
    for (std::size_t i = open; i < code.size(); ++i) {
        if (is_one_of(code[i], opening)) unclosed.push_back(&code[i]);
        if (unclosed.empty()) return i;
        if (!is_one_of(code[i], matching)) continue;
        if (matching.find(code[i].text) != opening.find(unclosed.back()->text)) break;
        unclosed.pop_back();
        if (unclosed.empty()) return i;
    }
    if (unclosed.empty()) return open;
    throw Error("{}: error: this '{}' is never closed", unclosed.back()->where(), unclosed.back()->text);
}

std::vector<Token> without_attributes(Tokens code) {
    std::vector<Token> kept;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code[i].text == "__attribute__")
            i = closing(code, i + 1);
        else
            kept.push_back(code[i]);
    }
    return kept;
}

Names words_of(Tokens tokens) {
    return names_of(
        tokens, [](const Token& token) { return token.text.substr(token.text.starts_with("__") ? 2 : 0); });
}

/// The comment after `name` on its line, unless another argument comes between.
std::string comment_beside(const Token& name, Tokens all) {
    const auto place = std::ranges::find(all, name.text.data(), [](const Token& t) { return t.text.data(); });
    for (auto token = place + 1; token != all.end() && token->line == name.line; ++token) {
        if (token->kind == Token::Name) break;
        if (token->kind != Token::Comment) continue;
        std::string_view text = token->text.substr(2);
        if (token->text.starts_with("/*") && text.ends_with("*/")) text.remove_suffix(2);
        return std::string(trimmed(text));
    }
    return {};
}

std::vector<FunctionArgument> arguments_of(Tokens list, Tokens all) {
    std::vector<FunctionArgument> arguments;
    while (!list.empty()) {
        const Tokens one(list.begin(), std::ranges::find(list, ",", &Token::text));
        list = list.subspan(std::min(list.size(), one.size() + 1));
        if (one.empty() || one.back().text == "void") continue;
        arguments.push_back({words_of(one.first(one.size() - 1)), std::string(one.back().text),
                             comment_beside(one.back(), all), one.back().where()});
    }
    return arguments;
}

/// How deep within `#if 0` the code after a directive is. No other condition can be told without macros.
int disabled_depth(int depth, Tokens directive) {
    const std::string_view name = directive[0].text;
    if (depth == 0) return name == "if" && directive.size() > 1 && directive[1].text == "0" ? 1 : 0;
    if (name.starts_with("if")) return depth + 1;
    return name == "endif" || (depth == 1 && name.starts_with("el")) ? depth - 1 : depth;
}

void add_enumerators(Tokens body, Outline& outline) {
    for (std::size_t i = 1; i < body.size(); ++i)
        if (body[i].kind == Token::Name && is_one_of(body[i - 1], "{,")) outline.names.emplace(body[i].text);
}

}  // namespace

bool FunctionArgument::has(std::string_view word) const {
    return std::ranges::find(type, word) != type.end();
}

bool FunctionArgument::points_to_const() const {
    const auto star = std::ranges::find(type, "*");
    return star != type.end() && std::any_of(type.begin(), star, [](const std::string& word) {
               return word == "const" || word == "constant";
           });
}

std::string FunctionArgument::plain_type() const {
    Names words = type;
    std::erase_if(words, [](const std::string& word) {
        return word == "const" || word == "private" || word == "signed" || word == "unsigned";
    });
    if (words.size() == 2 && words[1] == "int") words.pop_back();
    return fmt::format("{}{}", has("unsigned") ? "u" : "",
                       fmt::join(words.empty() ? Names{"int"} : words, " "));
}

bool Function::has(std::string_view word) const {
    return std::ranges::find(words, word) != words.end();
}

Outline outline_of(std::string_view source) {
    Outline outline;
    const std::vector<Token> all = tokenize(source);
    int disabled = 0;
    std::vector<Token> kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i >= 2 && all[i - 2].text == "#" && all[i - 1].text == "define")
            outline.names.emplace(all[i].text);
        if (i >= 1 && all[i - 1].text == "#") disabled = disabled_depth(disabled, Tokens(all).subspan(i));
        if (!all[i].in_directive && all[i].kind != Token::Comment && disabled == 0) kept.push_back(all[i]);
    }
    kept = without_attributes(kept);
    const Tokens code = kept;

    std::size_t start = 0;  // of the declaration in hand
    bool in_initializer = false;
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        const Token& token = code[i];
        const bool is_name = token.kind == Token::Name && !in_initializer;
        const bool is_tag = code[i + 1].text == "{" && token.text != "struct" && token.text != "union" &&
                            token.text != "enum";
        if (is_name && (is_tag || is_one_of(code[i + 1], "(=;[,"))) outline.names.emplace(token.text);

        if (is_name && code[i + 1].text == "(") {
            const std::size_t close = closing(code, i + 1);
            if (close + 1 == code.size() || code[close + 1].text != "{") continue;
            const std::size_t last = closing(code, close + 1);
            const auto offset = [&](std::size_t at) {
                return static_cast<std::size_t>(code[at].text.data() - source.data());
            };
            outline.functions.push_back({words_of(code.subspan(start, i - start)), std::string(token.text),
                                         arguments_of(code.subspan(i + 2, close - i - 2), all), token.where(),
                                         offset(start), offset(last) + 1});
            i = last;
            start = i + 1;
        } else if (is_one_of(token, "([{")) {
            const std::size_t close = closing(code, i);
            const Tokens before = code.subspan(start, i - start);
            if (token.text == "{" && std::ranges::find(before, "enum", &Token::text) != before.end())
                add_enumerators(code.subspan(i, close - i), outline);
            i = close;
        } else if (is_one_of(token, "=,;")) {
            in_initializer = token.text == "=";
            if (token.text == ";") start = i + 1;
        }
    }
    return outline;
}

}  // namespace cleave
