#include "language/clang/function_lowering.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>

#include <utility>

#include "language/clang/expression_lowering.hpp"
#include "language/clang/source_text.hpp"

namespace cleave {
namespace {

using typed::Statement;

/// Lowers the statements of one function.
class StatementLowering {
public:
    StatementLowering(ModuleBuilder& builder, typed::Function& function, ExpressionLowering& expressions)
        : builder_(builder), context_(builder.context()), function_(function), expressions_(expressions) {}

    /// Returns a Block, which is empty if `code` is null.
    Statement block(const clang::Stmt* code) {
        Statement result;
        if (const auto* compound = llvm::dyn_cast_or_null<clang::CompoundStmt>(code))
            for (const clang::Stmt* each : compound->body()) append(*each, result);
        else if (code != nullptr)
            append(*code, result);
        return result;
    }

private:
    Statement& add(Statement::Kind kind, const clang::Stmt& origin, Statement& to) {
        return to.statements.emplace_back(Statement{kind, builder_.position(origin.getBeginLoc())});
    }

    void add_unsupported(const clang::Stmt& origin, const char* what, Statement& to) {
        add(Statement::Kind::Evaluate, origin, to)
            .expressions.push_back(expressions_.unsupported(origin, what));
    }

    void append(const clang::Stmt& code, Statement& to) {
        if (depth_ == max_lowered_depth / 4)
            return add_unsupported(code, "code that is nested this deeply", to);
        ++depth_;
        append_by_kind(code, to);
        --depth_;
    }

