#include "compiler/analysis/dependence.hpp"

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

using Code = typed::Expression;
using typed::Statement;

}  // namespace

Dependence::Dependence(const typed::Module& module, const typed::Function& function,
                       std::set<std::size_t> arguments)
    : module_(module), function_(function), variables_(std::move(arguments)) {
    for (std::size_t known = 0; std::exchange(known, variables_.size() + statements_.size()) !=
                                variables_.size() + statements_.size();)
        visit(function_.body, {});
}

bool Dependence::includes(const Code& expression) const {
    return (expression.kind == Code::Kind::Variable && includes(expression.index)) ||
           std::ranges::any_of(expression.operands, [&](const Code& each) { return includes(each); });
}

void Dependence::visit(const Statement& statement, Targets targets) {
    if (statement.kind == Statement::Kind::Return) return include_changes(statement);
    if ((statement.kind == Statement::Kind::Declare && includes(statement.variable)) ||
        std::ranges::any_of(statement.expressions, [&](const Code& each) { return includes(each); }))
        statements_.insert(&statement);
    if (includes(statement)) {
        include_changes(statement);
        return include_jumps(statement, targets);
    }
    if (statement.kind == Statement::Kind::Loop) targets = {&statement, &statement};
    if (statement.kind == Statement::Kind::Switch) targets.broken = &statement;
    for (const Statement& inner : statement.statements) visit(inner, targets);
}

// A pointer may be used to change its target. Including the pointer includes the statement that sets it, and
// so the target too.
void Dependence::include_changes(const Statement& statement) {
    for_each_statement(statement, [&](const Statement& inner) {
        if (inner.kind == Statement::Kind::Declare) variables_.insert(inner.variable);
    });
    for_each_expression(statement, [&](const Code& code) {
        if (code.kind == Code::Kind::Variable && points_to_variables(module_, code.type))
            variables_.insert(code.index);
        if (code.kind == Code::Kind::Assign || code.kind == Code::Kind::Address)
            if (const auto changed = variable_of(code.operands[0])) variables_.insert(*changed);
    });
}

void Dependence::include_jumps(const Statement& statement, Targets targets) {
    includes_a_return_ |= statement.kind == Statement::Kind::Return;
    const Statement* left = statement.kind == Statement::Kind::Continue ? targets.continued
                            : statement.kind == Statement::Kind::Break  ? targets.broken
                                                                        : nullptr;
    if (left != nullptr) statements_.insert(left);
    if (statement.kind == Statement::Kind::Loop) targets = {};
    if (statement.kind == Statement::Kind::Switch) targets.broken = nullptr;
    for (const Statement& inner : statement.statements) include_jumps(inner, targets);
}

std::optional<std::size_t> variable_of(const Code& place) {
    if (place.kind == Code::Kind::Variable) return place.index;
    const bool is_part = place.kind == Code::Kind::Member || place.kind == Code::Kind::Swizzle ||
                         place.kind == Code::Kind::Element;
    return is_part ? variable_of(place.operands[0]) : std::nullopt;
}

bool points_to_variables(const typed::Module& module, typed::TypeId id) {
    const typed::Type& type = module.types[id];
    return type.is_array() ? points_to_variables(module, type.element)
                           : type.is_pointer() && type.space == typed::AddressSpace::Private;
}

}  // namespace cleave
