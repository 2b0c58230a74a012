#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

#include <map>
#include <optional>
#include <vector>

#include "language/typed/module.hpp"

namespace cleave {

/// Returns the offset in the source of a location that is in its text, and not in a macro or a prelude.
std::optional<std::size_t> offset_in_source(const clang::SourceManager& sources,
                                            clang::SourceLocation location);

/// Returns whether a declaration is the source's own, rather than part of a prelude or of OpenCL.
bool is_from_source(const clang::Decl& declaration);

/// Returns whether a declaration is in a built-in file, which a prelude or the source itself may include.
bool is_in_engine_file(const clang::Decl& declaration);

/// Returns whether a declaration is one of the types and helpers that the engine gives a pixel stage.
bool is_stage_helper(const clang::Decl& declaration);

/// Returns whether a variable outside any function has a value but no address space. It is taken as
/// `constant`.
bool is_unmarked_constant(const clang::VarDecl& variable);

/// Returns the user's file, line and column. A place in a macro's definition becomes that of the macro's use.
SourceLocation source_location(const clang::SourceManager& sources, clang::SourceLocation location);

/// Returns the text that a declaration covers, with any macros that it starts or ends in.
typed::Span span_of(const clang::Decl& declaration);

/// Fills a module's tables while Clang's tree is lowered, and gives each of Clang's things its index there.
class ModuleBuilder {
public:
    ModuleBuilder(clang::ASTContext& context, typed::Module& module) : context_(context), module_(module) {}

    clang::ASTContext& context() const { return context_; }
    typed::Module& module() const { return module_; }

    typed::TypeId type(clang::QualType type);
    typed::Position position(clang::SourceLocation location);
    std::size_t constant(const clang::VarDecl& variable);

    /// Returns the index that a function has or will have, once the functions before it are lowered.
    std::size_t function(const clang::FunctionDecl& definition);
    /// Returns the definitions that `function` has been asked about, in the order of their indices.
    const std::vector<const clang::FunctionDecl*>& functions() const { return functions_; }

private:
    typed::Type lowered(const clang::Type& type);

    clang::ASTContext& context_;
    typed::Module& module_;
    std::map<const clang::Type*, typed::TypeId> types_;
    std::map<const clang::VarDecl*, std::size_t> constants_;
    std::vector<const clang::FunctionDecl*> functions_;
};

/// Returns the name of a type after following the user's own typedefs, but not the engine's.
std::string engine_name_of(clang::QualType type, ModuleBuilder& builder);

}  // namespace cleave
