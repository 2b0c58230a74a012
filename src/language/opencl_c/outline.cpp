#include "language/opencl_c/outline.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "language/opencl_c/preprocessor.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_functions = 1024, max_arguments = 256;

bool is_one_of(const Token& token, std::string_view symbols) {
    return token.kind == Token::Symbol && symbols.find(token.text) != std::string_view::npos;
}

/// Returns the position of `token` in `tokens`. Both must come from the same source text.
auto position_in(Tokens tokens, const Token& token) {
    return std::ranges::lower_bound(tokens, token.text.data(), {},
                                    [](const Token& t) { return t.text.data(); });
}

/// Returns the index of the bracket that closes the one at `open`, or throws if the brackets do not match.
/// The driver's compiler would report a missing bracket in the generated code, far from its cause.
std::size_t checked_closing(Tokens code, std::size_t open) {
    constexpr std::string_view opening = "([{", matching = ")]}";
    std::vector<const Token*> unclosed;
    for (std::size_t i = open; i < code.size(); ++i) {
        if (is_one_of(code[i], opening)) unclosed.push_back(&code[i]);
        if (unclosed.empty()) return i;
        if (!is_one_of(code[i], matching)) continue;
        if (matching.find(code[i].text) != opening.find(unclosed.back()->text)) {
            if (unclosed.back()->text != "{") break;
            throw CodeError(code[i].where(), "this '{}' closes nothing", code[i].text);
        }
        unclosed.pop_back();
        if (unclosed.empty()) return i;
    }
    if (unclosed.empty()) return open;
    throw CodeError(unclosed.back()->where(), "this '{}' is never closed", unclosed.back()->text);
}

std::vector<Token> without_attributes(Tokens code) {
    std::vector<Token> kept;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code[i].text == "__attribute__")
            i = checked_closing(code, i + 1);
        else
            kept.push_back(code[i]);
    }
    return kept;
}

Strings words_of(Tokens tokens) {
    return strings_of(
        tokens, [](const Token& token) { return token.text.substr(token.text.starts_with("__") ? 2 : 0); });
}

std::string comment_text(const Token& comment) {
    std::string_view text = comment.text.substr(2);
    if (comment.text.starts_with("/*") && text.ends_with("*/")) text.remove_suffix(2);
    return std::string(trimmed(text.substr(std::min(text.size(), text.find_first_not_of("/*!<")))));
}

/// Returns the comment that follows an argument on the same line. Failing that, it returns the comment just
/// before the argument, unless that one belongs to another argument.
std::string comment_of(Tokens argument, Tokens all) {
    bool past_comma = false;
    for (auto token = position_in(all, argument.back()) + 1;
         token != all.end() && token->line == argument.back().line && token->kind != Token::Name; ++token) {
        past_comma = past_comma || token->text == ",";
        const bool leads_next = past_comma && token + 1 != all.end() && token[1].line == token->line &&
                                token[1].kind == Token::Name;
        if (token->kind == Token::Comment && !leads_next) return comment_text(*token);
    }
    const auto first = position_in(all, argument.front());
    if (first - all.begin() < 2 || first[-1].kind != Token::Comment) return {};
    return first[-1].line == first->line || first[-1].line != first[-2].line ? comment_text(first[-1]) : "";
}

std::vector<FunctionArgument> arguments_of(Tokens list, Tokens all, const Preprocessor& preprocessor) {
    std::vector<FunctionArgument> arguments;
    while (!list.empty()) {
        if (arguments.size() == max_arguments)
            throw CodeError(list[0].where(), "a function may have at most {} arguments", max_arguments);
        const Tokens written(list.begin(), std::ranges::find(list, ",", &Token::text));
        list = list.subspan(std::min(list.size(), written.size() + 1));
        const std::vector<Token> expanded = preprocessor.expanded(written);
        const auto bracket = std::ranges::find(expanded, "[", &Token::text);
        if (bracket == expanded.begin() || expanded.back().text == "void") continue;
        Strings type = words_of(Tokens(expanded.begin(), bracket - 1));
        if (bracket != expanded.end()) type.emplace_back("*");
        arguments.push_back({std::move(type), std::string(bracket[-1].text), comment_of(written, all),
                             written.back().where()});
    }
    return arguments;
}

