// This file has the part of Translator for statements. A statement leaves in the machine's mask the lanes
// that go on to the next one.

#include <utility>

#include "core/mapped.hpp"
#include "model/code/effects.hpp"
#include "model/code/translator.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

using Statement = typed::Statement;

/// Joins the lanes that come out of a branch or a loop. If some have jumped further, this line is why they
/// are idle.
void join(Machine& machine, const Mask& others, const Mask& before, Site site) {
    machine.mask |= others;
    machine.mask.narrowed_at =
        machine.mask.count() == before.count() ? before.narrowed_at : machine.line_of(site);
}

void run_either_way(Machine& machine, Site site, const Mask& taken, const Execution& yes,
                    const Execution& no) {
    if (taken.empty()) return no(machine);
    if (taken.count() == machine.mask.count()) return yes(machine);
    const Mask before = std::exchange(machine.mask, taken);
    yes(machine);
    const Mask after_yes = std::exchange(machine.mask, before.without(taken));
    machine.mask.narrowed_at = taken.narrowed_at;
    no(machine);
    join(machine, after_yes, before, site);
}

}  // namespace

Execution Translator::statement(const Statement& code) try {
    switch (code.kind) {
        case Statement::Kind::Block: return sequence(code.statements);
        case Statement::Kind::Declare: return declaration(code);
        case Statement::Kind::If: return branch(code);
        case Statement::Kind::Loop: return loop(code);
        case Statement::Kind::Switch: return choice(code);
        case Statement::Kind::Evaluate: break;
        default: return jump(code);
    }
    const Code& evaluated = code.expressions[0];
    if (evaluated.kind == Kind::Unsupported && evaluated.index == 0) return [](Machine&) {};
    return [site = site_of(code.position), evaluate = expression(evaluated)](Machine& machine) {
        machine.begin_statement(site);
        evaluate(machine);
    };
} catch (const Unsupported& unsupported) {
    return stop_at(code.position, unsupported.what);
}

Execution Translator::sequence(const std::vector<Statement>& statements) {
    return [steps = mapped(statements, [&](const Statement& each) { return statement(each); })](
               Machine& machine) {
        for (const Execution& step : steps)
            if (!machine.mask.empty()) step(machine);
    };
}

Execution Translator::declaration(const Statement& code) {
    const typed::Variable& variable = function_->variables[code.variable];
    if (variable.is_local) return [](Machine&) {};
    const std::size_t index = storage_[code.variable].index;
    const Site site = site_of(code.position);
    const bool has_value = !code.expressions.empty();
    if (storage_[code.variable].is_in_memory)
        return [=, fill = has_value ? initialisation(pointer::to(index), code.expressions[0])
                                    : Execution()](Machine& machine) {
            reset_private(machine, site, machine.memories[index], fill ? origin::known : origin::unwritten);
            if (!fill) return;
            machine.begin_statement(site);
            fill(machine);
        };
    const Value unwritten(parts_of(module_, variable.type).size(), {0, origin::unwritten});
    return [=, evaluate = has_value ? expression(code.expressions[0]) : Evaluation()](Machine& machine) {
        machine.registers[index] = {unwritten,
                                    machine.mask.count()};  // the first value may mention the variable
        if (!evaluate) return;
        machine.begin_statement(site);
        machine.registers[index].value = evaluate(machine);
        machine.operate(site, 0);
    };
}

/// Returns the places that an `if` assigns to, if they are all in registers and it has no other effect.
std::optional<std::vector<Place>> Translator::only_assigned_registers(const Statement& code) {
    std::vector<Place> places;
    for (const Statement& way : code.statements) {
        const auto assigned = only_assignments(module_, way);
        if (!assigned) return std::nullopt;
        for (const Code* each : *assigned) {
            const Code& whole = whole_of(*each);
            if (whole.kind != Kind::Variable || storage_[whole.index].is_in_memory) return std::nullopt;
            places.push_back(place(*each));
        }
    }
    return places;
}

// An `if` that only sets variables is a `select` in other words. An unset test is then no fault yet, and only
// makes those variables unset.
Execution Translator::branch(const Statement& code) {
    return [site = site_of(code.position), test = expression(code.expressions[0]),
            yes = statement(code.statements[0]), no = statement(code.statements[1]),
            chosen = only_assigned_registers(code)](Machine& machine) {
        const Column holds = test(machine)[0];
        if (!chosen || holds.origins.is_always(origin::known))
            return run_either_way(machine, site, machine.branch(site, holds), yes, no);
        run_either_way(machine, site, machine.branch(site, as_if_set(machine.mask, holds)), yes, no);
        for (const Place& where : *chosen) {
            Register& variable = machine.registers[where.register_index];
            for (const std::size_t column : where.columns)
                variable.assign(machine.mask, column, chosen_by(machine.mask, holds, variable.value[column]));
        }
    };
}

Execution Translator::loop(const Statement& code) {
    return [site = site_of(code.position), start = statement(code.statements[0]),
            test = expression(code.expressions[0]),
            step = code.expressions.size() > 1 ? expression(code.expressions[1]) : Evaluation(),
            body = statement(code.statements[1]), tests_last = code.tests_last](Machine& machine) {
        const Mask before = machine.mask, none(before.group_items());
        const Mask outer_broken = std::exchange(machine.broken, none), outer_continued = machine.continued;
        start(machine);
        for (bool is_first = true; !machine.mask.empty(); is_first = false) {
            if (!is_first || !tests_last) {
                const Mask staying = machine.branch(site, test(machine)[0]);
                if (staying.count() != machine.mask.count()) {
                    machine.broken |= machine.mask.without(staying);
                    if (!staying.empty()) machine.counter.note_split(machine.line_of(site), Split::Loop);
                }
                machine.mask = staying;
            }
            if (machine.mask.empty()) break;
            const Mask entering = machine.mask;
            machine.continued = none;
            body(machine);
            if (!machine.continued.empty()) join(machine, machine.continued, entering, site);
            if (step && !machine.mask.empty()) step(machine);
        }
        join(machine, std::exchange(machine.broken, outer_broken), before, site);
        machine.continued = outer_continued;
    };
}

Execution Translator::choice(const Statement& code) {
    return [site = site_of(code.position), cases = sequence(code.statements)](Machine& machine) {
        const Mask before = machine.mask,
                   outer_broken = std::exchange(machine.broken, Mask(before.group_items()));
        cases(machine);
        join(machine, std::exchange(machine.broken, outer_broken), before, site);
    };
}

Execution Translator::jump(const Statement& code) {
    return [site = site_of(code.position), kind = code.kind,
            evaluate =
                code.expressions.empty() ? Evaluation() : expression(code.expressions[0])](Machine& machine) {
        machine.begin_statement(site);
        if (evaluate) {
            Value value = evaluate(machine);
            for (std::size_t i = 0; i < machine.result.value.size(); ++i)
                machine.result.assign(machine.mask, i, std::move(value.at(i)));
        }
        if (kind == Statement::Kind::Return)
            machine.returns.emplace_back(machine.mask, machine.line_of(site));
        else
            (kind == Statement::Kind::Break ? machine.broken : machine.continued) |= machine.mask;
        machine.mask = Mask(machine.mask.group_items());
    };
}

}  // namespace cleave::model
