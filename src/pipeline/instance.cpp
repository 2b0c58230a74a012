#include "pipeline/instance.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "pipeline/tokens.hpp"

namespace cleave {
namespace {

using Renames = std::map<std::string, std::string, std::less<>>;

Renames renames_for(const Outline& outline, const std::string& suffix, Format pixel, bool in_lanes) {
    const std::string type = in_lanes ? "float16" : type_name(pixel);
    Renames renames{{"Pixel", type},
                    {"premultiply", "premultiply_" + type},
                    {"unpremultiply", "unpremultiply_" + type},
                    {"at", (pixel == Format::Float ? "value_at" : "colour_at") + suffix}};
    if (in_lanes) renames["float4"] = type;
    for (const std::string reader : {"value_at", "colour_at", "rgba8_at"}) renames[reader] = reader + suffix;
    for (const std::string& name : outline.names) renames[name] = name + suffix;
    return renames;
}

/// Members have names of their own, which may be the same as a function's.
bool is_member(const std::vector<Token>& tokens, std::size_t i, bool in_struct) {
    const bool after_arrow = i >= 2 && tokens[i - 2].text == "-" && tokens[i - 1].text == ">" &&
                             tokens[i - 2].text.data() + 1 == tokens[i - 1].text.data() &&
                             (i == 2 || tokens[i - 3].text != "-");
    if (after_arrow || (i >= 1 && tokens[i - 1].text == ".")) return true;
    return in_struct && i + 1 < tokens.size() && tokens[i + 1].text.find_first_of(";,[") == 0;
}

bool opens_struct(const std::vector<Token>& tokens, std::size_t i) {
    const auto is_keyword = [&](std::size_t back) {
        return i >= back && (tokens[i - back].text == "struct" || tokens[i - back].text == "union");
    };
    return tokens[i].text == "{" && (is_keyword(1) || is_keyword(2));
}

/// A number, or the name of one from `#define NAME 3` or `const int NAME = 3`, with or without a minus.
/// Moves `i` past it.
std::optional<double> constant_at(std::span<const Token> tokens, std::size_t& i) {
    const bool negative = i < tokens.size() && tokens[i].text == "-";
    if (negative) ++i;
    if (i >= tokens.size()) return std::nullopt;
    std::string_view text = tokens[i++].text;
    for (std::size_t j = i - 1; j-- > 2 && !parse_number(text);) {
        if (tokens[j].text != text) continue;
        if (tokens[j - 1].text == "define")
            text = tokens[j + 1].text;
        else if (tokens[j - 2].text.starts_with("const") && j + 3 < i && tokens[j + 3].text == ";")
            text = tokens[j + 2].text;
    }
    const auto number = parse_number(text);
    return number && negative ? -*number : number;
}

/// Whether token `i` starts `for (int n = A; n < B; ...)`, with constants close together and no pragma.
bool starts_short_loop(std::span<const Token> tokens, std::size_t i) {
    constexpr double most_turns = 9;
    const auto take = [&](std::string_view text) {
        const bool is_next = i < tokens.size() && (text.empty() || tokens[i].text == text);
        if (is_next) ++i;
        return is_next;
    };
    if (tokens[i].text != "for") return false;
    for (std::size_t j = i;
         j-- > 0 && tokens[j].text != ";" && tokens[j].text != "{" && tokens[j].text != "for";)
        if (tokens[j].in_directive || tokens[j].text == "_Pragma" || tokens[j].text == "__attribute__")
            return false;
    if (!(take("for") && take("(") && take("int") && take("") && take("="))) return false;
    const auto first = constant_at(tokens, i);
    if (!(take(";") && take("") && take("<"))) return false;
    const bool inclusive = take("=");
    const auto last = constant_at(tokens, i);
    return first && last && take(";") && *last - *first + (inclusive ? 1 : 0) <= most_turns;
}

}  // namespace

std::string instantiate(const Pass& pass, const std::string& suffix, Format pixel, bool in_lanes) {
    const Outline outline = outline_of(pass.source);
    const Renames renames = renames_for(outline, suffix, pixel, in_lanes);
    const std::vector<Token> tokens = tokenize(pass.source);
    const std::vector<Function>& functions = outline.functions;
    std::string text;
    std::size_t copied = 0;
    int struct_depth = 0;
    const Function& own = *std::ranges::find(functions, pass.name, &Function::name);
    bool declared = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (opens_struct(tokens, i)) ++struct_depth;
        if (token.text == "}" && struct_depth > 0) --struct_depth;
        if (token.kind != Token::Name) continue;

        const auto offset = static_cast<std::size_t>(token.text.data() - pass.source.data());
        text.append(pass.source, copied, offset - copied);
        copied = offset + token.text.size();

        // A call that is left standing stops a CPU driver from vectorising the loop around it.
        const auto function = std::ranges::find(functions, offset, &Function::offset);
        const bool starts_function = function != functions.end();
        if (starts_function && !function->has("INLINE") && !function->has("static") &&
            !function->has("kernel"))
            text += "INLINE ";
        if (starts_function && token.text == "stage") continue;

        // So does a loop, and PoCL unrolls none unless it is asked to.
        if (!token.in_directive && starts_short_loop(tokens, i)) text += "_Pragma(\"unroll\") ";

        // OpenCL C has no recursion, so a stage that calls its own name means the built-in function.
        const bool is_built_in =
            token.text == pass.name && (offset < own.offset || std::exchange(declared, true));
        const bool is_variable = token.text == "at" && i + 1 < tokens.size() && tokens[i + 1].text != "(" &&
                                 !outline.names.contains("at");
        const auto rename = is_built_in || is_variable ? renames.end() : renames.find(token.text);
        text +=
            rename == renames.end() || is_member(tokens, i, struct_depth > 0) ? token.text : rename->second;
    }
    return text.append(pass.source, copied);
}

}  // namespace cleave
