#include "compiler/lanes/several_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/analysis/dependence.hpp"
#include "compiler/analysis/loops.hpp"
#include "compiler/lanes/built_ins.hpp"

namespace cleave::lanes {
namespace {

using typed::Expression;
using typed::Statement;
using Indices = std::set<std::size_t>;

Indices arguments_with_role(const Pass& pass, auto role) {
    Indices found;
    for (std::size_t i = 0; i < pass.bindings.size(); ++i)
        if (pass.bindings[i].role == role) found.insert(i);
    return found;
}

/// Calls `visit` for each part of an expression that is computed whenever the whole is, innermost first. If
/// a part changes a variable, their order matters, so none is visited.
void for_each_movable_part(const typed::Module& module, const Expression& whole,
                           const typed::ExpressionVisitor& visit) {
    bool changes = false;
    for_each_expression(whole, [&](const Expression& part) {
        changes = changes || (part.kind == Expression::Kind::Assign && &part != &whole) ||
                  points_to_variables(module, part.type);
    });
    const std::function<void(const Expression&)> descend = [&](const Expression& part) {
        if (part.kind == Expression::Kind::Conditional || part.kind == Expression::Kind::Logical) return;
        std::ranges::for_each(part.operands, descend);
        visit(part);
    };
    if (!changes) descend(whole);
}

/// Returns the arguments that differ between the rows, if the code calls a helper whose loops they can share.
std::optional<Indices> shared_helper(const typed::Module& module, const Dependence& rows,
                                     const Expression& call) {
    if (call.kind != Expression::Kind::Call || module.type_of(call).kind == typed::Type::Kind::Void ||
        !has_loops(module, call.index))
        return std::nullopt;
    Indices differing;
    for (std::size_t i = 0; i < call.operands.size(); ++i)
        if (rows.includes(call.operands[i])) differing.insert(i);
    if (differing.empty() || Dependence(module, module.functions[call.index], differing).includes_a_return())
        return std::nullopt;
    return differing;
}

bool is_shared_maths(const Dependence& rows, const Expression& call) {
    return is_costly_built_in(call) && !rows.includes(call);
}

/// Finds what the rows would gain from sharing a function, and what that would cost in registers.
struct Gains {
    const typed::Module& module;
    RowSharing sharing{};
    bool has_long_loop = false;

    void visit(const Statement& statement, const Dependence& rows, const Dependence& columns) {
        const bool is_simple = statement.statements.empty();
        if (rows.includes(statement) && !is_simple) return;
        if (statement.kind == Statement::Kind::Loop) visit_loop(statement, rows);
        for (const Statement& inner : statement.statements) visit(inner, rows, columns);
        if (!is_simple || statement.expressions.empty()) return;
        for_each_movable_part(module, statement.expressions[0], [&](const Expression& part) {
            sharing.has_maths_of_column |= is_shared_maths(rows, part) && columns.includes(part);
            if (const auto differing = shared_helper(module, rows, part)) {
                const typed::Function& helper = module.functions[part.index];
                visit(helper.body, {module, helper, *differing}, {module, helper, {}});
            }
        });
    }

    void visit_loop(const Statement& loop, const Dependence& rows) {
        std::map<std::size_t, std::size_t> sums;
        for_each_expression(loop, [&](const Expression& code) {
            const auto changed =
                code.kind == Expression::Kind::Assign ? variable_of(code.operands[0]) : std::nullopt;
            if (!changed || !rows.includes(*changed)) return;
            const typed::Type& type = module.types[rows.function().variables[*changed].type];
            if (!type.is_number() || is_floating(type.scalar)) sums[*changed] = type.bytes / sizeof(float);
        });
        for_each_statement(loop, [&](const Statement& inner) {
            if (inner.kind == Statement::Kind::Declare) sums.erase(inner.variable);
        });
        std::size_t total = 0;
        for (const auto& [variable, numbers] : sums) total += numbers;
        sharing.sums = std::max(sharing.sums, total);
        has_long_loop |= total > 0 && iteration_count(loop).value_or(SIZE_MAX) > max_unrolled_iterations;
    }
};

/// Writes the version of one function that computes several rows.
class RowsWriter {
public:
    /// `written` starts as a copy of `module`, and receives the new types and helpers.
    RowsWriter(const typed::Module& module, typed::Module& written, std::size_t function, Indices differing,
               int rows)
        : module_(module),
          written_(written),
          given_(module.functions[function]),
          differing_(std::move(differing)),
          dependence_(module, given_, differing_),
          rows_(rows),
          function_(given_) {}

