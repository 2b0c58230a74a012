#include "compiler/analysis/lanes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

using NameSet = std::set<std::string_view>;

/// These functions accept a vector wherever they accept a float, and treat all its components alike.
constexpr std::string_view componentwise =
    "premultiply unpremultiply keep_alpha alpha_of grey_of channel_mean next_channel saturate sine "
    "visible_or exponential power lesser greater min max fmin fmax clamp mix step smoothstep sign fabs floor "
    "ceil round "
    "trunc fmod sqrt rsqrt cbrt hypot exp exp2 log log2 log10 pow powr sin cos tan tanh atan atan2 fma mad";
constexpr std::string_view scalar_types =
    "float int uint short ushort char uchar long ulong bool unsigned Rgba8";

/// Splits `code` at each of the `symbols` that is outside all brackets.
std::vector<Tokens> split_outside_brackets(Tokens code, std::string_view symbols) {
    std::vector<Tokens> parts;
    std::size_t start = 0;
    for (std::size_t i = 0; i < code.size(); i = closing(code, i) + 1) {
        if (code[i].kind != Token::Symbol || symbols.find(code[i].text) == std::string_view::npos) continue;
        parts.push_back(code.subspan(start, i - start));
        start = i + 1;
    }
    parts.push_back(code.subspan(start));
    return parts;
}

bool is_float_literal(const Token& token) {
    return token.kind == Token::Number && !token.text.starts_with("0x") && token.text.ends_with('f');
}

