#include "language/clang/name_finder.hpp"

#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

#include <algorithm>

#include "language/clang/function_lowering.hpp"

namespace cleave {
namespace {

class NameFinder : public clang::RecursiveASTVisitor<NameFinder> {
public:
    NameFinder(const clang::SourceManager& sources, typed::SourceMap& map) : sources_(sources), map_(map) {}

    void search(clang::Decl& declaration) {
        const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
        needs_helpers_ = function != nullptr && is_stage(*function);
        TraverseDecl(&declaration);
        if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
            variable != nullptr && is_unmarked_constant(*variable))
            map_.unmarked_constants.insert(span_of(declaration).begin);
        if (needs_helpers_) map_.needing_helpers.push_back(span_of(declaration));
    }

    // NOLINTBEGIN(readability-identifier-naming): Clang's visitor looks for these names.
    bool VisitNamedDecl(const clang::NamedDecl* named) { return record(*named, named->getLocation()); }
    bool VisitDeclRefExpr(const clang::DeclRefExpr* use) {
        return record(*use->getDecl(), use->getLocation());
    }
    bool VisitTypedefTypeLoc(clang::TypedefTypeLoc use) {
        return record(*use.getTypedefNameDecl(), use.getNameLoc());
    }
    bool VisitTagTypeLoc(clang::TagTypeLoc use) { return record(*use.getDecl(), use.getNameLoc()); }
    // NOLINTEND(readability-identifier-naming)

private:
    bool record(const clang::NamedDecl& named, clang::SourceLocation use) {
        if (named.getIdentifier() == nullptr || named.isImplicit() || llvm::isa<clang::ParmVarDecl>(named) ||
            !named.getDeclContext()->getRedeclContext()->isTranslationUnit())
            return true;
        if (!is_from_source(named)) {
            needs_helpers_ |= is_stage_helper(named);
            return true;
        }
        const std::size_t declared_at = sources_.getFileOffset(sources_.getExpansionLoc(named.getLocation()));
        needs_helpers_ |= std::ranges::any_of(map_.needing_helpers,
                                              [&](typed::Span span) { return span.contains(declared_at); });
        const auto offset = offset_in_source(sources_, sources_.getSpellingLoc(use));
        if (offset && !named.getLocation().isMacroID())
            map_.name_ends.insert(*offset + named.getName().size());
        else
            map_.macro_made_names.insert(named.getNameAsString());
        return true;
    }

    const clang::SourceManager& sources_;
    typed::SourceMap& map_;
    bool needs_helpers_ = false;
};

}  // namespace

void find_names(clang::ASTContext& context, typed::SourceMap& map) {
    NameFinder finder(context.getSourceManager(), map);
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
        if (is_from_source(*declaration)) finder.search(*declaration);
}

}  // namespace cleave
