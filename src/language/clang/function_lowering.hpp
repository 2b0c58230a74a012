#pragma once

#include <span>

#include "language/clang/module_builder.hpp"
#include "language/clang/tokens.hpp"

namespace cleave {

/// Returns whether the function is marked with `stage`.
bool is_stage(const clang::FunctionDecl& function);

/// Lowers a function's signature and body. `tokens` are those of the source, for the arguments' comments.
typed::Function lower_function(const clang::FunctionDecl& definition, ModuleBuilder& builder,
                               std::span<const Token> tokens);

}  // namespace cleave