bool is_int_literal(const Token& token) {
    return token.text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Checks whether one function can run in lanes. A value "varies" if it differs between the neighbouring
/// pixels that share a Pixel.
class LaneChecker {
public:
    LaneChecker(const Function& function, std::span<const Function> helpers, NameSet int_macros, bool colour)
        : function_(function), helpers_(helpers), colour_(colour), ints_(std::move(int_macros)) {
        for (const FunctionArgument& argument : function.arguments) {
            if (holds_pixels(argument.type)) pixels_.insert(argument.name);
            if (argument.has("*")) arrays_.insert(argument.name);
            if (argument.plain_type() == "int") ints_.insert(argument.name);
            types_.emplace(argument.name, argument.plain_type());
        }
    }

    bool accepts(Tokens body) {
        // Some checks scan a statement again for each of its parts, so a long body would take too long.
        constexpr std::size_t max_body_tokens = 8192;
        if (body.size() > max_body_tokens) return false;
        for (std::size_t i = 0; i < body.size();) {
            if (is_in_word_list(body[i].text, "{ } ; else do")) {
                ++i;
            } else if (is_in_word_list(body[i].text, "if for while switch") && text_at(body, i + 1) == "(") {
                const Tokens head = within(body, i + 1);
                if (varies(head)) return false;
                declare(split_outside_brackets(head, ";")[0]);
                i += head.size() + 3;
            } else {
                std::size_t end = i;
                while (end < body.size() && !is_in_word_list(body[end].text, "{ } ;")) ++end;
                if (!is_statement(body.subspan(i, end - i))) return false;
                i = end;
            }
        }
        return !has_ambiguous_name_;
    }

private:
    bool is_pixel_type(std::string_view word) const { return word == "Pixel" || word == "float4"; }
    bool holds_pixels(const Strings& type) const {
        return std::ranges::any_of(type, [&](const std::string& word) { return is_pixel_type(word); });
    }
    bool is_reader(std::string_view name) const {
        return name == "at" || name == "alpha_at" || (colour_ && name == "colour_at");
    }

    const Function* helper(std::string_view name) const {
        const auto found = std::ranges::find(helpers_, name, &Function::name);
        return found == helpers_.end() ? nullptr : &*found;
    }

    bool varies(Tokens code) const {
        return std::ranges::any_of(code, [&](const Token& token) {
            const Function* called = helper(token.text);
            return pixels_.contains(token.text) || is_pixel_type(token.text) || is_reader(token.text) ||
                   token.text == "x" || token.text.ends_with("premultiply") ||
                   (called != nullptr && (holds_pixels(called->words) || takes_x(*called)));
        });
    }

    static bool takes_x(const Function& function) {
        return std::ranges::count(function.arguments, "x", &FunctionArgument::name) > 0;
    }

    /// Records the names that a statement declares, and returns the statement without its type.
    Tokens declare(Tokens statement) {
        const Tokens typed = statement.subspan(text_at(statement, 0) == "const" ? 1 : 0);
        const std::string_view type = text_at(typed, 0);
        if (!is_pixel_type(type) && !is_in_word_list(type, scalar_types)) return statement;
        for (const Tokens part : split_outside_brackets(typed.subspan(1), ",")) {
            const std::string_view name = text_at(part, text_at(part, 0) == "*" ? 1 : 0);
            // The checker does not track scopes, so a name must have one type throughout the function.
            const std::string kind =
                std::string(type) + (text_at(part, 1) == "[" || text_at(part, 0) == "*" ? " *" : "");
            has_ambiguous_name_ = has_ambiguous_name_ || types_.emplace(name, kind).first->second != kind ||
                                  is_in_word_list(name, "const volatile restrict private __private x");
            if (is_pixel_type(type)) pixels_.insert(name);
            if (text_at(part, 1) == "[") arrays_.insert(name);
            if (type == "int") ints_.insert(name);
        }
        return typed.subspan(1);
    }

    bool is_statement(Tokens statement) {
        const Tokens rest = declare(statement);
        if (!varies(statement)) return true;
        if (statement[0].text == "return") return holds_pixels(function_.words) && is_value(rest.subspan(1));
        const bool declares = rest.size() < statement.size();
        if (declares && !is_pixel_type(statement[statement.size() - rest.size() - 1].text)) return false;
        return std::ranges::all_of(split_outside_brackets(rest, ","), [&](Tokens part) {
            const std::string_view head = text_at(part, text_at(part, 0) == "*" ? 1 : 0);
            if (!pixels_.contains(head)) return helper(head) != nullptr && is_value(part);
            const Tokens left = split_outside_brackets(part, "=")[0];
            const Tokens right = part.subspan(std::min(left.size() + 1, part.size()));
            return is_value(left) && (left.size() == part.size() || (!right.empty() && is_value(right)));
        });
    }

    /// Returns whether an expression is valid in lanes. A comparison of vectors gives -1 for true instead of
    /// 1, so it is allowed only as the condition of a `?:` that chooses between floats.
    bool is_value(Tokens code) const {
        const std::vector<Tokens> parts = split_outside_brackets(code, "?:");
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const bool chooses = i + 1 < parts.size() && (parts[i + 1].data() - 1)->text == "?";
            if (!chooses && !is_arithmetic(parts[i])) return false;
            if (!chooses || !varies(parts[i])) continue;
            const Tokens first = parts[i + 1];
            const bool gives_floats = varies(first) || (first.size() == 1 && is_float_literal(first[0]));
            if (!is_comparison(parts[i]) || !gives_floats || may_have_effects(code)) return false;
        }
        return true;
    }

    /// Returns whether the code may have side effects. They matter because `?:` on vectors evaluates both of
    /// its branches.
    bool may_have_effects(Tokens code) const {
        for (std::size_t i = 0; i + 1 < code.size(); ++i) {
            const std::string_view text = code[i].text, next = code[i + 1].text;
            const bool assigns =
                next == "=" && !is_in_word_list(text, "< > = !") && text_at(code, i + 2) != "=";
            if (assigns || (is_in_word_list(text, "+ -") && next == text) || helper(text) != nullptr)
                return true;
        }
        return false;
    }

    bool is_comparison(Tokens code) const {
        while (text_at(code, 0) == "(" && closing(code, 0) + 1 == code.size()) code = within(code, 0);
        std::vector<Tokens> sides = split_outside_brackets(code, "<>=!");
        std::erase_if(sides, [](Tokens side) { return side.empty(); });
        return sides.size() == 2 && code[0].text != "!" && is_arithmetic(sides[0]) && is_arithmetic(sides[1]);
    }

    bool is_arithmetic(Tokens code) const {
        for (std::size_t i = 0, start = 0; i < code.size(); ++i) {
            const Token& token = code[i];
            const std::string_view next = text_at(code, i + 1);
            if (token.text != "[") start = i;  // the current operand starts here
            if (token.kind == Token::Number) {
                if (!is_float_literal(token) && !is_int_literal(token)) return false;  // a double is too wide
            } else if (token.kind == Token::Name && (next == "(" || next == "[")) {
                const Tokens inner = within(code, i + 1);
                const bool is_element = arrays_.contains(token.text) || !pixels_.contains(token.text);
                if (next == "(" ? !is_call(code.subspan(i, 1), inner) : !is_element || varies(inner))
                    return false;
                i += inner.size() + 2;
            } else if (token.text == "(") {
                const Tokens inner = within(code, i);
                i += inner.size() + 1;
                if (!is_parenthesised(inner, code.subspan(std::min(i + 1, code.size())))) return false;
            } else if (token.text == "[") {  // a further index; nothing in the operand may vary
                if (varies(code.first(closing(code, i)).subspan(start))) return false;
                i = closing(code, i);
            } else if (token.text == ".") {
                if (i == 0 || code[i - 1].kind != Token::Name || varies(code.subspan(i - 1, 1))) return false;
            } else if (token.kind == Token::Name ? token.text == "x"
                                                 : !is_in_word_list(token.text, "+ - * /")) {
                return false;
            }
        }
        return true;
    }

    /// Returns whether the parenthesised tokens `inner` are valid in lanes. They may be a cast of `after`.
    bool is_parenthesised(Tokens inner, Tokens after) const {
        if (is_in_word_list(text_at(inner, 0), scalar_types)) {
            if (after.empty() || (after[0].kind == Token::Symbol && after[0].text != "(")) return false;
            const std::size_t end = closing(after, after[0].text != "(" && text_at(after, 1) == "(" ? 1 : 0);
            return !varies(after.first(std::min(end + 1, after.size())));
        }
        const bool is_plain = !varies(inner) && std::ranges::count(inner, ",", &Token::text) == 0 &&
                              std::ranges::count(inner, Token::Number, &Token::kind) == 0;
        return is_plain || is_value(inner);
    }

    bool is_call(Tokens name, Tokens list) const {
        const std::vector<Tokens> arguments = split_outside_brackets(list, ",");
        if (const Function* called = helper(name[0].text)) {
            if (arguments.size() != called->arguments.size()) return list.empty();
            return std::ranges::equal(arguments, called->arguments, [&](Tokens given, const auto& wanted) {
                if (wanted.name == "x") return is_column(given);
                if (!holds_pixels(wanted.type)) return !varies(given);
                return is_value(given.subspan(text_at(given, 0) == "&" ? 1 : 0));
            });
        }
        if (is_reader(name[0].text))
            return arguments.size() == 3 && !varies(arguments[0]) && is_column(arguments[1]) &&
                   !varies(arguments[2]);
        return (!varies(list) || is_in_word_list(name[0].text, componentwise)) &&
               std::ranges::all_of(arguments, [&](Tokens argument) { return is_value(argument); });
    }

    /// Returns whether the code is x, plus or minus an integer that is the same in all lanes.
    bool is_column(Tokens code) const {
        if (text_at(code, 0) != "x" || !takes_x(function_)) return false;
        if (code.size() == 1) return true;
        const auto is_integer = [&](const Token& token) {
            return is_int_literal(token) || is_in_word_list(token.text, "+ - * / % ( )") ||
                   ints_.contains(token.text);
        };
        return is_in_word_list(code[1].text, "+ -") && !varies(code.subspan(1)) &&
               std::ranges::all_of(code.subspan(1), is_integer);
    }

    const Function& function_;
    std::span<const Function> helpers_;
    bool colour_;
    NameSet pixels_, arrays_, ints_;
    std::map<std::string_view, std::string> types_;
    bool has_ambiguous_name_ = false;
};

