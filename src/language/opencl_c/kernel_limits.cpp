#include "language/opencl_c/kernel_limits.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

constexpr int max_bracket_depth = 256, max_condition_depth = 64, max_macro_depth = 64;
constexpr std::size_t max_macro_tokens = 1'000'000;

/// Works out how many tokens macros expand to, without expanding them.
class MacroCounter {
public:
    /// `definition` is what follows #define, and must outlive the counter.
    void define(Tokens definition) {
        Macro macro{.takes_arguments = has_parameter_list(definition), .body = definition.subspan(1)};
        if (macro.takes_arguments) {
            const std::size_t close = std::min(closing(definition, 1), definition.size() - 1);
            for (const Token& token : definition.first(close).subspan(1))
                if (token.kind == Token::Name) macro.parameters.push_back(token.text);
            macro.parameters.emplace_back("__VA_ARGS__");
            macro.body = definition.subspan(close + 1);
        }
        macros_[definition[0].text] = std::move(macro);
    }

    void count_uses_in(Tokens code) {
        for (std::size_t i = 0; i < code.size(); ++i) {
            use_ = &code[i];
            if (!macros_.contains(use_->text)) continue;
            total_ += length_at(code, i, {}, 0);
            require_within_token_limit(total_);
        }
    }

private:
    using Lengths = std::map<std::string_view, std::size_t>;

    struct Macro {
        bool takes_arguments = false;
        std::vector<std::string_view> parameters;
        Tokens body;
        bool is_expanding = false;  ///< a macro is not expanded inside its own expansion
    };

    void require_within_token_limit(std::size_t tokens) const {
        if (tokens > max_macro_tokens)
            throw CodeError(use_->where(), "macros may expand to at most {} words and signs",
                            max_macro_tokens);
    }

    std::size_t length_of(Tokens code, const Lengths& arguments, int depth) {
        require_within_token_limit(visited_ += code.size());  // even macros that expand to nothing take time
        std::size_t length = 0;
        for (std::size_t i = 0; i < code.size(); ++i)
            require_within_token_limit(length += length_at(code, i, arguments, depth));
        return length;
    }

    /// Returns how many tokens the token at `i` expands to. If it calls a macro, `i` moves to the end of the
    /// call.
    std::size_t length_at(Tokens code, std::size_t& i, const Lengths& arguments, int depth) {
        if (const auto argument = arguments.find(code[i].text); argument != arguments.end())
            return argument->second;
        const auto found = macros_.find(code[i].text);
        if (found == macros_.end()) return 1;
        Macro& macro = found->second;
        if (macro.is_expanding || (macro.takes_arguments && text_at(code, i + 1) != "(")) return 1;
        if (depth == max_macro_depth)
            throw CodeError(use_->where(), "macros may be nested at most {} deep", max_macro_depth);

        Lengths given;
        if (macro.takes_arguments) {
            const Tokens list = within(code, i + 1);
            i += list.size() + 2;
            for (std::size_t start = 0, index = 0; start < list.size(); ++index) {
                std::size_t end = start;
                while (end < list.size() && list[end].text != ",")
                    end = list[end].text == "(" ? std::min(closing(list, end) + 1, list.size()) : end + 1;
                given[macro.parameters[std::min(index, macro.parameters.size() - 1)]] +=
                    length_of(list.subspan(start, end - start), arguments, depth + 1);
                start = end + 1;
            }
        }
        macro.is_expanding = true;
        const std::size_t length = length_of(macro.body, given, depth + 1);
        macro.is_expanding = false;
        return length;
    }

    std::map<std::string_view, Macro> macros_;
    const Token* use_ = nullptr;
    std::size_t total_ = 0, visited_ = 0;
};

}  // namespace

void require_kernel_within_limits(std::string_view source) {
    const std::vector<std::vector<Token>> parts = split_at_directives(tokenize(source));
    MacroCounter macros;
    int brackets = 0, conditions = 0;
    for (const std::vector<Token>& part : parts) {
        const std::string_view directive = part[0].in_directive ? text_at(part, 1) : "";
        if (directive.starts_with("if") && ++conditions > max_condition_depth)
            throw CodeError(part[0].where(), "#if may be nested at most {} deep", max_condition_depth);
        if (directive == "endif") --conditions;
        for (const Token& token : part) {
            if (token.kind != Token::Symbol || token.in_directive) continue;
            if (is_in_word_list(token.text, "( [ {") && ++brackets > max_bracket_depth)
                throw CodeError(token.where(), "brackets may be nested at most {} deep", max_bracket_depth);
            if (is_in_word_list(token.text, ") ] }")) brackets = std::max(0, brackets - 1);
        }
        if (directive == "define" && part.size() > 2)
            macros.define(Tokens(part).subspan(2));
        else
            macros.count_uses_in(part);
    }
}

}  // namespace cleave
