#include "model/code/rechecked_reads.hpp"

#include <map>
#include <optional>
#include <vector>

#include "model/built_ins/built_ins.hpp"

namespace cleave::model {
namespace {

/// Returns the pointer, the array or the local variable in which an address or a place lies, if there is one.
std::optional<std::size_t> base_variable(const typed::Module& module, const typed::Function& function,
                                         const typed::Expression& code) {
    std::optional<std::size_t> base;
    for_each_expression(code, [&](const typed::Expression& part) {
        const typed::Type& type = module.type_of(part);
        if (!base && part.kind == typed::Expression::Kind::Variable &&
            (type.is_pointer() || type.is_array() || function.variables[part.index].is_local))
            base = part.index;
    });
    return base;
}

}  // namespace

std::set<const typed::Expression*> tested_atomics(const typed::Function& function) {
    using Kind = typed::Expression::Kind;
    using StatementKind = typed::Statement::Kind;
    std::set<const typed::Expression*> atomics;
    std::set<std::size_t> tested_variables;
    const auto add_atomics_in = [&](const typed::Expression& whole) {
        for_each_expression(whole, [&](const typed::Expression& code) {
            if (code.kind == Kind::BuiltIn && code.name.starts_with("atom")) atomics.insert(&code);
        });
    };
    for_each_statement(function.body, [&](const typed::Statement& code) {
        if (code.kind != StatementKind::If && code.kind != StatementKind::Loop) return;
        add_atomics_in(code.expressions[0]);
        for_each_expression(code.expressions[0], [&](const typed::Expression& part) {
            if (part.kind == Kind::Variable) tested_variables.insert(part.index);
        });
    });
    for_each_statement(function.body, [&](const typed::Statement& code) {
        if (code.kind == StatementKind::Declare && !code.expressions.empty() &&
            tested_variables.contains(code.variable))
            add_atomics_in(code.expressions[0]);
    });
    for_each_expression(function.body, [&](const typed::Expression& code) {
        if (code.kind == Kind::Assign && code.operands[0].kind == Kind::Variable &&
            tested_variables.contains(code.operands[0].index))
            add_atomics_in(code.operands[1]);
    });
    return atomics;
}

std::set<const typed::Expression*> rechecked_reads(const typed::Module& module,
                                                   const typed::Function& function,
                                                   const std::set<const typed::Expression*>& tested) {
    using Kind = typed::Expression::Kind;
    std::set<const typed::Expression*> rechecked;
    std::map<std::optional<std::size_t>, std::vector<const typed::Expression*>> waiting;
    for_each_expression(function.body, [&](const typed::Expression& code) {
        if (code.kind == Kind::Element || code.kind == Kind::Variable)
            waiting[base_variable(module, function, code)].push_back(&code);
        if (code.kind != Kind::BuiltIn) return;
        if (code.name.ends_with("barrier")) waiting.clear();
        if (!is_checking_atomic(code.name) && (!tested.contains(&code) || code.operands.empty())) return;
        if (const auto base = base_variable(module, function, code.operands[0]))
            rechecked.insert(waiting[base].begin(), waiting[base].end());
    });
    return rechecked;
}

}  // namespace cleave::model
