#include "language/typed/code.hpp"

#include "core/strings.hpp"

namespace cleave::typed {

void for_each_expression(const Expression& expression, const ExpressionVisitor& visit) {
    visit(expression);
    for (const Expression& operand : expression.operands) for_each_expression(operand, visit);
}

void for_each_expression(const Statement& statement, const ExpressionVisitor& visit) {
    for_each_statement(statement, [&](const Statement& each) {
        for (const Expression& expression : each.expressions) for_each_expression(expression, visit);
    });
}

void for_each_statement(const Statement& statement, const std::function<void(const Statement&)>& visit) {
    visit(statement);
    for (const Statement& inner : statement.statements) for_each_statement(inner, visit);
}

const Expression& without_conversions(const Expression& expression) {
    return expression.kind == Expression::Kind::Convert ? without_conversions(expression.operands[0])
                                                        : expression;
}

const Expression& whole_of(const Expression& place) {
    using enum Expression::Kind;
    return place.kind == Member || place.kind == Swizzle ? whole_of(place.operands[0]) : place;
}

bool is_comparison(const Expression& expression) {
    return expression.kind == Expression::Kind::Binary && is_in_word_list(expression.name, "< <= > >= == !=");
}

}  // namespace cleave::typed
