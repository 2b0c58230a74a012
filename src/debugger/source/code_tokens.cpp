#include "debugger/source/code_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <span>

#include "language/clang/tokens.hpp"

namespace cleave {
namespace {

constexpr std::string_view opening = "( [ {", closing = ") ] }";

/// `words` are all that come from one place in the source. For a macro, those are its name and its expansion.
CodeToken token_of(std::span<const typed::Word* const> words) {
    CodeToken token{words[0]->text, words[0]->offset, words[0]->position, words.size() > 1};
    int depth = 0;
    for (const typed::Word* word : words.subspan(1)) {
        const auto is = [&](std::string_view list) { return is_in_word_list(word->text, list); };
        depth += is(opening) ? 1 : is(closing) ? -1 : 0;
        token.is_statement |= depth < 0 || (depth == 0 && is(",")) ||
                              is("; if else for while do switch case default return break continue goto");
        token.is_loose |= depth == 0 && (is("&& || ? :") || is(assignment_operators));
    }
    token.is_statement |= depth != 0;
    return token;
}

}  // namespace

CodeTokens::CodeTokens(std::string_view source, const typed::Module& module) : source_(source) {
    std::set<std::size_t> in_code;
    for (const Token& token : tokenize(source))
        if (token.directive.empty()) in_code.insert(token.offset);
    std::map<std::size_t, std::vector<const typed::Word*>> by_offset;
    for (const typed::Word& word : module.words) {
        if (!in_code.contains(word.offset)) continue;
        by_offset[word.offset].push_back(&word);
        offsets_.emplace(std::tuple(word.position.file, word.position.line, word.position.column),
                         word.offset);
    }
    std::vector<std::size_t> open;
    for (const auto& [offset, words] : by_offset) {
        const std::size_t index = tokens_.size();
        tokens_.push_back(token_of(words));
        if (is(index, opening)) open.push_back(index);
        if (!is(index, closing) || open.empty()) continue;
        partners_.insert({{open.back(), index}, {index, open.back()}});
        open.pop_back();
    }
}

bool CodeTokens::is(std::size_t index, std::string_view words) const {
    return index < size() && !tokens_[index].is_macro && is_in_word_list(tokens_[index].text, words);
}

std::size_t CodeTokens::from(std::size_t offset) const {
    return std::ranges::lower_bound(tokens_, offset, {}, &CodeToken::offset) - tokens_.begin();
}

std::optional<std::size_t> CodeTokens::at(typed::Position position, typed::Span within) const {
    const auto [first, end] = offsets_.equal_range({position.file, position.line, position.column});
    for (auto each = first; each != end; ++each)
        if (within.contains(each->second)) return from(each->second);
    return std::nullopt;
}

std::optional<std::size_t> CodeTokens::partner(std::size_t bracket) const {
    const auto found = partners_.find(bracket);
    return found != partners_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<TokenRange> CodeTokens::up_to(std::size_t first, std::string_view stops) const {
    int questions = 0;
    for (std::size_t i = first; i < size() && !tokens_[i].is_statement; ++i) {
        if (is(i, ";") || is(i, closing) || (questions == 0 && is(i, stops))) return TokenRange{first, i};
        questions += is(i, "?") ? 1 : is(i, ":") ? -1 : 0;
        if (is(i, opening)) i = partner(i).value_or(size());
    }
    return std::nullopt;
}

std::optional<TokenRange> CodeTokens::assigned_place(std::size_t assignment) const {
    std::size_t first = assignment;
    while (first > 0 && !tokens_[first - 1].is_statement &&
           !is(first - 1, "; { } , ( [ ? : else do return") && !is(first - 1, assignment_operators)) {
        const std::size_t before = is(first - 1, ") ]") ? partner(first - 1).value_or(0) : first - 1;
        if (is(before, "(") && is(before - 1, "if for while switch")) break;
        first = before;
    }
    return first > 0 && first < assignment ? std::optional(TokenRange{first, assignment}) : std::nullopt;
}

std::optional<TokenRange> CodeTokens::stepped_place(std::size_t step, bool is_postfix) const {
    if (is_postfix) {
        std::size_t first = step - 1;
        while (first > 1 && first < step && (is(first, "]") || is(first - 1, ". ->")))
            first = is(first, "]") ? partner(first).value_or(0) - 1 : first - 2;
        if (is(first, ")")) first = partner(first).value_or(step);
        return first < step && !tokens_[first].is_macro ? std::optional(TokenRange{first, step})
                                                        : std::nullopt;
    }
    std::size_t last = step + 1;
    while (is(last, "*")) ++last;
    if (last >= size() || tokens_[last].is_macro) return std::nullopt;
    if (is(last, "(")) last = partner(last).value_or(size());
    while (is(last + 1, "[ . ->")) last = is(last + 1, "[") ? partner(last + 1).value_or(size()) : last + 2;
    return last + 1 < size() ? std::optional(TokenRange{step + 1, last + 1}) : std::nullopt;
}

// The end of a macro's arguments is not known, so such a span reaches to the next token.
typed::Span CodeTokens::span_of(TokenRange range) const {
    const std::size_t begin = tokens_.at(range.first).offset;
    if (range.end == range.first) return {begin, begin};
    const CodeToken& last = tokens_.at(range.end - 1);
    const bool is_sign =
        std::ispunct(static_cast<unsigned char>(last.text.back())) != 0 && last.text.back() != '_';
    return {begin,
            is_sign || range.end == size() ? last.offset + last.text.size() : tokens_[range.end].offset};
}

std::string CodeTokens::text_of(TokenRange range) const {
    const typed::Span span = span_of(range);
    const std::string_view source = source_.substr(span.begin, span.size());
    std::string text;
    std::size_t end = 0;
    for (const Token& token : tokenize(source)) {
        if (token.kind == Token::Comment || !token.directive.empty()) continue;
        text.append(token.offset > end ? " " : "").append(token.text);
        end = token.offset + token.text.size();
    }
    return text;
}

}  // namespace cleave
