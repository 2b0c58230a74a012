#include "compiler/lanes/harmless.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/analysis/footprint.hpp"
#include "compiler/lanes/built_ins.hpp"

namespace cleave::lanes {
namespace {

using Count = std::optional<std::size_t>;
using typed::Expression;

Count sum_of(Count a, Count b) {
    return a && b ? Count(*a + *b) : std::nullopt;
}

/// Returns how a sum of variables and constants differs between the lanes. Anything else counts as varying.
Variation variation_of_place(const FunctionWriter& writer, const Expression& place) {
    if (place.integer) return Variation::Uniform;
    if (place.kind == Expression::Kind::Variable && writer.facts.variables.contains(place.index))
        return writer.facts.variables.at(place.index).variation;
    const bool is_moved = place.kind == Expression::Kind::Binary && is_in_word_list(place.name, "+ -") &&
                          variation_of_place(writer, place.operands[1]) == Variation::Uniform;
    return is_moved ? variation_of_place(writer, place.operands[0]) : Variation::Varying;
}

bool is_one_load(const FunctionWriter& writer, const Expression& read) {
    return writer.program.options().read_weight == 1 && read.operands[0].kind == Expression::Kind::Variable &&
           variation_of_place(writer, read.operands[1]).has_pattern_of(Variation::Consecutive) &&
           variation_of_place(writer, read.operands[2]) == Variation::Uniform;
}

}  // namespace

Count harmless_operations(const FunctionWriter& writer, const Expression& code, const Expression& condition) {
    const typed::Module& module = writer.program.module();
    if (code.kind == Expression::Kind::Read)
        return !narrows_footprints(module, condition) && is_one_load(writer, code) ? Count(1) : std::nullopt;
    const auto is_pointer = [&](const Expression& operand) { return module.type_of(operand).is_pointer(); };
    const bool is_fixed_element =
        code.kind == Expression::Kind::Element && code.operands[1].integer >= 0 &&
        std::cmp_less(*code.operands[1].integer, module.type_of(code.operands[0]).count);
    if (code.kind == Expression::Kind::Assign || code.kind == Expression::Kind::Unsupported ||
        (code.kind == Expression::Kind::Call && !module.functions[code.index].is_built_in) ||
        (code.kind == Expression::Kind::Element && !is_fixed_element) ||
        std::ranges::any_of(code.operands, is_pointer) ||
        (is_integer_division(module, code) && !has_safe_divisor(code)))
        return std::nullopt;
    constexpr std::size_t call_operations = 10;
    Count total = code.kind == Expression::Kind::Call || is_costly_built_in(code) ? call_operations
                  : code.kind == Expression::Kind::Binary || code.kind == Expression::Kind::BuiltIn ? 1
                                                                                                    : 0;
    for (const Expression& operand : code.operands)
        total = sum_of(total, harmless_operations(writer, operand, condition));
    return total;
}

Count harmless_operations(const FunctionWriter& writer, const typed::Statement& code,
                          const Expression& condition) {
    if (code.kind == typed::Statement::Kind::Loop) return std::nullopt;
    Count total = 0;
    for (const Expression& expression : code.expressions) {
        const bool assigns = expression.kind == Expression::Kind::Assign;
        for (const Expression& part : assigns ? std::span(expression.operands) : std::span(&expression, 1))
            total = sum_of(total, harmless_operations(writer, part, condition));
        total = sum_of(total, 1);
    }
    for (const typed::Statement& inner : code.statements)
        total = sum_of(total, harmless_operations(writer, inner, condition));
    return total;
}

bool is_integer_division(const typed::Module& module, const Expression& code) {
    return code.kind == Expression::Kind::Binary && (code.name == "/" || code.name == "%") &&
           !is_floating(module.type_of(code).scalar);
}

bool has_safe_divisor(const Expression& division) {
    return without_conversions(division.operands[1]).integer > 0;
}

}  // namespace cleave::lanes
