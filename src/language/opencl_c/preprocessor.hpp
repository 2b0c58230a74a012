#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "language/opencl_c/tokens.hpp"

namespace cleave {

/// A partial preprocessor that does just enough to read a kernel's signature. The driver runs the real one.
/// This class follows #define, #undef and simple conditions, and treats any other condition as true.
class Preprocessor {
public:
    explicit Preprocessor(std::span<const Token> all);

    /// Returns the tokens that the compiler will see, without comments or directives. Macros are not
    /// expanded.
    const std::vector<Token>& code() const { return code_; }

    /// Returns the tokens with the user's typedefs and argument-free macros expanded.
    std::vector<Token> expanded(std::span<const Token> tokens, int depth = 0) const;

private:
    /// The state of an #if block: its current branch is taken, none has been taken yet, or an earlier one
    /// was.
    enum class Branch { Taken, Waiting, Done };

    bool is_active() const { return std::ranges::count(branches_, Branch::Taken) == std::ssize(branches_); }
    void apply_directive(Tokens directive);
    bool is_true(Tokens condition) const;
    void record_typedefs();

    std::vector<Token> code_;
    std::vector<Branch> branches_;
    std::map<std::string_view, std::vector<Token>> definitions_;
    // Counts the tokens expanded so far, because nested macros can grow exponentially.
    mutable std::size_t replacements_ = 0;
};

}  // namespace cleave
