#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "language/clang/tokens.hpp"
#include "language/typed/module.hpp"

// These functions read what a source says outside the C language, which Clang's parser does not keep.
namespace cleave {

/// Returns each `stage` that marks a function. The word may also be the name of a variable or a type.
std::vector<typed::Span> stage_keywords(std::span<const Token> tokens);

/// Returns each `size_t` that is the type of a kernel's argument.
std::vector<typed::Span> size_arguments(std::span<const Token> tokens);

/// Returns the preprocessor's lines, apart from pragmas.
std::vector<typed::Span> directives(std::span<const Token> tokens);

/// Returns the names that the source's conditions test, that are reserved for drivers, and that the source
/// does not define itself.
std::set<std::string> driver_macros_tested(std::span<const Token> tokens);

/// Returns the comment that follows an argument on the same line. Failing that, it returns the comment just
/// before the argument, unless that one belongs to another argument.
std::string comment_of(typed::Span argument, std::span<const Token> tokens);

}  // namespace cleave
