#include "language/clang/expression_lowering.hpp"

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

using Node = typed::Expression;
using NodeKind = typed::Expression::Kind;

/// Makes a list of operands without copying them, as a list in braces would.
template <typename... Nodes>
std::vector<Node> nodes(Nodes... each) {
    std::vector<Node> list;
    (list.push_back(std::move(each)), ...);
    return list;
}

}  // namespace

std::size_t ExpressionLowering::declare(const clang::VarDecl& variable) {
    function_.variables.push_back({variable.getNameAsString(), builder_.type(variable.getType()),
                                   variable.getType().getAddressSpace() == clang::LangAS::opencl_local});
    return variables_[&variable] = function_.variables.size() - 1;
}

Node ExpressionLowering::node(NodeKind kind, clang::QualType type, const clang::Stmt& origin,
                              std::vector<Node> operands, std::string name) {
    const auto* expression = llvm::dyn_cast<clang::Expr>(&origin);
    return {kind, builder_.type(type),
            builder_.position(expression != nullptr ? expression->getExprLoc() : origin.getBeginLoc()),
            std::move(operands), std::move(name)};
}

Node ExpressionLowering::integer(std::int64_t value, clang::QualType type, const clang::Stmt& origin) {
    Node result = node(NodeKind::Literal, type, origin);
    result.integer = value;
    return result;
}

Node ExpressionLowering::unsupported(const clang::Stmt& origin, std::string what) {
    const auto* expression = llvm::dyn_cast<clang::Expr>(&origin);
    Node result = node(NodeKind::Unsupported, expression != nullptr ? expression->getType() : context_.VoidTy,
                       origin, {}, std::move(what));
    result.index = llvm::isa<clang::StringLiteral, clang::DeclStmt, clang::DeclRefExpr>(origin) ? 0
                   : llvm::isa<clang::GotoStmt>(origin)                                         ? Node::jumps
                                                        : Node::hides_code;
    return result;
}

Node ExpressionLowering::converted(Node value, clang::QualType type) {
    const typed::TypeId to = builder_.type(type);
    if (value.type == to) return value;
    // C gives a comparison the type int, and a condition then converts that back.
    if (type->isBooleanType() && value.kind == NodeKind::Convert && value.operands[0].type == to)
        return std::move(value.operands[0]);
    if (const auto* vector = type->getAs<clang::VectorType>();
        vector && builder_.module().type_of(value).is_scalar())
        value = converted(std::move(value), vector->getElementType());
    if (value.kind == NodeKind::Literal && value.integer && type->isBooleanType())
        return {.type = to, .position = value.position, .integer = *value.integer != 0 ? 1 : 0};
    const typed::Position position = value.position;
    return {NodeKind::Convert, to, position, nodes(std::move(value))};
}

Node ExpressionLowering::condition(const clang::Expr& expression) {
    return converted(lower(expression), context_.BoolTy);
}

Node ExpressionLowering::lower(const clang::Expr& expression) {
    if (depth_ == max_lowered_depth)
        return unsupported(expression, "an expression that is nested this deeply");
    ++depth_;
    Node result = lower_by_kind(*expression.IgnoreParens());
    --depth_;
    const bool may_be_constant = !result.integer && expression.getType()->isIntegerType() &&
                                 std::ranges::all_of(result.operands, [](const Node& operand) {
                                     return without_conversions(operand).integer.has_value();
                                 });
    if (clang::Expr::EvalResult value;
        may_be_constant && !expression.containsErrors() && expression.EvaluateAsInt(value, context_))
        result.integer = value.Val.getInt().extOrTrunc(64).getSExtValue();
    return result;
}

