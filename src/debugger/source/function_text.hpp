#pragma once

#include <optional>
#include <vector>

#include "debugger/source/code_tokens.hpp"

namespace cleave {

/// A function's typed form, together with its tokens. It borrows the module and the tokens.
struct FunctionText {
    const typed::Module& module;
    const CodeTokens& tokens;
    const typed::Function& function;
    std::size_t name = 0;
    TokenRange arguments, body;  ///< without their brackets

    std::optional<std::size_t> token_at(typed::Position position) const {
        return tokens.at(position, function.span);
    }
    int line_of(std::size_t token) const { return tokens[token].position.line; }
};

/// Returns nothing if a macro hides the function's name or its brackets.
std::optional<FunctionText> text_of(const typed::Module& module, const CodeTokens& tokens,
                                    std::size_t function);

/// Returns the functions that the entry reaches and that can be given further arguments, with the entry
/// first. Such a function is called only by others of them. Throws if the entry itself is not one.
std::vector<FunctionText> traceable_functions(const typed::Module& module, const CodeTokens& tokens,
                                              std::size_t entry);

/// Returns the functions that a driver has to see: those that the entry reaches, and those that cannot be
/// left out because macros make them.
std::set<std::size_t> needed_functions(const typed::Module& module, std::size_t entry);

}  // namespace cleave