    /// A helper takes each differing argument once for each row. A stage takes only the first row's y.
    typed::Function write() {
        const bool is_stage = given_.role == typed::Function::Role::Stage;
        const auto is_passed = [&](std::size_t variable, int row) {
            return variable < given_.arguments.size() &&
                   (row == 0 || (!is_stage && differing_.contains(variable)));
        };
        function_.variables.clear();
        function_.arguments.clear();
        function_.body = {.position = given_.body.position};
        for (const bool are_arguments : {true, false})
            for (std::size_t variable = 0; variable < given_.variables.size(); ++variable)
                for (int row = 0; row < (dependence_.includes(variable) ? rows_ : 1); ++row)
                    if (is_passed(variable, row) == are_arguments) add_variable(variable, row, are_arguments);
        function_.result = add_rows_type();
        add(given_.body, function_.body.statements);
        return std::move(function_);
    }

private:
    void add_variable(std::size_t variable, int row, bool is_argument) {
        auto [name, type, is_local] = given_.variables[variable];
        if (dependence_.includes(variable)) name += fmt::format("_row{}", row);
        const std::size_t index = indices_[{variable, row}] = function_.variables.size();
        function_.variables.push_back({name, type});
        if (is_argument) function_.arguments.push_back(given_.arguments[variable]);
        if (is_argument || variable >= given_.arguments.size()) return;
        Expression value = use_of(indices_.at({variable, 0}));
        if (differing_.contains(variable))
            value = {.kind = Expression::Kind::Binary,
                     .type = type,
                     .operands = {value, {.type = type, .integer = row}},
                     .name = "+"};
        function_.body.statements.push_back(
            {.kind = Statement::Kind::Declare, .expressions = {value}, .variable = index});
    }

    typed::TypeId add_rows_type() {
        typed::Type type{.kind = typed::Type::Kind::Struct,
                         .name = "Rows",
                         .bytes = rows_ * module_.types[given_.result].bytes};
        for (int row = 0; row < rows_; ++row)
            type.fields.push_back({fmt::format("row{}", row), given_.result});
        written_.types.push_back(type);
        return written_.types.size() - 1;
    }

    Expression use_of(std::size_t variable) const {
        return {.kind = Expression::Kind::Variable,
                .type = function_.variables[variable].type,
                .index = variable};
    }

    std::size_t index_of(std::size_t variable, int row) const {
        return indices_.at({variable, dependence_.includes(variable) ? row : 0});
    }

    Expression for_row(const Expression& code, int row) const {
        if (const auto moved = moved_.find(&code); moved != moved_.end()) {
            Expression variable = use_of(moved->second);
            if (variable.type == code.type) return variable;
            return {.kind = Expression::Kind::Member,
                    .type = code.type,
                    .operands = {variable},
                    .index = static_cast<std::size_t>(row)};
        }
        Expression copy = code;
        if (code.kind == Expression::Kind::Variable) copy.index = index_of(code.index, row);
        for (std::size_t i = 0; i < code.operands.size(); ++i)
            copy.operands[i] = for_row(code.operands[i], row);
        return copy;
    }

    Statement for_row(const Statement& statement, int row) const {
        Statement copy = without_inner_statements(statement, row);
        for (const Statement& inner : statement.statements) copy.statements.push_back(for_row(inner, row));
        return copy;
    }

    Statement without_inner_statements(const Statement& statement, int row) const {
        Statement copy = statement;
        copy.statements.clear();
        if (statement.kind == Statement::Kind::Declare) copy.variable = index_of(statement.variable, row);
        for (std::size_t i = 0; i < copy.expressions.size(); ++i)
            copy.expressions[i] = for_row(statement.expressions[i], row);
        return copy;
    }