/// Returns whether token `i` is something that the checker cannot analyse, such as a macro, another vector
/// type or a reader of another type.
bool is_unsupported(Tokens all, std::size_t i, bool colour) {
    const std::string_view word = all[i].text, next = text_at(all, i + 1);
    if (word == "#") {
        const bool names_number = next == "define" && i + 4 < all.size() && !all[i + 4].in_directive &&
                                  (is_int_literal(all[i + 3]) || is_float_literal(all[i + 3]));
        return !names_number && next != "line" && next != "pragma";
    }
    if (all[i].kind != Token::Name) return false;
    if (word == "float4" || word == "colour_at") return !colour;
    const std::string_view stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
    return (stem != word && is_in_word_list(stem, scalar_types)) || stem == "double" ||
           word.starts_with("get_") || is_in_word_list(word, "value_at rgba8_at printf sizeof union") ||
           (word == "typedef" && next != "struct");
}

}  // namespace

bool is_lane_safe(const Pass& pass, Format pixel) {
    const bool colour = pixel == Format::Float4;
    const auto is_vector = [](const Parameter& parameter) { return parameter.components > 1; };
    if (pass.returns == Format::Float || std::ranges::any_of(pass.parameters, is_vector)) return false;
    std::vector<Token> code = tokenize(pass.source);
    std::erase_if(code, [](const Token& token) { return token.kind == Token::Comment; });
    NameSet int_macros;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (is_unsupported(code, i, colour)) return false;
        if (code[i].text == "#" && text_at(code, i + 1) == "define" && is_int_literal(code[i + 3]))
            int_macros.insert(code[i + 2].text);
    }
    std::erase_if(code, [](const Token& token) { return token.in_directive; });

    const std::vector<Function> functions = outline_of(pass.source).functions;
    std::vector<Function> helpers = functions;
    std::erase_if(helpers, [&](const Function& function) { return function.name == pass.name; });
    const auto token_at = [&](std::size_t offset) {
        return std::ranges::lower_bound(code, pass.source.data() + offset, {},
                                        [](const Token& token) { return token.text.data(); });
    };
    const auto has_pixels = [](auto first, auto last) {
        return std::any_of(first, last,
                           [](const Token& token) { return is_in_word_list(token.text, "Pixel float4"); });
    };
    auto checked = code.begin();
    for (const Function& function : functions) {
        const auto start = token_at(function.offset), end = token_at(function.end);
        const Tokens body(std::ranges::find(start, end, "{", &Token::text), end);
        if (has_pixels(checked, start) || !LaneChecker(function, helpers, int_macros, colour).accepts(body))
            return false;
        checked = end;
    }
    return !has_pixels(checked, code.end());
}

}  // namespace cleave
