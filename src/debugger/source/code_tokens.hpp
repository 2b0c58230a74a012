#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "language/typed/module.hpp"

namespace cleave {

/// A token that the compiler sees. A use of a macro is one token, together with its arguments.
struct CodeToken {
    std::string text;
    std::size_t offset = 0;
    typed::Position position;
    bool is_macro = false;
    bool is_statement = false;  ///< a macro that is not one whole expression
    bool is_loose = false;      ///< a macro with an operator such as `||` outside any brackets
};

/// The tokens from `first` to just before `end`.
struct TokenRange {
    std::size_t first = 0, end = 0;
};

/// Finds where expressions begin and end in a source, which the typed form does not say. A search gives
/// nothing if a macro hides the answer.
class CodeTokens {
public:
    /// The module must have its words. The source must outlive this object.
    CodeTokens(std::string_view source, const typed::Module& module);

    const CodeToken& operator[](std::size_t index) const { return tokens_.at(index); }
    std::size_t size() const { return tokens_.size(); }
    /// Returns whether there is such a token, and it is one of the space-separated `words`.
    bool is(std::size_t index, std::string_view words) const;

    /// Returns the first token that starts at that offset or later.
    std::size_t from(std::size_t offset) const;
    /// Returns the token at a position. A header may be included twice, so this looks only `within` a span.
    std::optional<std::size_t> at(typed::Position position, typed::Span within) const;

    /// Returns the bracket that closes or opens the one given.
    std::optional<std::size_t> partner(std::size_t bracket) const;
    /// Returns the tokens from `first` up to one of the `stops`, a semicolon, or a bracket that closes an
    /// earlier one. What is within brackets, or between `?` and `:`, stops nothing.
    std::optional<TokenRange> up_to(std::size_t first, std::string_view stops = {}) const;
    /// Returns the place that the assignment with that operator changes.
    std::optional<TokenRange> assigned_place(std::size_t assignment) const;
    /// Returns the place that a `++` or a `--` changes.
    std::optional<TokenRange> stepped_place(std::size_t step, bool is_postfix) const;

    /// Returns the bytes of the source from the first token to the end of the last.
    typed::Span span_of(TokenRange range) const;
    /// Returns the source of some tokens on one line.
    std::string text_of(TokenRange range) const;

private:
    std::string_view source_;
    std::vector<CodeToken> tokens_;
    std::multimap<std::tuple<std::size_t, int, int>, std::size_t> offsets_;  // by position
    std::map<std::size_t, std::size_t> partners_;
};

inline constexpr std::string_view assignment_operators = "= += -= *= /= %= &= |= ^= <<= >>=";

}  // namespace cleave