    /// Computes the calls that the rows can share in variables of their own.
    void move_out_calls(const Expression& whole, std::vector<Statement>& block) {
        for_each_movable_part(module_, whole, [&](const Expression& call) {
            const auto differing = shared_helper(module_, dependence_, call);
            if (!differing && !is_shared_maths(dependence_, call)) return;
            Expression shared = for_row(call, 0);
            if (differing) {
                typed::Function helper = RowsWriter(module_, written_, call.index, *differing, rows_).write();
                shared.type = helper.result;
                shared.index = written_.functions.size();
                written_.functions.push_back(std::move(helper));
                shared.operands.clear();
                for (std::size_t i = 0; i < call.operands.size(); ++i)
                    for (int row = 0; row < (differing->contains(i) ? rows_ : 1); ++row)
                        shared.operands.push_back(for_row(call.operands[i], row));
            }
            const std::size_t variable = moved_[&call] = function_.variables.size();
            function_.variables.push_back({"shared", shared.type});
            block.push_back(
                {.kind = Statement::Kind::Declare, .expressions = {shared}, .variable = variable});
        });
    }

    void add(const Statement& statement, std::vector<Statement>& block) {
        const bool returns = statement.kind == Statement::Kind::Return && !statement.expressions.empty();
        if ((returns || dependence_.includes(statement)) && statement.statements.empty() &&
            !statement.expressions.empty())
            move_out_calls(statement.expressions[0], block);
        if (dependence_.includes(statement)) {
            for (int row = 0; row < rows_; ++row) block.push_back(for_row(statement, row));
            return;
        }
        Statement shared = without_inner_statements(statement, 0);
        for (const Statement& inner : statement.statements) add(inner, shared.statements);
        if (returns) {
            shared.expressions[0] = {.kind = Expression::Kind::Construct, .type = function_.result};
            for (int row = 0; row < rows_; ++row)
                shared.expressions[0].operands.push_back(for_row(statement.expressions[0], row));
        }
        block.push_back(std::move(shared));
    }

    const typed::Module& module_;
    typed::Module& written_;
    const typed::Function& given_;
    Indices differing_;
    Dependence dependence_;
    int rows_;
    typed::Function function_;
    std::map<std::pair<std::size_t, int>, std::size_t> indices_;  // by the given variable and the row
    std::map<const Expression*, std::size_t> moved_;              // the variable that holds each call
};

}  // namespace

std::optional<RowSharing> row_sharing_of(const typed::Module& module, const Pass& pass, std::size_t weight) {
    // Larger code has enough independent work in one row, and several would take long to build.
    constexpr std::size_t max_loop_weight = 80, max_weight = 150;
    const typed::Function& function = module.functions[module.find_entry(pass.function().name).value()];
    const Indices y = arguments_with_role(pass, Pass::Binding::Y);
    const Dependence rows(module, function, y);
    if (y.empty() || weight > max_weight || rows.includes_a_return()) return std::nullopt;
    Gains gains{module};
    gains.visit(function.body, rows, {module, function, arguments_with_role(pass, Pass::Binding::X)});
    if (!gains.sharing.has_maths_of_column && !(gains.has_long_loop && weight <= max_loop_weight))
        return std::nullopt;
    return gains.sharing;
}

int RowSharing::rows_that_fit(int vector_width) const {
    // AVX2's registers hold eight values in lanes, and the work between the sums needs half of them.
    // AVX-512's hold 32, but more than eight sums are slower.
    const std::size_t room = vector_width >= 16 ? 8 : 4;
    return std::clamp(static_cast<int>(room / std::max<std::size_t>(1, sums)), 1, max_rows_at_once);
}

typed::Module with_several_rows(const typed::Module& module, const Pass& pass, int rows) {
    const std::size_t function = module.find_entry(pass.function().name).value();
    typed::Module written = module;
    typed::Function stage =
        RowsWriter(module, written, function, arguments_with_role(pass, Pass::Binding::Y), rows).write();
    written.functions[function] = std::move(stage);
    return written;
}

}  // namespace cleave::lanes
