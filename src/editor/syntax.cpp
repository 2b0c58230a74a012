#include "editor/syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "language/clang/tokens.hpp"

namespace cleave {
namespace {

using Kind = SyntaxSpan::Kind;
using namespace std::string_view_literals;

constexpr std::array keywords{
    "break"sv,   "case"sv,   "const"sv,    "constant"sv, "continue"sv,  "default"sv,    "do"sv,
    "else"sv,    "enum"sv,   "false"sv,    "for"sv,      "global"sv,    "goto"sv,       "if"sv,
    "inline"sv,  "kernel"sv, "local"sv,    "private"sv,  "read_only"sv, "read_write"sv, "restrict"sv,
    "return"sv,  "sizeof"sv, "stage"sv,    "static"sv,   "struct"sv,    "switch"sv,     "true"sv,
    "typedef"sv, "union"sv,  "volatile"sv, "while"sv,    "write_only"sv};

constexpr std::array number_types{"char"sv,  "double"sv, "float"sv, "half"sv,  "int"sv,   "long"sv,
                                  "short"sv, "uchar"sv,  "uint"sv,  "ulong"sv, "ushort"sv};

constexpr std::array other_types{"Axes"sv,   "Cube"sv,     "Data4"sv,    "Figure"sv,    "Image"sv,
                                 "Pixel"sv,  "RangeMax"sv, "RangeMin"sv, "Rgba8"sv,     "Table"sv,
                                 "Text"sv,   "Weights"sv,  "bool"sv,     "image2d_t"sv, "sampler_t"sv,
                                 "size_t"sv, "unsigned"sv, "void"sv};

static_assert(std::ranges::is_sorted(keywords) && std::ranges::is_sorted(number_types) &&
              std::ranges::is_sorted(other_types));

bool starts_number(std::string_view text) {
    const std::size_t first = text.size() > 1 && text[0] == '.' ? 1 : 0;
    return std::isdigit(static_cast<unsigned char>(text[first])) != 0;
}

Kind kind_of(const Token& token, bool is_called) {
    if (token.kind == Token::Comment) return token.text.starts_with("//@") ? Kind::Directive : Kind::Comment;
    if (!token.directive.empty() && (token.starts_line || token.text == token.directive))
        return Kind::Directive;
    if (token.text.starts_with('"') || token.text.starts_with('\'') || token.directive == "include")
        return Kind::String;
    if (token.kind != Token::Name) return starts_number(token.text) ? Kind::Number : Kind::Sign;
    return is_keyword(token.text)     ? Kind::Keyword
           : is_type_name(token.text) ? Kind::Type
           : is_called                ? Kind::Function
                                      : Kind::Name;
}

/// Returns the length of the TOML string that the text starts with. One that is never closed ends with its
/// line.
std::size_t toml_string_length(std::string_view text) {
    const std::string_view quote =
        text.substr(0, text.starts_with(R"(""")") || text.starts_with("'''") ? 3 : 1);
    for (std::size_t i = quote.size(); i < text.size(); ++i) {
        if (text.substr(i).starts_with(quote)) return i + quote.size();
        if (text[i] == '\n' && quote.size() == 1) return i;
        if (text[i] == '\\' && quote[0] == '"') ++i;
    }
    return text.size();
}

/// Returns the kind and the length of the TOML that the text starts with.
std::pair<Kind, std::size_t> next_in_toml(std::string_view text, bool starts_line) {
    const auto length_until = [&](std::string_view ends) {
        return std::min(text.find_first_of(ends, 1), text.size());
    };
    if (text[0] == '#') return {Kind::Comment, length_until("\r\n")};
    if (text[0] == '"' || text[0] == '\'') return {Kind::String, toml_string_length(text)};
    if (text[0] == '[' && starts_line) return {Kind::Keyword, length_until("#\r\n")};
    if (!is_word_byte(text[0])) return {Kind::Sign, 1};
    const std::string_view word = text.substr(0, length_until(" \t\r\n=,[]{}#"));
    return {starts_number(word) || word == "true" || word == "false" ? Kind::Number : Kind::Type,
            word.size()};
}

/// Returns 1 for a span that is an opening bracket, -1 for a closing one, and otherwise 0.
int nesting_of(std::string_view text, const SyntaxSpan& span) {
    if (span.kind != Kind::Sign) return 0;
    const char sign = text[span.range.begin];
    return sign == '(' || sign == '[' || sign == '{' ? 1 : sign == ')' || sign == ']' || sign == '}' ? -1 : 0;
}

}  // namespace

bool is_keyword(std::string_view name) {
    return std::ranges::binary_search(keywords, name.starts_with("__") ? name.substr(2) : name);
}

bool is_type_name(std::string_view name) {
    return std::ranges::binary_search(other_types, name) ||
           std::ranges::binary_search(number_types, name.substr(0, name.find_last_not_of("123468") + 1));
}

std::vector<SyntaxSpan> opencl_syntax(std::string_view text) {
    const std::vector<Token> tokens = tokenize(text);
    std::vector<SyntaxSpan> spans;
    spans.reserve(tokens.size());
    for (std::size_t i = 0; i < tokens.size(); ++i)
        spans.push_back({{tokens[i].offset, tokens[i].offset + tokens[i].text.size()},
                         kind_of(tokens[i], i + 1 < tokens.size() && tokens[i + 1].text == "(")});
    return spans;
}

std::vector<SyntaxSpan> toml_syntax(std::string_view text) {
    std::vector<SyntaxSpan> spans;
    for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
        const auto [kind, length] = next_in_toml(text.substr(at), at == 0 || text[at - 1] == '\n');
        spans.push_back({{at, at + length}, kind});
        at += length;
    }
    return spans;
}

std::vector<SyntaxSpan>::const_iterator span_from(const std::vector<SyntaxSpan>& spans, std::size_t offset) {
    return std::ranges::upper_bound(spans, offset, {}, [](const SyntaxSpan& span) { return span.range.end; });
}

std::optional<std::pair<std::size_t, std::size_t>> matching_brackets(std::string_view text,
                                                                     const std::vector<SyntaxSpan>& spans,
                                                                     std::size_t caret) {
    for (const std::size_t offset : {caret - 1, caret}) {
        const auto bracket = span_from(spans, offset);
        if (bracket == spans.end() || bracket->range.begin != offset) continue;
        const int direction = nesting_of(text, *bracket);
        int depth = 0;
        for (auto i = bracket - spans.begin(); direction != 0 && i >= 0 && i < std::ssize(spans);
             i += direction) {
            depth += nesting_of(text, spans[i]);
            if (depth == 0) return std::pair(offset, spans[i].range.begin);
        }
    }
    return std::nullopt;
}

std::string_view enclosing_call(std::string_view text, const std::vector<SyntaxSpan>& spans,
                                std::size_t caret) {
    int depth = 0;
    for (auto i = span_from(spans, caret) - spans.begin() - 1; i > 0; --i) {
        if (spans[i].kind == Kind::Sign && ";{}"sv.find(text[spans[i].range.begin]) != std::string_view::npos)
            break;
        depth += nesting_of(text, spans[i]);
        if (depth <= 0) continue;
        if (spans[i - 1].kind == Kind::Function)
            return text.substr(spans[i - 1].range.begin, spans[i - 1].range.size());
        depth = 0;
    }
    return {};
}

}  // namespace cleave
