#include "compiler/codegen/instantiation.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "language/opencl_c/tokens.hpp"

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

/// Returns whether token `i` names a struct's member. A member must not be renamed, even if a function has
/// the same name.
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

/// Tracks the named constants seen so far, from `#define NAME 3` or `const int NAME = 3`.
class NamedConstants {
public:
    void record(Tokens tokens, std::size_t name) {
        if (name < 2) return;
        if (tokens[name - 1].text == "define")
            numbers_[tokens[name].text] = value_of(text_at(tokens, name + 1));
        else if (tokens[name - 2].text.starts_with("const") && text_at(tokens, name + 3) == ";")
            numbers_[tokens[name].text] = value_of(tokens[name + 2].text);
    }

    /// Parses a literal or a named constant, with an optional minus sign, and moves `i` past it.
    std::optional<double> take(Tokens tokens, std::size_t& i) const {
        const bool negative = text_at(tokens, i) == "-";
        if (negative) ++i;
        const auto number = value_of(text_at(tokens, i++));
        return number && negative ? -*number : number;
    }

private:
    std::optional<double> value_of(std::string_view text) const {
        const auto named = numbers_.find(text);
        return named != numbers_.end() ? named->second : parse_number(text);
    }

    std::map<std::string_view, std::optional<double>> numbers_;
};

/// Returns whether token `i` starts a loop `for (int n = A; n < B; ...)` that has no pragma, and whose bounds
/// are constants that are close together.
bool starts_short_loop(Tokens tokens, std::size_t i, const NamedConstants& numbers) {
    constexpr double max_iterations = 9;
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
    const auto first = numbers.take(tokens, i);
    if (!(take(";") && take("") && take("<"))) return false;
    const bool inclusive = take("=");
    const auto last = numbers.take(tokens, i);
    return first && last && take(";") && *last - *first + (inclusive ? 1 : 0) <= max_iterations;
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
    NamedConstants numbers;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (opens_struct(tokens, i)) ++struct_depth;
        if (token.text == "}" && struct_depth > 0) --struct_depth;
        if (token.kind != Token::Name) continue;
        numbers.record(tokens, i);

        const auto offset = static_cast<std::size_t>(token.text.data() - pass.source.data());
        text.append(pass.source, copied, offset - copied);
        copied = offset + token.text.size();

        // A call that is not inlined stops a CPU driver from vectorising the loop around it.
        const auto function = std::ranges::lower_bound(functions, offset, {}, &Function::offset);
        const bool starts_function = function != functions.end() && function->offset == offset;
        if (starts_function && !function->has("INLINE") && !function->has("static") &&
            !function->has("kernel"))
            text += "INLINE ";
        if (starts_function && token.text == "stage") continue;

        // An inner loop prevents vectorising too, and PoCL unrolls a loop only when asked to.
        if (!token.in_directive && starts_short_loop(tokens, i, numbers)) text += "_Pragma(\"unroll\") ";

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