    void append_by_kind(const clang::Stmt& code, Statement& to) {
        using enum Statement::Kind;
        if (const auto* expression = llvm::dyn_cast<clang::Expr>(&code)) {
            add(Evaluate, code, to).expressions.push_back(expressions_.lower(*expression));
        } else if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&code)) {
            for (const clang::Decl* each : declarations->decls())
                if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(each))
                    add_variable(*variable, code, to);
        } else if (llvm::isa<clang::CompoundStmt>(code)) {
            to.statements.push_back(block(&code));
        } else if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(&code)) {
            Statement& result = add(If, code, to);
            result.expressions.push_back(expressions_.condition(*branch->getCond()));
            result.statements.push_back(block(branch->getThen()));
            result.statements.push_back(block(branch->getElse()));
        } else if (const auto* counting = llvm::dyn_cast<clang::ForStmt>(&code)) {
            add_loop(code, counting->getInit(), counting->getCond(), counting->getInc(), counting->getBody(),
                     to);
        } else if (const auto* waiting = llvm::dyn_cast<clang::WhileStmt>(&code)) {
            add_loop(code, nullptr, waiting->getCond(), nullptr, waiting->getBody(), to);
        } else if (const auto* repeating = llvm::dyn_cast<clang::DoStmt>(&code)) {
            add_loop(code, nullptr, repeating->getCond(), nullptr, repeating->getBody(), to);
        } else if (const auto* choice = llvm::dyn_cast<clang::SwitchStmt>(&code)) {
            add_switch(*choice, to);
        } else if (const auto* returning = llvm::dyn_cast<clang::ReturnStmt>(&code)) {
            Statement& result = add(Return, code, to);
            if (const clang::Expr* value = returning->getRetValue())
                result.expressions.push_back(expressions_.lower(*value));
        } else if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(code)) {
            add(llvm::isa<clang::BreakStmt>(code) ? Break : Continue, code, to);
        } else if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(&code)) {
            append(*attributed->getSubStmt(), to);
            if (!to.statements.empty() && to.statements.back().kind == Loop)
                to.statements.back().unrolling = unrolling_of(*attributed);
        } else if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(&code)) {
            append(*label->getSubStmt(), to);
        } else if (!llvm::isa<clang::NullStmt>(code)) {
            add_unsupported(code,
                            llvm::isa<clang::GotoStmt>(code)     ? "`goto`"
                            : llvm::isa<clang::SwitchCase>(code) ? "a `case` inside another statement"
                                                                 : "an extension to OpenCL C",
                            to);
        }
    }

    void add_variable(const clang::VarDecl& variable, const clang::Stmt& origin, Statement& to) {
        const clang::LangAS space = variable.getType().getAddressSpace();
        if (variable.hasGlobalStorage() && space != clang::LangAS::opencl_local) return;
        if (variable.getType().isVolatileQualified()) add_unsupported(origin, "a `volatile` variable", to);
        Statement& result = add(Statement::Kind::Declare, origin, to);
        result.variable = expressions_.declare(variable);
        if (const clang::Expr* value = variable.getInit())
            result.expressions.push_back(expressions_.lower(*value));
    }

    void add_loop(const clang::Stmt& loop, const clang::Stmt* start, const clang::Expr* condition,
                  const clang::Expr* step, const clang::Stmt* body, Statement& to) {
        Statement& result = add(Statement::Kind::Loop, loop, to);
        result.tests_last = llvm::isa<clang::DoStmt>(loop);
        result.statements.push_back(block(start));
        result.expressions.push_back(condition != nullptr ? expressions_.condition(*condition)
                                                          : expressions_.integer(1, context_.BoolTy, loop));
        if (step != nullptr) result.expressions.push_back(expressions_.lower(*step));
        result.statements.push_back(block(body));
    }

    Statement::Unrolling unrolling_of(const clang::AttributedStmt& loop) const {
        using enum Statement::Unrolling;
        using Hint = clang::LoopHintAttr;
        for (const clang::Attr* attribute : loop.getAttrs()) {
            if (const auto* hint = llvm::dyn_cast<clang::OpenCLUnrollHintAttr>(attribute))
                return hint->getUnrollHint() == 1 ? Refused : Asked;
            const auto* hint = llvm::dyn_cast<Hint>(attribute);
            if (hint != nullptr && hint->getOption() == Hint::Unroll)
                return hint->getState() == Hint::Disable ? Refused : Asked;
        }
        return Unstated;
    }

    /// Numbers the runs of statements between the labels. A variable holds the number of the first run to
    /// execute, and each run becomes an `if` on that variable, so that one run falls through to the next.
    void add_switch(const clang::SwitchStmt& choice, Statement& to) {
        using Kind = typed::Expression::Kind;
        const clang::QualType type = choice.getCond()->getType();
        const auto* body = llvm::dyn_cast<clang::CompoundStmt>(choice.getBody());
        if (body == nullptr) return add_unsupported(choice, "a `switch` without braces", to);
        Statement& result = add(Statement::Kind::Switch, choice, to);
        const auto add_own = [&](const char* name, clang::QualType its_type, typed::Expression value) {
            function_.variables.push_back({name, builder_.type(its_type)});
            typed::Expression use = expressions_.node(Kind::Variable, its_type, choice);
            use.index = function_.variables.size() - 1;
            result.statements.push_back(
                {Statement::Kind::Declare, result.position, {std::move(value)}, {}, use.index});
            return use;
        };
        const auto number = [&](std::size_t run) {
            return expressions_.integer(static_cast<std::int64_t>(run), context_.IntTy, choice);
        };
        const typed::Expression chosen = add_own("chosen", type, expressions_.lower(*choice.getCond()));

        std::vector<Statement> runs;
        std::vector<std::pair<const clang::CaseStmt*, std::size_t>> cases;
        std::optional<std::size_t> default_run;
        for (const clang::Stmt* each : body->body()) {
            if (llvm::isa<clang::SwitchCase>(each)) runs.emplace_back();
            while (const auto* label = llvm::dyn_cast<clang::SwitchCase>(each)) {
                if (const auto* value = llvm::dyn_cast<clang::CaseStmt>(label))
                    cases.emplace_back(value, runs.size() - 1);
                else
                    default_run = runs.size() - 1;
                each = label->getSubStmt();
            }
            if (runs.empty() && !llvm::isa<clang::DeclStmt>(each)) continue;
            append(*each, runs.empty() ? result : runs.back());
            if (!runs.empty()) share_variables(runs.back(), result);
        }

        const typed::Expression first =
            add_own("first_case", context_.IntTy, number(default_run.value_or(runs.size())));
        const auto add_if = [&](const char* comparison, typed::Expression left, typed::Expression right,
                                Statement then) {
            Statement& branch = add(Statement::Kind::If, choice, result);
            branch.expressions = {expressions_.node(Kind::Binary, context_.BoolTy, choice,
                                                    {std::move(left), std::move(right)}, comparison)};
            branch.statements = {std::move(then), {}};
        };
        for (const auto& [label, run] : cases) {
            if (label->caseStmtIsGNURange()) add_unsupported(*label, "a range of cases", result);
            Statement then;
            add(Statement::Kind::Evaluate, *label, then).expressions = {
                expressions_.node(Kind::Assign, context_.IntTy, *label, {first, number(run)})};
            add_if("==", chosen, expressions_.converted(expressions_.lower(*label->getLHS()), type),
                   std::move(then));
        }
        for (std::size_t run = 0; run < runs.size(); ++run)
            add_if("<=", first, number(run), std::move(runs[run]));
    }

    /// Moves the declarations of a run of cases to the switch, since later cases can use them too.
    void share_variables(Statement& run, Statement& choice) const {
        using Kind = typed::Expression::Kind;
        for (Statement& each : run.statements) {
            if (each.kind != Statement::Kind::Declare) continue;
            choice.statements.push_back(
                {.kind = each.kind, .position = each.position, .variable = each.variable});
            const typed::TypeId type = function_.variables[each.variable].type;
            const typed::Expression use{
                .kind = Kind::Variable, .type = type, .position = each.position, .index = each.variable};
            each.kind = each.expressions.empty() ? Statement::Kind::Block : Statement::Kind::Evaluate;
            for (typed::Expression& value : each.expressions)
                value = {Kind::Assign, type, each.position, {use, value}};
        }
    }

    ModuleBuilder& builder_;
    clang::ASTContext& context_;
    typed::Function& function_;
    ExpressionLowering& expressions_;
    int depth_ = 0;
};

