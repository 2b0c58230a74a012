#include "language/opencl_c/preprocessor.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "language/opencl_c/includes.hpp"

namespace cleave {

Preprocessor::Preprocessor(Tokens all) {
    for (const std::vector<Token>& part : split_at_directives(all)) {
        if (part[0].in_directive)
            apply_directive(Tokens(part).subspan(1));
        else if (is_active())
            code_.insert(code_.end(), part.begin(), part.end());
    }
    record_typedefs();
}

void Preprocessor::apply_directive(Tokens directive) {
    if (directive.empty()) return;
    const std::string_view name = directive[0].text;
    const Tokens rest = directive.subspan(1);
    const bool is_defined = !rest.empty() && definitions_.contains(rest[0].text);
    if (name.starts_with("if")) {
        branches_.push_back((name == "if" ? is_true(rest) : is_defined == (name == "ifdef"))
                                ? Branch::Taken
                                : Branch::Waiting);
    } else if (name.starts_with("el") && !branches_.empty()) {
        Branch& branch = branches_.back();
        branch = branch != Branch::Waiting         ? Branch::Done
                 : name == "else" || is_true(rest) ? Branch::Taken
                                                   : Branch::Waiting;
    } else if (name == "endif" && !branches_.empty()) {
        branches_.pop_back();
    } else if (!rest.empty() && is_active()) {
        const Tokens definition = has_parameter_list(rest) || rest[0].file.starts_with(built_in_prefix)
                                      ? rest.first(1)
                                      : rest.subspan(1);
        if (name == "define") definitions_[rest[0].text].assign(definition.begin(), definition.end());
        if (name == "undef") definitions_.erase(rest[0].text);
    }
}

bool Preprocessor::is_true(Tokens condition) const {
    std::vector<Token> words(condition.begin(), condition.end());
    std::erase_if(words, [](const Token& token) { return token.text == "(" || token.text == ")"; });
    const bool negated = !words.empty() && words[0].text == "!";
    const Tokens rest = Tokens(words).subspan(negated ? 1 : 0);
    if (rest.size() == 2 && rest[0].text == "defined") return definitions_.contains(rest[1].text) != negated;
    const std::vector<Token> value = expanded(rest);
    return value.size() != 1 || (value[0].kind == Token::Number && value[0].text != "0") != negated;
}

void Preprocessor::record_typedefs() {
    for (auto start = code_.begin(); start != code_.end(); ++start) {
        if (start->text != "typedef" || start->file.starts_with(built_in_prefix)) continue;
        const auto end = std::find_if(start, code_.end(), [](const Token& token) {
            return token.kind != Token::Name && token.text != "*";
        });
        if (end != code_.end() && end->text == ";" && end - start > 2)
            definitions_[(end - 1)->text].assign(start + 1, end - 1);
        start = end - 1;
    }
}

std::vector<Token> Preprocessor::expanded(Tokens tokens, int depth) const {
    constexpr int max_expansion_depth = 6;
    constexpr std::size_t max_replacements = 1'000'000;
    std::vector<Token> result;
    for (const Token& token : tokens) {
        const auto definition = depth < max_expansion_depth && result.size() < 256
                                    ? definitions_.find(token.text)
                                    : definitions_.end();
        if (definition != definitions_.end()) replacements_ += definition->second.size();
        if (replacements_ > max_replacements)
            throw CodeError(token.where(), "macros and typedefs may expand to at most {} words and signs",
                            max_replacements);
        const std::vector<Token> more =
            definition != definitions_.end() ? expanded(definition->second, depth + 1) : std::vector{token};
        result.insert(result.end(), more.begin(), more.end());
    }
    return result;
}

}  // namespace cleave