/// Returns the first two numbers of the function's reqd_work_group_size attribute, if it has one.
Strings required_group(Tokens declaration, const Preprocessor& preprocessor) {
    const auto attribute = std::ranges::find(declaration, "reqd_work_group_size", &Token::text);
    if (attribute == declaration.end()) return {};
    const auto open = static_cast<std::size_t>(attribute - declaration.begin()) + 1;
    const Strings words = words_of(
        preprocessor.expanded(declaration.subspan(open + 1, checked_closing(declaration, open) - open - 1)));
    const std::string list = fmt::format("{}", fmt::join(words, ""));
    Strings sides = strings_of(split(list, ","), std::identity{});
    sides.resize(2, "1");
    return sides;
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
    Strings words = type;
    std::erase_if(words, [](const std::string& word) {
        return is_in_word_list(word, "const private global local constant restrict volatile signed unsigned");
    });
    if (words.size() == 2 && words[1] == "int") words.pop_back();
    if (words.empty() || words[0] == "*") words.insert(words.begin(), "int");
    return fmt::format("{}{}", has("unsigned") ? "u" : "", fmt::join(words, " "));
}

bool Function::has(std::string_view word) const {
    return std::ranges::find(words, word) != words.end();
}

Outline outline_of(std::string_view source) {
    Outline outline;
    const std::vector<Token> all = tokenize(source);
    for (std::size_t i = 2; i < all.size(); ++i)
        if (all[i - 2].text == "#" && all[i - 1].text == "define") outline.names.emplace(all[i].text);
    const Preprocessor preprocessor(all);
    const std::vector<Token> kept = without_attributes(preprocessor.code());
    const Tokens code = kept;

    // Returns a declaration with its attributes, from the end of the previous one to the token at `end`.
    const auto declaration = [&](std::size_t start, std::size_t end) {
        const Tokens whole = preprocessor.code();
        return Tokens(start == 0 ? whole.begin() : position_in(whole, code[start - 1]),
                      position_in(whole, code[end]));
    };

    std::size_t start = 0;  // where the current declaration begins
    bool in_initializer = false, in_enum = false;
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        const Token& token = code[i];
        in_enum = token.text == "enum" || (in_enum && i > start);
        const bool is_name = token.kind == Token::Name && !in_initializer;
        const bool is_tag = code[i + 1].text == "{" && token.text != "struct" && token.text != "union" &&
                            token.text != "enum";
        if (is_name && (is_tag || is_one_of(code[i + 1], "(=;[,"))) outline.names.emplace(token.text);

        if (is_name && code[i + 1].text == "(") {
            const std::size_t close = checked_closing(code, i + 1);
            if (close + 1 == code.size() || code[close + 1].text != "{") continue;
            if (outline.functions.size() == max_functions)
                throw CodeError(token.where(), "a file may have at most {} functions", max_functions);
            const std::size_t last = checked_closing(code, close + 1);
            const auto offset = [&](std::size_t at) {
                return static_cast<std::size_t>(code[at].text.data() - source.data());
            };
            outline.functions.push_back({words_of(preprocessor.expanded(code.subspan(start, i - start))),
                                         std::string(token.text),
                                         arguments_of(code.subspan(i + 2, close - i - 2), all, preprocessor),
                                         token.where(), offset(start), offset(last) + 1,
                                         required_group(declaration(start, close + 1), preprocessor)});
            i = last;
            start = i + 1;
        } else if (is_one_of(token, "([{")) {
            const std::size_t close = checked_closing(code, i);
            if (token.text == "{" && in_enum) add_enumerators(code.subspan(i, close - i), outline);
            i = close;
        } else if (is_one_of(token, "=,;")) {
            in_initializer = token.text == "=";
            if (token.text == ";") start = i + 1;
        }
    }
    return outline;
}

}  // namespace cleave
