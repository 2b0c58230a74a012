#include "compiler/lanes/expressions.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/lanes/built_ins.hpp"
#include "compiler/lanes/calls.hpp"
#include "compiler/lanes/harmless.hpp"
#include "compiler/lanes/operators.hpp"
#include "compiler/lanes/places.hpp"

namespace cleave::lanes {
namespace {

using Node = typed::Expression;
using NodeKind = typed::Expression::Kind;

bool is_place(const Node& node) {
    return node.kind == NodeKind::Variable || node.kind == NodeKind::Constant ||
           node.kind == NodeKind::Member || node.kind == NodeKind::Swizzle || node.kind == NodeKind::Element;
}

Place place_of(FunctionWriter& writer, const Node& node) {
    if (!is_place(node)) return place_holding(writer, evaluate(writer, node));
    if (node.kind == NodeKind::Variable) return variable_place(writer, node.index);
    if (node.kind == NodeKind::Constant)
        return {.type = node.type,
                .object = {writer.program.constant(node.index)},
                .space = typed::AddressSpace::Constant};
    const Node& outer = node.operands[0];
    if (node.kind == NodeKind::Member) return member_place(writer, place_of(writer, outer), node.index);
    if (node.kind == NodeKind::Swizzle) {
        Place place = place_of(writer, outer);
        std::vector<std::size_t> components = node.components;
        if (!place.swizzle.empty())
            for (std::size_t& component : components) component = place.swizzle[component];
        place.swizzle = std::move(components);
        return place;
    }
    if (writer.type(outer.type).is_pointer()) {
        const Value pointer = evaluate(writer, outer);
        return pointed_place(writer, pointer, evaluate(writer, node.operands[1]).code());
    }
    Place array = place_of(writer, outer);
    const auto constant = node.operands[1].integer;
    if (writer.type(outer.type).is_vector() && array.swizzle.empty() && constant >= 0 &&
        std::cmp_less(*constant, writer.type(outer.type).count)) {
        array.swizzle = {static_cast<std::size_t>(*constant)};
        return array;
    }
    return element_place(writer, std::move(array), evaluate(writer, node.operands[1]).code(), node.type);
}

/// Integer division can trap, so no lane may divide by a number that it was not meant to.
Code divided(FunctionWriter& writer, const Node& node, const Code& left, const Code& right) {
    if (has_safe_divisor(node)) return binary(node.name, left, right);
    if (bytes_of(left.scalar) == 4)
        return call_in_lanes(node.name == "/" ? "lanes_quotient" : "lanes_modulo", {left, right},
                             left.scalar);
    const Code divisor = writer.named(widened(right));
    const Code is_usable = binary("&", writer.mask_or_all(), converted(divisor, typed::Scalar::Bool));
    return binary(node.name, left, blend(is_usable, divisor, integer_literal(1, right.scalar)));
}

Value pointer_arithmetic(FunctionWriter& writer, const Node& node, const Value& left, const Value& right) {
    const bool is_left_pointer = writer.type(left.type).is_pointer();
    if (writer.type(node.type).is_pointer()) {
        const Code elements = (is_left_pointer ? right : left).code();
        return moved_pointer(
            writer, is_left_pointer ? left : right,
            node.name == "-" ? unary("-", converted(elements, typed::Scalar::Int)) : elements);
    }
    if (left.target.offsets || right.target.offsets)
        writer.refuse("a comparison of pointers that differ between pixels");
    Code result = binary(node.name, left.code(), right.code());
    result.scalar = writer.type(node.type).scalar;
    return {node.type, {result}};
}

/// Returns the value of a small integer constant, which no conversion can have changed.
std::optional<std::int64_t> constant_in(const Node& operand) {
    if (operand.integer) return operand.integer;
    const bool is_converted = operand.kind == NodeKind::Convert;
    const auto inner = is_converted ? operand.operands[0].integer : std::nullopt;
    return inner >= 0 && inner <= INT8_MAX ? inner : std::nullopt;
}

Value arithmetic(FunctionWriter& writer, const Node& node) {
    const std::vector<Value> operands = evaluate_operands(writer, node);
    const Value &left = operands[0], &right = operands[1];
    if (writer.type(left.type).is_pointer() || writer.type(right.type).is_pointer())
        return pointer_arithmetic(writer, node, left, right);
    const typed::Type& type = writer.type(node.type);
    Value result{node.type};
    if (left.variation() == Variation::Uniform && right.variation() == Variation::Uniform) {
        result.parts = {binary(node.name, left.code(), right.code())};
        result.parts[0].scalar = type.scalar;
        return result;
    }
    if (type.is_scalar())
        if (const auto code = patterned(node.name, left.code(), right.code(), constant_in(node.operands[0]),
                                        constant_in(node.operands[1])))
            return {node.type, {*code}};
    const std::vector<Code> lefts = components_of(writer, left, type.count),
                            rights = components_of(writer, right, type.count);
    for (std::size_t i = 0; i < type.count; ++i) {
        // A vector's components are not promoted as scalars are, and they compare to -1.
        const bool are_uniform = lefts[i].is_uniform() && rights[i].is_uniform();
        const Code first =
            type.is_vector() && (are_uniform || is_comparison(node)) ? widened(lefts[i]) : lefts[i];
        Code part = is_integer_division(writer.program.module(), node)
                        ? divided(writer, node, first, rights[i])
                        : binary(node.name, first, rights[i]);
        if (type.is_vector() && is_comparison(node))
            part = converted({part.text, typed::Scalar::Int, part.variation, part.precedence}, type.scalar);
        writer.written.weight += part.is_varying() ? 1 : 0;
        result.parts.push_back(std::move(part));
    }
    return result;
}

Value negation(FunctionWriter& writer, const Node& node) {
    Value result{node.type, evaluate(writer, node.operands[0]).parts};
    for (Code& part : result.parts) part = unary(node.name, result.parts.size() > 1 ? widened(part) : part);
    return result;
}

Value pointer_conversion(FunctionWriter& writer, const Node& node, Value pointer) {
    const typed::Type &from = writer.type(pointer.type), &to = writer.type(node.type);
    if (from.is_pointer() && to.is_scalar() && to.scalar == typed::Scalar::Bool)
        return {node.type, {binary("!=", pointer.code(), integer_literal(0))}};
    if (!from.is_pointer() || !to.is_pointer()) writer.refuse("a conversion between a pointer and a number");
    const bool varies = pointer.target.variation == Variation::Varying;
    const auto bytes = writer.program.common_scalar_bytes(from.element);
    if (varies && from.element != to.element &&
        (!bytes || bytes != writer.program.common_scalar_bytes(to.element)))
        writer.refuse("a cast to a pointer to numbers of another size");
    pointer.type = node.type;
    if (from.element != to.element)
        pointer.parts = {
            {fmt::format("({}){}", writer.declaration(node.type, {.points_to_varying = varies}, ""),
                         pointer.code().at(Prefix)),
             {},
             {},
             Prefix}};
    return pointer;
}

/// A null pointer has no object that could be made to vary later, so it is taken to point to one that does.
Value null_pointer(const FunctionWriter& writer, typed::TypeId pointer) {
    const typed::Type& type = writer.type(pointer);
    const bool varies = type.space == typed::AddressSpace::Private && writer.program.can_vary(type.element);
    return {.type = pointer,
            .parts = {integer_literal(0)},
            .target = {varies ? Variation::Varying : Variation::Uniform}};
}

Value conversion(FunctionWriter& writer, const Node& node) {
    if (writer.type(node.type).is_pointer() && without_conversions(node).integer == 0)
        return null_pointer(writer, node.type);
    const Value operand = evaluate(writer, node.operands[0]);
    const typed::Type &from = writer.type(operand.type), &to = writer.type(node.type);
    if (from.is_pointer() || to.is_pointer()) return pointer_conversion(writer, node, operand);
    if (!from.is_number() || !to.is_number()) writer.refuse("this conversion");
    const std::string type = writer.declaration(node.type, {}, "");
    if (to.is_vector() && operand.variation() == Variation::Uniform)
        return {.type = node.type,
                .parts = {{from.is_scalar() ? fmt::format("({})({})", type, operand.code().text)
                                            : fmt::format("CONVERTED({}, {})", operand.code().text, type),
                           to.scalar, Variation::Uniform, Prefix}},
                .filling = from.is_scalar() ? std::optional(operand.code()) : std::nullopt};
    Value result{node.type, components_of(writer, operand, to.count)};
    for (Code& part : result.parts) part = converted(part, to.scalar);
    return result;
}

Value construction(FunctionWriter& writer, const Node& node) {
    Value list{.type = node.type, .members = evaluate_operands(writer, node), .union_field = node.index};
    const typed::Type& type = writer.type(node.type);
    if (!type.is_vector()) return list;
    Value vector{node.type};
    std::size_t given = 0;
    for (const Value& member : list.members) given += writer.type(member.type).count;
    const Code zero = converted(integer_literal(0), type.scalar);
    if (list.variation() == Variation::Uniform) {
        Strings texts = strings_of(list.members, [](const Value& member) { return member.code().text; });
        texts.insert(texts.end(), type.count - given, zero.text);
        vector.parts = {{fmt::format("({})({})", name_of(type.scalar, type.count), fmt::join(texts, ", ")),
                         type.scalar, Variation::Uniform, Prefix}};
        return vector;
    }
    for (const Value& member : list.members)
        std::ranges::copy(components_of(writer, member), std::back_inserter(vector.parts));
    vector.parts.resize(type.count, zero);
    return vector;
}

/// Returns a copy of the value that later stores cannot change.
Value snapshot(FunctionWriter& writer, Value value) {
    for (Value& member : value.members) member = snapshot(writer, std::move(member));
    if (value.is_list()) return value;
    if (!writer.type(value.type).is_pointer()) {
        const Place copy = temporary(writer, value.type, value.variation());
        store(writer, copy, value, std::nullopt);
        return load(writer, copy, value.type);
    }
    const std::string name = writer.fresh_name("t");
    const Layout layout{.points_to_varying = value.target.variation == Variation::Varying};
    writer.add(fmt::format("{} = {};", writer.declaration(value.type, layout, name), value.code().text));
    value.parts = {{name}};
    if (value.target.offsets) value.target.offsets = writer.copied(*value.target.offsets, "offsets");
    return value;
}

/// Returns whether evaluating the expression can change a variable.
bool has_effects(const FunctionWriter& writer, const Node& expression) {
    const auto is_pointer = [&](const Node& operand) { return writer.type(operand.type).is_pointer(); };
    const bool is_call = expression.kind == NodeKind::Call || expression.kind == NodeKind::BuiltIn;
    return expression.kind == NodeKind::Assign ||
           std::ranges::any_of(expression.operands, [&](const Node& operand) {
               return (is_call && is_pointer(operand)) || has_effects(writer, operand);
           });
}

bool is_update(const Node& value) {
    const Node& operation = without_conversions(value);
    return operation.kind == NodeKind::Binary &&
           without_conversions(operation.operands[0]).kind == NodeKind::OldValue;
}

Value assignment(FunctionWriter& writer, const Node& node, bool is_value_needed) {
    const Node &target = node.operands[0], &source = node.operands[1];
    if (!is_update(source)) {
        Value value = evaluate(writer, source);
        if (is_value_needed || has_effects(writer, target)) value = snapshot(writer, std::move(value));
        assign(writer, place_of(writer, target), value);
        return value;
    }
    const Place place = place_of(writer, target);
    const bool gives_old_value = node.index == 1;
    Value result =
        is_value_needed && gives_old_value ? snapshot(writer, load(writer, place, node.type)) : Value{};
    writer.assigned_places.push_back(place);
    Value value = evaluate(writer, source);
    writer.assigned_places.pop_back();
    if (is_value_needed && !gives_old_value) result = value = snapshot(writer, value);
    assign(writer, place, value);
    return result;
}

Value logical(FunctionWriter& writer, const Node& node) {
    const bool is_and = node.name == "&&";
    const Code left = evaluate(writer, node.operands[0]).code();
    const auto combined = [&](const Code& first, const Code& second) {
        const bool is_uniform = first.is_uniform() && second.is_uniform();
        return binary(is_uniform ? node.name : node.name.substr(1), first, second);
    };
    if (harmless_operations(writer, node.operands[1], node.operands[0]))
        return {node.type, {combined(left, evaluate(writer, node.operands[1]).code())}};

    Code right;
    if (left.is_uniform()) {
        Strings lines = writer.lines_of([&] { right = evaluate(writer, node.operands[1]).code(); });
        if (lines.empty() && right.is_uniform()) return {node.type, {combined(left, right)}};
        const Code first = writer.copied(left),
                   result = writer.copied(right.is_uniform() ? first : widened(first));
        lines.push_back(fmt::format("{} = {};", result.text, right.text));
        writer.add_block(fmt::format("if ({})", (is_and ? first : unary("!", first)).text), std::move(lines));
        return {node.type, {result}};
    }
    const Code result = writer.copied(left);
    write_branch(writer, is_and ? result : unary("!", result), true, [&] {
        right = evaluate(writer, node.operands[1]).code();
        writer.add(fmt::format("{} = {};", result.text, combined(result, right).text));
    });
    return {node.type, {result}};
}

Value choice_of_pointers(FunctionWriter& writer, const Code& condition, Value chosen, const Value& other) {
    if (chosen.target.variation != other.target.variation) {
        make_varying(writer, chosen.target);
        make_varying(writer, other.target);
    }
    if (chosen.target.offsets || other.target.offsets || !condition.is_uniform())
        writer.refuse("a choice of pointer that differs between pixels");
    chosen.parts = {
        {fmt::format("{} ? {} : {}", condition.at(Or), chosen.code().at(Or), other.code().at(Choice)),
         {},
         {},
         Choice}};
    return chosen;
}

Value uniform_choice(FunctionWriter& writer, const Node& node, const Code& condition) {
    std::array<Value, 2> values;
    std::array<Strings, 2> lines;
    for (const std::size_t arm : {0, 1})
        lines[arm] = writer.lines_of([&] { values[arm] = evaluate(writer, node.operands[arm + 1]); });
    const bool has_lines = !lines[0].empty() || !lines[1].empty();
    if (writer.type(node.type).is_pointer()) {
        if (has_lines) writer.refuse("this choice of pointer");
        return choice_of_pointers(writer, condition, values[0], values[1]);
    }
    const Variation variation = join(values[0].variation(), values[1].variation());
    if (!has_lines && values[0].parts.size() == 1 && values[1].parts.size() == 1 &&
        values[0].variation() == values[1].variation())
        return {node.type,
                {{fmt::format("{} ? {} : {}", condition.at(Or), values[0].code().at(Or),
                              values[1].code().at(Choice)),
                  values[0].code().scalar, variation, Choice}}};
    const Place result = temporary(writer, node.type, variation);
    for (const std::size_t arm : {0, 1}) {
        std::ranges::move(writer.lines_of([&] { store(writer, result, values[arm], std::nullopt); }),
                          std::back_inserter(lines[arm]));
        writer.add_block(arm == 0 ? fmt::format("if ({})", condition.text) : "else", std::move(lines[arm]));
    }
    return load(writer, result, node.type);
}

Value choice(FunctionWriter& writer, const Node& node, bool is_value_needed) {
    Code condition = evaluate(writer, node.operands[0]).code();
    if (condition.is_uniform() && is_value_needed) return uniform_choice(writer, node, condition);
    const typed::Type& type = writer.type(node.type);
    if (is_value_needed && type.is_pointer())
        writer.refuse("a choice of pointer that differs between pixels");
    if (is_value_needed && type.is_number() &&
        harmless_operations(writer, node.operands[1], node.operands[0]) &&
        harmless_operations(writer, node.operands[2], node.operands[0])) {
        if (type.is_vector()) condition = writer.named(condition);
        Value result{node.type, components_of(writer, evaluate(writer, node.operands[1]))};
        const std::vector<Code> others = components_of(writer, evaluate(writer, node.operands[2]));
        for (std::size_t i = 0; i < type.count; ++i)
            result.parts[i] = blend(condition, result.parts[i], others[i]);
        writer.written.weight += type.count;
        return result;
    }
    condition = writer.copied(condition);
    const auto result =
        is_value_needed ? std::optional(temporary(writer, node.type, Variation::Varying)) : std::nullopt;
    for (const std::size_t arm : {1, 2})
        write_branch(writer, arm == 1 ? condition : unary("!", condition), true, [&] {
            if (!result) return execute(writer, node.operands[arm]);
            const Value value = evaluate(writer, node.operands[arm]);
            store(writer, *result, value, arm == 1 ? std::nullopt : writer.mask());
        });
    return result ? load(writer, *result, node.type) : Value{};
}

}  // namespace

Value evaluate(FunctionWriter& writer, const Node& node) {
    if (node.position.line > 0) writer.position = node.position;
    const typed::Type& type = writer.type(node.type);
    if (is_place(node)) return load(writer, place_of(writer, node), node.type);
    switch (node.kind) {
        case NodeKind::Literal:
            if (!type.is_number()) writer.refuse("this constant");
            return {node.type,
                    {node.integer ? integer_literal(*node.integer, type.scalar)
                                  : real_literal(node.real, type.scalar)}};
        case NodeKind::Address: return address_of(writer, place_of(writer, node.operands[0]), node.type);
        case NodeKind::Unary: return negation(writer, node);
        case NodeKind::Binary: return arithmetic(writer, node);
        case NodeKind::Logical: return logical(writer, node);
        case NodeKind::Conditional: return choice(writer, node, true);
        case NodeKind::Comma: execute(writer, node.operands[0]); return evaluate(writer, node.operands[1]);
        case NodeKind::Assign: return assignment(writer, node, true);
        case NodeKind::OldValue: return load(writer, writer.assigned_places.back(), node.type);
        case NodeKind::Convert: return conversion(writer, node);
        case NodeKind::Reinterpret: return reinterpret(writer, evaluate(writer, node.operands[0]), node.type);
        case NodeKind::Construct: return construction(writer, node);
        case NodeKind::Call: return call_function(writer, node);
        case NodeKind::BuiltIn: return call_built_in(writer, node);
        case NodeKind::Read: return read_picture(writer, node);
        default: writer.refuse(node.name);
    }
}

std::vector<Value> evaluate_operands(FunctionWriter& writer, const Node& node) {
    std::size_t last_with_effects = 0;
    for (std::size_t i = 1; i < node.operands.size(); ++i)
        if (has_effects(writer, node.operands[i])) last_with_effects = i;
    // In `a += f(&a)`, Clang reads `a` after the call.
    if (last_with_effects > 0 && node.kind == NodeKind::Binary && is_update(node)) {
        Value change = evaluate(writer, node.operands[1]);
        return {evaluate(writer, node.operands[0]), std::move(change)};
    }
    std::vector<Value> values;
    for (const Node& operand : node.operands) {
        Value value = evaluate(writer, operand);
        values.push_back(values.size() < last_with_effects ? snapshot(writer, std::move(value))
                                                           : std::move(value));
    }
    return values;
}

void execute(FunctionWriter& writer, const Node& node) {
    if (node.kind == NodeKind::Assign) {
        assignment(writer, node, false);
    } else if (node.kind == NodeKind::Conditional) {
        choice(writer, node, false);
    } else if (node.kind == NodeKind::Comma) {
        for (const Node& operand : node.operands) execute(writer, operand);
    } else {
        evaluate(writer, node);
    }
}

void write_branch(FunctionWriter& writer, const Code& condition, bool is_guarded,
                  const std::function<void()>& write) {
    if (condition.is_uniform())
        return writer.add_block(fmt::format("if ({})", condition.text), writer.lines_of(write));
    const auto outer = writer.mask();
    const Code lanes = writer.copied(outer ? binary("&", *outer, condition) : condition, "on");
    Strings label;
    writer.enter_branch(lanes);
    Strings body = writer.lines_of([&] {
        write();
        label = writer.leave();
    });
    if (is_guarded || !label.empty())
        writer.add_block(is_guarded ? fmt::format("if (any_lane({}))", lanes.text) : "", std::move(body));
    else
        writer.add(std::move(body));
    writer.add(std::move(label));
    writer.written.weight += 2;
}

}  // namespace cleave::lanes