Node ExpressionLowering::lower_by_kind(const clang::Expr& e) {
    if (e.containsErrors()) return unsupported(e, "code with an error");
    if (auto value = literal(e)) return std::move(*value);
    if (const auto* each = llvm::dyn_cast<clang::DeclRefExpr>(&e)) return reference(*each);
    if (const auto* each = llvm::dyn_cast<clang::CastExpr>(&e)) return cast(*each);
    if (const auto* each = llvm::dyn_cast<clang::UnaryOperator>(&e)) return unary(*each);
    if (const auto* each = llvm::dyn_cast<clang::BinaryOperator>(&e)) return binary(*each);
    if (const auto* each = llvm::dyn_cast<clang::ConditionalOperator>(&e)) return conditional(*each);
    if (const auto* each = llvm::dyn_cast<clang::MemberExpr>(&e)) return member(*each);
    if (const auto* each = llvm::dyn_cast<clang::ExtVectorElementExpr>(&e)) return swizzle(*each);
    if (const auto* each = llvm::dyn_cast<clang::InitListExpr>(&e)) return construct(*each);
    if (const auto* each = llvm::dyn_cast<clang::CallExpr>(&e)) return call(*each);
    if (const auto* each = llvm::dyn_cast<clang::ArraySubscriptExpr>(&e))
        return element(e, *each->getBase(), lower(*each->getIdx()));
    if (const auto* each = llvm::dyn_cast<clang::CompoundLiteralExpr>(&e))
        return lower(*each->getInitializer());
    if (const auto* each = llvm::dyn_cast<clang::ConstantExpr>(&e)) return lower(*each->getSubExpr());
    if (const auto* each = llvm::dyn_cast<clang::ConvertVectorExpr>(&e))
        return converted(lower(*each->getSrcExpr()), e.getType());
    if (const auto* each = llvm::dyn_cast<clang::AsTypeExpr>(&e))
        return node(NodeKind::Reinterpret, e.getType(), e, nodes(lower(*each->getSrcExpr())));
    if (llvm::isa<clang::ImplicitValueInitExpr>(e)) return zero(e.getType(), e);
    if (const auto* each = llvm::dyn_cast<clang::StringLiteral>(&e)) return characters(*each);
    return unsupported(e, "an extension to OpenCL C");
}

Node ExpressionLowering::characters(const clang::StringLiteral& text) {
    const clang::ConstantArrayType* array = context_.getAsConstantArrayType(text.getType());
    if (array == nullptr || text.getCharByteWidth() != 1) return unsupported(text, "text");
    Node result = node(NodeKind::Construct, text.getType(), text);
    for (const char each : text.getString().take_front(array->getZExtSize()))
        result.operands.push_back(integer(each, array->getElementType(), text));
    return result;
}

/// Returns the value of anything that is a plain number to its reader, such as `'a'`, `sizeof(int)`, an
/// enumerator, `INFINITY`, or `2` where a float is wanted.
std::optional<Node> ExpressionLowering::literal(const clang::Expr& expression) {
    const clang::Expr* inner = expression.IgnoreParenCasts();
    const auto* named = llvm::dyn_cast<clang::DeclRefExpr>(inner);
    const auto* called = llvm::dyn_cast<clang::CallExpr>(inner);
    const bool is_plain = llvm::isa<clang::IntegerLiteral, clang::FloatingLiteral, clang::CharacterLiteral,
                                    clang::UnaryExprOrTypeTraitExpr, clang::OffsetOfExpr>(inner) ||
                          inner->getStmtClass() == clang::Stmt::CXXBoolLiteralExprClass ||
                          (named != nullptr && llvm::isa<clang::EnumConstantDecl>(named->getDecl())) ||
                          (called != nullptr && called->getBuiltinCallee() != 0);
    clang::Expr::EvalResult value;
    if (!is_plain || !expression.EvaluateAsRValue(value, context_) || value.HasSideEffects)
        return std::nullopt;
    if (value.Val.isInt())
        return integer(value.Val.getInt().extOrTrunc(64).getSExtValue(), expression.getType(), expression);
    if (!value.Val.isFloat()) return std::nullopt;
    Node result = node(NodeKind::Literal, expression.getType(), expression);
    result.real = value.Val.getFloat().convertToDouble();
    return result;
}

Node ExpressionLowering::reference(const clang::DeclRefExpr& reference) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(reference.getDecl());
    if (variable == nullptr) return unsupported(reference, "a function as a value");
    const auto local = variables_.find(variable);
    const bool is_constant = variable->getType().getAddressSpace() == clang::LangAS::opencl_constant ||
                             is_unmarked_constant(*variable);
    if (local == variables_.end() && (!is_constant || variable->getAnyInitializer() == nullptr))
        return unsupported(reference, "a variable that pixels share");
    Node result = node(local != variables_.end() ? NodeKind::Variable : NodeKind::Constant,
                       variable->getType(), reference);
    result.index = local != variables_.end() ? local->second : builder_.constant(*variable);
    return result;
}

Node ExpressionLowering::cast(const clang::CastExpr& cast) {
    const clang::Expr& operand = *cast.getSubExpr();
    switch (cast.getCastKind()) {
        case clang::CK_LValueToRValue:
        case clang::CK_ToVoid: return lower(operand);
        case clang::CK_ArrayToPointerDecay: {
            if (llvm::isa<clang::StringLiteral>(operand.IgnoreParens()))
                return unsupported(*operand.IgnoreParens(), "a pointer to text");
            Node first = node(NodeKind::Element, cast.getType()->getPointeeType(), cast,
                              nodes(lower(operand), integer(0, context_.IntTy, cast)));
            return node(NodeKind::Address, cast.getType(), cast, nodes(std::move(first)));
        }
        case clang::CK_BitCast:
            if (cast.getType()->isPointerType()) return converted(lower(operand), cast.getType());
            return node(NodeKind::Reinterpret, cast.getType(), cast, nodes(lower(operand)));
        case clang::CK_BooleanToSignedIntegral:  // true fills a vector of integers with -1
            return converted(node(NodeKind::Unary, context_.IntTy, cast,
                                  nodes(converted(lower(operand), context_.IntTy)), "-"),
                             cast.getType());
        default: return converted(lower(operand), cast.getType());
    }
}

