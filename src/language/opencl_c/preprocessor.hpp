#pragma once

#include <algorithm>
#include <map>
#include <span>

#include "language/opencl_c/tokens.hpp"

namespace cleave {

/// As much of the preprocessor as it takes to read a kernel's signature; the driver does the real thing.
/// It follows #define, #undef and simple conditions, and takes any other condition as true.
class Preprocessor {
public:
    explicit Preprocessor(std::span<const Token> all);

    /// The tokens that the compiler will see, without comments or directives. Macros are not expanded.
    const std::vector<Token>& code() const { return code_; }

    /// With the user's own macros and typedefs replaced, where those take no arguments.
    std::vector<Token> expanded(std::span<const Token> tokens, int depth = 0) const;

private:
    enum class Branch { Taken, Waiting, Done };

    bool is_live() const { return std::ranges::count(branches_, Branch::Taken) == std::ssize(branches_); }
    void obey(Tokens directive);
    bool holds(Tokens condition) const;
    void note_typedefs();

    std::vector<Token> code_;
    std::vector<Branch> branches_;
    std::map<std::string_view, std::vector<Token>> meanings_;
    mutable std::size_t replacements_ = 0;  // tokens so far, since each meaning can multiply the next
};

}  // namespace cleave
