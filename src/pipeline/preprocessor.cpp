#include "pipeline/preprocessor.hpp"

#include <algorithm>

#include "pipeline/source.hpp"

namespace cleave {
namespace {

// Line numbers cannot tell, since #line repeats them.
bool starts_line(const Token& token, const Token& before) {
    return before.text != "\\" &&
           std::string_view(before.text.data(), token.text.data()).find('\n') != std::string_view::npos;
}

}  // namespace

Preprocessor::Preprocessor(Tokens all) {
    std::vector<Token> directive;
    for (const Token& token : all) {
        if (!directive.empty() && (!token.in_directive || starts_line(token, directive.back()))) {
            std::erase_if(directive, [](const Token& part) { return part.text == "\\"; });
            obey(Tokens(directive).subspan(1));
            directive.clear();
        }
        if (token.kind == Token::Comment) continue;
        if (token.in_directive)
            directive.push_back(token);
        else if (is_live())
            code_.push_back(token);
    }
    note_typedefs();
}

void Preprocessor::obey(Tokens directive) {
    if (directive.empty()) return;
    const std::string_view name = directive[0].text;
    const Tokens rest = directive.subspan(1);
    const bool is_defined = !rest.empty() && meanings_.contains(rest[0].text);
    if (name.starts_with("if")) {
        branches_.push_back((name == "if" ? holds(rest) : is_defined == (name == "ifdef")) ? Branch::Taken
                                                                                           : Branch::Waiting);
    } else if (name.starts_with("el") && !branches_.empty()) {
        Branch& branch = branches_.back();
        branch = branch != Branch::Waiting       ? Branch::Done
                 : name == "else" || holds(rest) ? Branch::Taken
                                                 : Branch::Waiting;
    } else if (name == "endif" && !branches_.empty()) {
        branches_.pop_back();
    } else if (!rest.empty() && is_live()) {
        const bool takes_arguments = rest.size() > 1 && rest[1].text == "(" &&
                                     rest[1].text.data() == rest[0].text.data() + rest[0].text.size();
        const Tokens meaning =
            takes_arguments || rest[0].file.starts_with(built_in_prefix) ? rest.first(1) : rest.subspan(1);
        if (name == "define") meanings_[rest[0].text].assign(meaning.begin(), meaning.end());
        if (name == "undef") meanings_.erase(rest[0].text);
    }
}

bool Preprocessor::holds(Tokens condition) const {
    std::vector<Token> words(condition.begin(), condition.end());
    std::erase_if(words, [](const Token& token) { return token.text == "(" || token.text == ")"; });
    const bool negated = !words.empty() && words[0].text == "!";
    const Tokens rest = Tokens(words).subspan(negated ? 1 : 0);
    if (rest.size() == 2 && rest[0].text == "defined") return meanings_.contains(rest[1].text) != negated;
    const std::vector<Token> value = expanded(rest);
    return value.size() != 1 || (value[0].kind == Token::Number && value[0].text != "0") != negated;
}

void Preprocessor::note_typedefs() {
    for (auto start = code_.begin(); start != code_.end(); ++start) {
        if (start->text != "typedef" || start->file.starts_with(built_in_prefix)) continue;
        const auto end = std::find_if(start, code_.end(), [](const Token& token) {
            return token.kind != Token::Name && token.text != "*";
        });
        if (end != code_.end() && end->text == ";" && end - start > 2)
            meanings_[(end - 1)->text].assign(start + 1, end - 1);
    }
}

std::vector<Token> Preprocessor::expanded(Tokens tokens, int depth) const {
    constexpr int deepest = 6;
    std::vector<Token> result;
    for (const Token& token : tokens) {
        const auto meaning =
            depth < deepest && result.size() < 256 ? meanings_.find(token.text) : meanings_.end();
        const std::vector<Token> more =
            meaning != meanings_.end() ? expanded(meaning->second, depth + 1) : std::vector{token};
        result.insert(result.end(), more.begin(), more.end());
    }
    return result;
}

}  // namespace cleave