Node ExpressionLowering::unary(const clang::UnaryOperator& unary) {
    const clang::Expr& operand = *unary.getSubExpr();
    const clang::QualType type = unary.getType();
    if (unary.isIncrementDecrementOp()) {
        const clang::QualType promoted = context_.isPromotableIntegerType(type) ? context_.IntTy : type;
        Node one = integer(1, context_.IntTy, unary);
        Node result = update(unary, operand, unary.isIncrementOp() ? "+" : "-", std::move(one), promoted);
        result.index = unary.isPostfix() ? 1 : 0;
        return result;
    }
    switch (unary.getOpcode()) {
        case clang::UO_AddrOf: return node(NodeKind::Address, type, unary, nodes(lower(operand)));
        case clang::UO_Deref: return element(unary, operand, integer(0, context_.IntTy, unary));
        case clang::UO_Minus: return node(NodeKind::Unary, type, unary, nodes(lower(operand)), "-");
        case clang::UO_Not: return node(NodeKind::Unary, type, unary, nodes(lower(operand)), "~");
        case clang::UO_Plus:
        case clang::UO_Extension: return lower(operand);
        case clang::UO_LNot:
            if (type->isVectorType())
                return node(NodeKind::Binary, type, unary,
                            nodes(lower(operand), zero(operand.getType(), unary)), "==");
            return converted(node(NodeKind::Unary, context_.BoolTy, unary, nodes(condition(operand)), "!"),
                             type);
        default: return unsupported(unary, "an extension to OpenCL C");
    }
}

Node ExpressionLowering::update(const clang::Expr& whole, const clang::Expr& place, std::string operation,
                                Node operand, clang::QualType computed_in) {
    const bool keeps_type = computed_in->isPointerType() || operation == "<<" || operation == ">>";
    Node old = converted(node(NodeKind::OldValue, place.getType(), whole), computed_in);
    Node value = node(
        NodeKind::Binary, computed_in, whole,
        nodes(std::move(old), keeps_type ? std::move(operand) : converted(std::move(operand), computed_in)),
        std::move(operation));
    return node(NodeKind::Assign, place.getType(), whole,
                nodes(lower(place), converted(std::move(value), place.getType())));
}

Node ExpressionLowering::binary(const clang::BinaryOperator& binary) {
    const clang::Expr &left = *binary.getLHS(), &right = *binary.getRHS();
    const clang::QualType type = binary.getType();
    std::string name = binary.getOpcodeStr().str();
    if (const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&binary)) {
        name.pop_back();
        return update(binary, left, name, lower(right), compound->getComputationResultType());
    }
    if (binary.isAssignmentOp())
        return node(NodeKind::Assign, type, binary, nodes(lower(left), converted(lower(right), type)));
    if (binary.isCommaOp()) return node(NodeKind::Comma, type, binary, nodes(lower(left), lower(right)));
    if (binary.isLogicalOp() && type->isVectorType()) {
        const auto is_true = [&](const clang::Expr& side) {
            return node(NodeKind::Binary, type, side, nodes(lower(side), zero(side.getType(), side)), "!=");
        };
        return node(NodeKind::Binary, type, binary, nodes(is_true(left), is_true(right)), name.substr(1));
    }
    if (binary.isLogicalOp())
        return converted(
            node(NodeKind::Logical, context_.BoolTy, binary, nodes(condition(left), condition(right)), name),
            type);
    const bool gives_bool = binary.isComparisonOp() && !type->isVectorType();
    return converted(node(NodeKind::Binary, gives_bool ? context_.BoolTy : type, binary,
                          nodes(lower(left), lower(right)), name),
                     type);
}

Node ExpressionLowering::conditional(const clang::ConditionalOperator& conditional) {
    const clang::QualType type = conditional.getType();
    const clang::Expr& test = *conditional.getCond();
    const auto arm = [&](const clang::Expr* each) {
        return type->isVoidType() ? lower(*each) : converted(lower(*each), type);
    };
    if (test.getType()->isVectorType())
        return node(NodeKind::BuiltIn, type, conditional,
                    nodes(arm(conditional.getFalseExpr()), arm(conditional.getTrueExpr()), lower(test)),
                    "select");
    return node(NodeKind::Conditional, type, conditional,
                nodes(condition(test), arm(conditional.getTrueExpr()), arm(conditional.getFalseExpr())));
}

