// This file has the part of Translator for expressions that compute a value.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/mapped.hpp"
#include "model/built_ins/built_ins.hpp"
#include "model/code/effects.hpp"
#include "model/code/translator.hpp"

namespace cleave::model {
namespace {

Evaluation fixed_value(Bits bits) {
    return [bits](Machine&) { return Value{{bits}}; };
}

/// Evaluates one of two expressions in each lane, as `?:` does.
Value in_either_way(Machine& machine, const Mask& taken, const Evaluation& yes, const Evaluation& no) {
    if (taken.empty()) return no(machine);
    if (taken.count() == machine.mask.count()) return yes(machine);
    const Mask before = std::exchange(machine.mask, taken);
    const Value chosen = yes(machine);
    machine.mask = before.without(taken);
    machine.mask.narrowed_at = taken.narrowed_at;
    Value value = no(machine);
    for (std::size_t i = 0; i < value.size(); ++i) value[i].assign(taken, chosen.at(i));
    machine.mask = before;
    return value;
}

/// Branches between two expressions. If neither has an effect, an unset test is no fault yet, and only makes
/// the result unset.
Evaluation either(Site site, const Evaluation& test, const Evaluation& yes, const Evaluation& no,
                  bool has_effects) {
    return [=](Machine& machine) {
        const Column holds = test(machine)[0];
        Value value = in_either_way(
            machine, machine.branch(site, has_effects ? holds : as_if_set(machine.mask, holds)), yes, no);
        if (!has_effects)
            for (Column& column : value) column = chosen_by(machine.mask, holds, column);
        return value;
    };
}

/// Evaluates both expressions in every lane, and keeps one, as `select` does.
Evaluation both(Site site, const Evaluation& test, const Evaluation& yes, const Evaluation& no) {
    return [=](Machine& machine) {
        const Column holds = test(machine)[0];
        const Value chosen = yes(machine);
        Value value = no(machine);
        for (std::size_t i = 0; i < value.size(); ++i)
            value[i] = choose(machine.mask, holds, chosen.at(i), value[i]);
        return machine.operated(site, std::move(value), 2);
    };
}

}  // namespace

Evaluation Translator::expression(const Code& code) try {
    const typed::Type& type = module_.type_of(code);
    if (code.integer && type.is_scalar()) return fixed_value(Wrap(type.scalar)(to_bits(*code.integer)));
    return expression_by_kind(code);
} catch (const Unsupported& unsupported) {
    return stop_at(code.position, unsupported.what);
}

Evaluation Translator::expression_by_kind(const Code& code) {
    switch (code.kind) {
        case Kind::Literal: return fixed_value(AsReal(scalar_of(module_.type_of(code))).make(code.real));
        case Kind::Variable:
        case Kind::Constant:
        case Kind::Member:
        case Kind::Swizzle:
        case Kind::Element: return read(code);
        case Kind::Address: return address(code);
        case Kind::Unary: return unary(code);
        case Kind::Binary: return binary(code);
        case Kind::Logical: return logical(code);
        case Kind::Conditional: return conditional(code);
        case Kind::Comma: return [all = operands(code)](Machine& machine) { return all(machine).back(); };
        case Kind::Assign: return assignment(code);
        case Kind::OldValue:
            return [get = assignments_.back().read](Machine& machine) {
                return machine.old_value = get(machine, machine.assigned_addresses.back());
            };
        case Kind::Convert:
        case Kind::Reinterpret: return convert(code);
        case Kind::Construct: return construct(code);
        case Kind::Call: return call(code);
        case Kind::BuiltIn: return built_in(code);
        default: throw Unsupported{code.name};
    }
}

std::function<std::vector<Value>(Machine&)> Translator::operands(const Code& code) {
    return
        [all = mapped(code.operands, [&](const Code& each) { return expression(each); })](Machine& machine) {
            return mapped(all, [&](const Evaluation& evaluate) { return evaluate(machine); });
        };
}

Evaluation Translator::unary(const Code& code) {
    return [site = site_of(code.position), evaluate = expression(code.operands[0]),
            apply = unary_operator(code.name, scalar_of(module_.type_of(code)))](Machine& machine) {
        Value value = evaluate(machine);
        for (Column& column : value) column = apply(machine.mask, column);
        return machine.operated(site, std::move(value));
    };
}

BinaryOperator Translator::pointer_operator(const Code& code) const {
    const typed::Type &left = module_.type_of(code.operands[0]), &right = module_.type_of(code.operands[1]);
    const Bits step = size_in_memory(module_.types[(left.is_pointer() ? left : right).element]);
    if (left.is_pointer() && right.is_pointer())
        return [step](const Mask& mask, const Column& a, const Column& b) {
            const auto distance = [=](Bits x, Bits y) {
                return to_bits(from_bits<std::int64_t>(x - y) / from_bits<std::int64_t>(step));
            };
            return compute(mask, distance, a, b);
        };
    const Bits left_step = left.is_pointer() ? 1 : step, right_step = !left.is_pointer() ? 1
                                                                      : code.name == "-" ? -step
                                                                                         : step;
    return [=](const Mask& mask, const Column& a, const Column& b) {
        return compute(
            mask, [=](Bits x, Bits y) { return x * left_step + y * right_step; }, a, b);
    };
}

Evaluation Translator::binary(const Code& code) {
    const typed::Type &left = module_.type_of(code.operands[0]), &right = module_.type_of(code.operands[1]);
    const BinaryOperator apply =
        (left.is_pointer() || right.is_pointer()) && !is_comparison(code)
            ? pointer_operator(code)
            : binary_operator(code.name, scalar_of(left), left.is_vector() ? ~Bits{0} : 1);
    if (!apply) throw Unsupported{fmt::format("the operator `{}` on this type", code.name)};
    // In `a += f()`, compilers read `a` after the call, which matters if that has a barrier.
    const bool is_update = without_conversions(code.operands[0]).kind == Kind::OldValue;
    return
        [apply, is_update, site = site_of(code.position), work = code.name == "/" || code.name == "%" ? 4 : 1,
         first = expression(code.operands[0]), second = expression(code.operands[1])](Machine& machine) {
            Value a = is_update ? Value() : first(machine);
            const Value b = second(machine);
            if (is_update) a = first(machine);
            for (std::size_t i = 0; i < a.size(); ++i) a[i] = apply(machine.mask, a[i], component(b, i));
            return machine.operated(site, std::move(a), work);
        };
}

/// Returns whether code has no effect and touches no memory. Unless it `may_compute`, it must also be no
/// operation.
bool Translator::is_in_registers(const Code& code, bool may_compute) const {
    if (code.integer) return true;
    switch (code.kind) {
        case Kind::Variable: return !storage_[code.index].is_in_memory;
        case Kind::Literal:
        case Kind::Member:
        case Kind::Swizzle:
        case Kind::Convert:
        case Kind::Reinterpret:
        case Kind::Construct: break;
        case Kind::Unary:
            if (may_compute || code.operands[0].kind == Kind::Literal) break;
            return false;
        case Kind::Binary:
        case Kind::Logical:
        case Kind::Conditional:
            if (may_compute) break;
            return false;
        default: return false;
    }
    return std::ranges::all_of(code.operands,
                               [&](const Code& each) { return is_in_registers(each, may_compute); });
}

// No compiler branches round a second test that only compares variables.
Evaluation Translator::logical(const Code& code) {
    const Site site = site_of(code.position);
    const Evaluation test = expression(code.operands[0]), second = expression(code.operands[1]);
    const Evaluation yes = code.name == "&&" ? second : fixed_value(1),
                     no = code.name == "&&" ? fixed_value(0) : second;
    return is_in_registers(code.operands[1], true)
               ? both(site, test, yes, no)
               : either(site, test, yes, no, has_effects(module_, code.operands[1]));
}

// In the user's code, an operation within an arm counts only for the lanes that take that arm. cleave's own
// helpers stand in for functions such as `clamp`, which have no branch.
Evaluation Translator::conditional(const Code& code) {
    const Site site = site_of(code.position);
    const bool is_select = is_in_registers(code.operands[1], site.is_in_helper) &&
                           is_in_registers(code.operands[2], site.is_in_helper);
    const Evaluation test = expression(code.operands[0]), yes = expression(code.operands[1]),
                     no = expression(code.operands[2]);
    return is_select
               ? both(site, test, yes, no)
               : either(site, test, yes, no,
                        has_effects(module_, code.operands[1]) || has_effects(module_, code.operands[2]));
}

Evaluation Translator::convert(const Code& code) {
    const typed::Type &from = module_.type_of(code.operands[0]), &to = module_.type_of(code);
    Evaluation evaluate = expression(code.operands[0]);
    if (!to.is_number() && !to.is_pointer()) return evaluate;
    const std::size_t count = to.is_number() ? to.count : 1;
    const Site site = site_of(code.position);
    if (code.kind == Kind::Reinterpret)
        return [=, source = scalar_of(from), target = scalar_of(to)](Machine& machine) {
            machine.spend(site, count * machine.mask.count());
            return reinterpreted(machine.mask, evaluate(machine), source, target, count);
        };
    return [=, apply = conversion(scalar_of(from), scalar_of(to))](Machine& machine) {
        Value value = evaluate(machine);
        for (Column& column : value) column = apply(machine.mask, column);
        machine.spend(site, value.size() * (40 + (value[0].bits.is_uniform() ? 0 : machine.mask.count())));
        value.resize(count, Column(value[0]));
        return value;
    };
}

Evaluation Translator::construct(const Code& code) {
    const std::size_t count = parts_of(module_, code.type).size();
    if (module_.type_of(code).kind == typed::Type::Kind::Union) {
        const Place where = temporary(code);
        return [find = where.address, get = accessors(where, code).read](Machine& machine) {
            return get(machine, find(machine));
        };
    }
    return [count, all = operands(code)](Machine& machine) {
        Value value;
        value.reserve(count);
        for (Value& part : all(machine)) std::ranges::move(part, std::back_inserter(value));
        value.resize(count);
        return value;
    };
}

Evaluation Translator::call(const Code& code) {
    return [site = site_of(code.position), &callee = program_.functions[code.index],
            all = operands(code)](Machine& machine) {
        std::vector<Value> arguments = all(machine);
        machine.spend(site, 200 + 40 * arguments.size());
        const Line outer = std::exchange(machine.calling_line, machine.line_of(site));
        Value value = callee(machine, std::move(arguments));
        machine.calling_line = outer;
        return value;
    };
}

Evaluation Translator::built_in(const Code& code) {
    if (code.name == "printf") return fixed_value(0);
    BuiltIn apply = find_built_in({module_, code, site_of(code.position), tested_atomics_.contains(&code)});
    if (!apply) throw Unsupported{fmt::format("the function `{}`", code.name)};
    // An atomic accesses the very element whose address it gets.
    const auto translated = [&, is_atomic = code.name.starts_with("atom")](const Code& each) {
        const Code& plain = without_conversions(each);
        return is_atomic && plain.kind == Kind::Address ? address(plain, true) : expression(each);
    };
    return [apply = std::move(apply), all = mapped(code.operands, translated)](Machine& machine) {
        return apply(machine, mapped(all, [&](const Evaluation& evaluate) { return evaluate(machine); }));
    };
}

}  // namespace cleave::model
