#pragma once

#include <clang/AST/Expr.h>

#include <map>
#include <string>
#include <vector>

#include "language/clang/module_builder.hpp"

namespace cleave {

/// Later passes recurse on the typed form, so code that is nested deeper than this is left Unsupported.
inline constexpr int max_lowered_depth = 400;

/// Lowers the expressions of one function from Clang's tree to the typed form.
class ExpressionLowering {
public:
    /// The function receives its variables, and any warnings about its code.
    ExpressionLowering(ModuleBuilder& builder, typed::Function& function)
        : builder_(builder), context_(builder.context()), function_(function) {}

    /// Adds a variable to the function, and returns its index.
    std::size_t declare(const clang::VarDecl& variable);

    typed::Expression lower(const clang::Expr& expression);
    /// Lowers a scalar expression as a bool.
    typed::Expression condition(const clang::Expr& expression);

    typed::Expression node(typed::Expression::Kind kind, clang::QualType type, const clang::Stmt& origin,
                           std::vector<typed::Expression> operands = {}, std::string name = {});
    typed::Expression integer(std::int64_t value, clang::QualType type, const clang::Stmt& origin);
    typed::Expression converted(typed::Expression value, clang::QualType type);
    typed::Expression unsupported(const clang::Stmt& origin, std::string what);

private:
    typed::Expression lower_by_kind(const clang::Expr& expression);
    std::optional<typed::Expression> literal(const clang::Expr& expression);
    typed::Expression characters(const clang::StringLiteral& text);
    typed::Expression reference(const clang::DeclRefExpr& reference);
    typed::Expression cast(const clang::CastExpr& cast);
    typed::Expression unary(const clang::UnaryOperator& unary);
    typed::Expression binary(const clang::BinaryOperator& binary);
    typed::Expression update(const clang::Expr& whole, const clang::Expr& place, std::string operation,
                             typed::Expression operand, clang::QualType computed_in);
    typed::Expression conditional(const clang::ConditionalOperator& conditional);
    typed::Expression element(const clang::Expr& whole, const clang::Expr& base, typed::Expression index);
    typed::Expression member(const clang::MemberExpr& member);
    typed::Expression swizzle(const clang::ExtVectorElementExpr& swizzle);
    typed::Expression construct(const clang::InitListExpr& list);
    typed::Expression zero(clang::QualType type, const clang::Expr& origin);
    typed::Expression call(const clang::CallExpr& call);
    void warn_of_fractional_place(const clang::CallExpr& read);

    ModuleBuilder& builder_;
    clang::ASTContext& context_;
    typed::Function& function_;
    std::map<const clang::VarDecl*, std::size_t> variables_;
    int depth_ = 0;
};

}  // namespace cleave