Node ExpressionLowering::element(const clang::Expr& whole, const clang::Expr& base, Node index) {
    const auto* decay = llvm::dyn_cast<clang::ImplicitCastExpr>(base.IgnoreParens());
    const bool is_array = decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay;
    return node(NodeKind::Element, whole.getType(), whole,
                nodes(lower(is_array ? *decay->getSubExpr() : base), std::move(index)));
}

Node ExpressionLowering::member(const clang::MemberExpr& member) {
    const clang::Expr& base = *member.getBase();
    Node object = lower(base);
    if (member.isArrow())
        object = node(NodeKind::Element, base.getType()->getPointeeType(), member,
                      nodes(std::move(object), integer(0, context_.IntTy, member)));
    Node result = node(NodeKind::Member, member.getType(), member, nodes(std::move(object)));
    result.index = llvm::cast<clang::FieldDecl>(member.getMemberDecl())->getFieldIndex();
    return result;
}

Node ExpressionLowering::swizzle(const clang::ExtVectorElementExpr& swizzle) {
    const clang::Expr& base = *swizzle.getBase();
    Node vector = lower(base);
    if (swizzle.isArrow())
        vector = node(NodeKind::Element, base.getType()->getPointeeType(), swizzle,
                      nodes(std::move(vector), integer(0, context_.IntTy, swizzle)));
    llvm::SmallVector<std::uint32_t, 16> components;
    swizzle.getEncodedElementAccess(components);
    if (std::ranges::max(components) >= builder_.module().type_of(vector).count)
        return unsupported(swizzle, "the fourth component of a vector of three");
    Node result = node(NodeKind::Swizzle, swizzle.getType(), swizzle, nodes(std::move(vector)));
    result.components.assign(components.begin(), components.end());
    return result;
}

Node ExpressionLowering::construct(const clang::InitListExpr& list) {
    const clang::QualType type = list.getType();
    if (list.getNumInits() == 0) return zero(type, list);
    if (type->isScalarType()) return converted(lower(*list.getInit(0)), type);
    Node result = node(NodeKind::Construct, type, list);
    for (const clang::Expr* part : list.inits()) result.operands.push_back(lower(*part));
    if (const clang::FieldDecl* field = list.getInitializedFieldInUnion())
        result.index = field->getFieldIndex();
    return result;
}

Node ExpressionLowering::zero(clang::QualType type, const clang::Expr& origin) {
    if (type->isRecordType() || type->isArrayType()) return node(NodeKind::Construct, type, origin);
    return converted(integer(0, context_.IntTy, origin), type);
}

Node ExpressionLowering::call(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr) return unsupported(call, "an extension to OpenCL C");
    Node result = node(NodeKind::BuiltIn, call.getType(), call, {}, callee->getNameAsString());
    for (const clang::Expr* argument : call.arguments()) result.operands.push_back(lower(*argument));
    if (const clang::FunctionDecl* definition = callee->getDefinition()) {
        result.kind = NodeKind::Call;
        result.index = builder_.function(*definition);
    } else if (is_from_source(*callee)) {
        function_.diagnostics.push_back({Diagnostic::Severity::Error,
                                         builder_.module().location_of(result.position),
                                         fmt::format("'{}' is declared, but never defined", result.name)});
    } else if (is_in_word_list(result.name, typed::read_helpers)) {
        result.kind = NodeKind::Read;
        warn_of_fractional_place(call);
    }
    return result;
}

void ExpressionLowering::warn_of_fractional_place(const clang::CallExpr& read) {
    for (const clang::Expr* place : read.arguments()) {
        const auto* conversion = llvm::dyn_cast<clang::ImplicitCastExpr>(place);
        if (conversion == nullptr || conversion->getCastKind() != clang::CK_FloatingToIntegral) continue;
        const auto* rounding = llvm::dyn_cast<clang::CallExpr>(place->IgnoreParenImpCasts());
        if (rounding != nullptr && rounding->getDirectCallee() != nullptr &&
            is_in_word_list(rounding->getDirectCallee()->getName(), "floor ceil round rint trunc"))
            continue;
        function_.diagnostics.push_back(warning_at(
            source_location(context_.getSourceManager(), place->getBeginLoc()),
            fmt::format(
                "`{}` reads whole pixels, so this place is truncated and its fraction is lost; if you "
                "mean that, write (int) before it, and otherwise see <sampling.h>",
                read.getDirectCallee()->getNameAsString())));
        return;
    }
}

}  // namespace cleave
