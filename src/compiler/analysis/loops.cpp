#include "compiler/analysis/loops.hpp"

#include <cstdlib>

namespace cleave {
namespace {

using Code = typed::Expression;

bool is_variable(const Code& code, std::size_t variable) {
    const Code& plain = without_conversions(code);
    return plain.kind == Code::Kind::Variable && plain.index == variable;
}

/// Returns the `counter + constant` in a loop's step, or the like with another operator. It is null if the
/// step has none for that variable.
const Code* update_of(const Code& step, std::size_t counter) {
    if (step.kind == Code::Kind::Comma) {
        const Code* first = update_of(step.operands[0], counter);
        return first != nullptr ? first : update_of(step.operands[1], counter);
    }
    if (step.kind != Code::Kind::Assign || !is_variable(step.operands[0], counter)) return nullptr;
    const Code& value = without_conversions(step.operands[1]);
    if (value.kind != Code::Kind::Binary) return nullptr;
    const Code &old = without_conversions(value.operands[0]),
               &change = without_conversions(value.operands[1]);
    const bool is_constant = change.integer || change.kind == Code::Kind::Literal;
    return is_constant && (old.kind == Code::Kind::OldValue || is_variable(old, counter)) ? &value : nullptr;
}

/// Returns whether the condition stops the loop once its counter passes a bound, whatever else it tests.
bool bounds_counter(const Code& condition, const Code& step) {
    if (condition.kind == Code::Kind::Logical && condition.name == "&&")
        return bounds_counter(condition.operands[0], step) || bounds_counter(condition.operands[1], step);
    if (!is_comparison(condition) || is_in_word_list(condition.name, "== !=")) return false;
    const Code& counter = without_conversions(condition.operands[0]);
    return counter.kind == Code::Kind::Variable && update_of(step, counter.index) != nullptr;
}

bool is_bounded(const typed::Statement& loop) {
    return loop.expressions[0].integer == 0 ||
           (loop.expressions.size() > 1 && bounds_counter(loop.expressions[0], loop.expressions[1]));
}

}  // namespace

std::optional<std::size_t> iteration_count(const typed::Statement& loop) {
    if (loop.statements[0].statements.size() != 1 || loop.expressions.size() != 2) return std::nullopt;
    const typed::Statement& start = loop.statements[0].statements[0];
    const Code& condition = loop.expressions[0];
    if (start.kind != typed::Statement::Kind::Declare || start.expressions.empty() ||
        !is_comparison(condition) || !is_variable(condition.operands[0], start.variable))
        return std::nullopt;
    const Code* update = update_of(loop.expressions[1], start.variable);
    if (update == nullptr || !is_in_word_list(update->name, "+ -")) return std::nullopt;
    const auto first = without_conversions(start.expressions[0]).integer,
               last = without_conversions(condition.operands[1]).integer,
               step = without_conversions(update->operands[1]).integer;
    const auto is_small = [](std::optional<std::int64_t> number) {
        return number > -(1 << 30) && number < 1 << 30;
    };
    if (!is_small(first) || !is_small(last) || !is_small(step) || step == 0) return std::nullopt;
    const std::int64_t values = std::abs(*last - *first) + (is_in_word_list(condition.name, "<= >=") ? 1 : 0);
    return (values + std::abs(*step) - 1) / std::abs(*step);
}

std::optional<SourceLocation> first_unbounded_loop(const typed::Module& module, std::size_t function) {
    std::optional<SourceLocation> found;
    const auto note = [&](typed::Position position) {
        if (!found) found = SourceLocation{module.files[position.file], position.line};
    };
    for (const std::size_t reached : module.reachable_from(function)) {
        const typed::Statement& body = module.functions[reached].body;
        for_each_statement(body, [&](const typed::Statement& statement) {
            if (statement.kind == typed::Statement::Kind::Loop && !is_bounded(statement))
                note(statement.position);
        });
        // What the typed form cannot express may be a `goto`, or may hide a loop.
        for_each_expression(body, [&](const Code& code) {
            if (code.kind == Code::Kind::Unsupported && code.index != 0) note(code.position);
        });
    }
    return found;
}

bool has_loops(const typed::Module& module, std::size_t function) {
    bool found = false;
    for (const std::size_t reached : module.reachable_from(function))
        for_each_statement(module.functions[reached].body, [&](const typed::Statement& each) {
            found = found || each.kind == typed::Statement::Kind::Loop;
        });
    return found;
}

bool has_only_short_loops(const typed::Module& module, std::size_t function) {
    constexpr double most_iterations = 49;
    double iterations = 1;  // as if each loop were inside the others
    for (const std::size_t reached : module.reachable_from(function))
        for_each_statement(module.functions[reached].body, [&](const typed::Statement& statement) {
            if (statement.kind != typed::Statement::Kind::Loop) return;
            iterations *= std::max(1.0, static_cast<double>(iteration_count(statement).value_or(SIZE_MAX)));
        });
    return iterations <= most_iterations;
}

}  // namespace cleave
