#include "language/clang/name_finder.hpp"

#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

#include <algorithm>

#include "language/clang/function_lowering.hpp"

namespace cleave {
namespace {

/// The places where the source mentions one of its own names.
struct Mentions {
    std::set<std::size_t> ends;
    bool is_pasted = false;  ///< a macro puts the name together, so it is not written anywhere
    /// Editing `ends` may not be enough. A word in a macro can mean something else at each use of the macro,
    /// and Clang's tree leaves out the constants in pragmas and attributes.
    bool may_be_incomplete = false;
};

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

    void choose_renaming() {
        for (auto& [name, mentions] : own_names_) {
            const bool has_other_meaning = other_names_.contains(name) || map_.macros.contains(name);
            if (mentions.is_pasted || (mentions.may_be_incomplete && !has_other_meaning))
                map_.names_to_redefine.insert(name);
            else
                map_.name_ends.merge(mentions.ends);
        }
    }

    // Clang's visitor looks for these names.
    // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
    bool VisitNamedDecl(const clang::NamedDecl* named) { return record(*named, named->getLocation()); }
    bool VisitDeclRefExpr(const clang::DeclRefExpr* use) {
        return record(*use->getDecl(), use->getLocation());
    }
    bool VisitTypedefTypeLoc(clang::TypedefTypeLoc use) {
        return record(*use.getTypedefNameDecl(), use.getNameLoc());
    }
    bool VisitTagTypeLoc(clang::TagTypeLoc use) { return record(*use.getDecl(), use.getNameLoc()); }
    bool VisitMemberExpr(const clang::MemberExpr* use) {
        return record(*use->getMemberDecl(), use->getMemberLoc());
    }
    bool VisitExtVectorElementExpr(const clang::ExtVectorElementExpr* swizzle) {
        other_names_.emplace(swizzle->getAccessor().getName());
        return true;
    }
    // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

private:
    bool record(const clang::NamedDecl& named, clang::SourceLocation use) {
        if (named.getIdentifier() == nullptr) return true;
        if (!is_from_source(named)) other_names_.emplace(named.getName());
        if (named.isImplicit() || llvm::isa<clang::ParmVarDecl>(named) ||
            !named.getDeclContext()->getRedeclContext()->isTranslationUnit())
            return true;
        if (!is_from_source(named)) {
            needs_helpers_ |= is_stage_helper(named);
            return true;
        }
        const std::size_t declared_at = sources_.getFileOffset(sources_.getExpansionLoc(named.getLocation()));
        needs_helpers_ |= std::ranges::any_of(map_.needing_helpers,
                                              [&](typed::Span span) { return span.contains(declared_at); });
        Mentions& mentions = own_names_[named.getNameAsString()];
        const auto offset = offset_in_source(sources_, sources_.getSpellingLoc(use));
        if (offset) mentions.ends.insert(*offset + named.getName().size());
        mentions.is_pasted |= !offset;
        mentions.may_be_incomplete |=
            use.isMacroID() || llvm::isa<clang::EnumConstantDecl, clang::VarDecl>(named);
        return true;
    }

    const clang::SourceManager& sources_;
    typed::SourceMap& map_;
    std::map<std::string, Mentions> own_names_;
    std::set<std::string> other_names_{"aligned", "packed", "unroll",
                                       "full"};  // words of attributes and pragmas
    bool needs_helpers_ = false;
};

}  // namespace

void find_names(clang::ASTContext& context, typed::SourceMap& map) {
    NameFinder finder(context.getSourceManager(), map);
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
        if (is_from_source(*declaration)) finder.search(*declaration);
    finder.choose_renaming();
}

}  // namespace cleave