typed::Argument argument_of(const clang::ParmVarDecl& declared, ModuleBuilder& builder,
                            std::span<const Token> tokens) {
    const clang::SourceManager& sources = builder.context().getSourceManager();
    const clang::QualType type = declared.getType();
    typed::Argument argument{
        .name = declared.getNameAsString(),
        .type = engine_name_of(type->isPointerType() ? type->getPointeeType() : type, builder),
        .is_read_only = type->isOCLImage2dROType(),
        .is_write_only = type->isOCLImage2dWOType(),
        .origin = source_location(sources, declared.getLocation())};
    argument.origin.column = 0;
    if (type->isPointerType()) {
        argument.points_into = builder.module().types[builder.type(type)].space;
        argument.is_read_only = type->getPointeeType().isConstQualified() ||
                                argument.points_into == typed::AddressSpace::Constant;
    }
    // If a macro declares the argument, its comment is in the macro's definition.
    typed::Span span = span_of(declared);
    if (const auto name = offset_in_source(sources, sources.getSpellingLoc(declared.getLocation()));
        name && declared.getLocation().isMacroID())
        span = {*name, *name + 1};
    else  // Clang's range leaves out qualifiers that come before the type.
        for (auto first = std::ranges::lower_bound(tokens, span.begin, {}, &Token::offset);
             first != tokens.begin() && first[-1].kind == Token::Name && first[-1].directive.empty(); --first)
            span.begin = first[-1].offset;
    argument.comment = comment_of(span, tokens);
    return argument;
}

/// Records the calls in Clang's tree, which unlike the typed form has no unsupported parts.
void record_calls(const clang::Stmt& body, ModuleBuilder& builder, typed::Function& function) {
    for (std::vector<const clang::Stmt*> pending{&body}; !pending.empty();) {
        const clang::Stmt* code = pending.back();
        pending.pop_back();
        for (const clang::Stmt* child : code->children())
            if (child != nullptr) pending.push_back(child);
        if (const auto* value = llvm::dyn_cast<clang::Expr>(code);
            value != nullptr && !value->getType().isNull())
            function.shares_memory |= value->getType().isVolatileQualified() ||
                                      value->getType().getAddressSpace() == clang::LangAS::opencl_local;
        const auto* named = llvm::dyn_cast<clang::DeclRefExpr>(code);
        const auto* callee =
            named != nullptr ? llvm::dyn_cast<clang::FunctionDecl>(named->getDecl()) : nullptr;
        if (callee == nullptr) continue;
        if (const clang::FunctionDecl* definition = callee->getDefinition())
            function.callees.insert(builder.function(*definition));
        else
            function.built_ins.insert(callee->getNameAsString());
    }
}

}  // namespace

bool is_stage(const clang::FunctionDecl& function) {
    const auto* mark = function.getAttr<clang::AnnotateAttr>();
    return mark != nullptr && mark->getAnnotation() == "stage";
}

typed::Function lower_function(const clang::FunctionDecl& definition, ModuleBuilder& builder,
                               std::span<const Token> tokens) {
    using Role = typed::Function::Role;
    const bool is_own = is_from_source(definition);
    typed::Function function{
        .name = definition.getNameAsString(),
        .role = is_stage(definition)                            ? Role::Stage
                : definition.hasAttr<clang::OpenCLKernelAttr>() ? Role::Kernel
                                                                : Role::Helper,
        .origin = source_location(builder.context().getSourceManager(), definition.getLocation()),
        .span = definition.getEndLoc().isMacroID() ? typed::Span{} : span_of(definition),
        .can_become_static = !definition.isStatic() && definition.isFirstDecl(),
        .is_built_in = !is_own,
        .result = builder.type(definition.getReturnType()),
        .result_name = definition.getReturnType()->isRecordType()
                           ? definition.getReturnType().getUnqualifiedType().getAsString()
                           : engine_name_of(definition.getReturnType(), builder)};
    function.origin.column = 0;
    if (const auto* group = definition.getAttr<clang::ReqdWorkGroupSizeAttr>())
        function.group_size = {group->getXDim(), group->getYDim()};

    ExpressionLowering expressions(builder, function);
    for (const clang::ParmVarDecl* argument : definition.parameters()) {
        expressions.declare(*argument);
        function.arguments.push_back(argument_of(*argument, builder, is_own ? tokens : tokens.first(0)));
    }
    if (const clang::Stmt* body = definition.getBody()) {
        function.body = StatementLowering(builder, function, expressions).block(body);
        record_calls(*body, builder, function);
    }
    return function;
}

}  // namespace cleave
