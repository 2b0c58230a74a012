// This file has the part of Translator for variables, elements and members, and for reading and writing them.

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/mapped.hpp"
#include "model/code/translator.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

std::vector<std::size_t> counting_from(std::size_t first, std::size_t count) {
    std::vector<std::size_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

template <typename T>
std::vector<T> picked(const std::vector<T>& from, const std::vector<std::size_t>& indices) {
    return mapped(indices, [&](std::size_t index) { return from.at(index); });
}

Place place_of_memory(const std::string& name, std::size_t memory) {
    return {.name = name, .address = [memory](Machine&) { return Column{pointer::to(memory)}; }};
}

/// An index may leave its own row and still be within the memory, so this checks it apart from the access.
void check_index(Machine& machine, Site site, const Column& index, std::size_t count,
                 const std::string& name) {
    if (index.origins.is_always(origin::unfinished) || (index.bits.is_uniform() && index.bits[0] < count))
        return;
    const Mask outside = machine.mask.where([&](std::size_t lane) {
        return index.bits[lane] >= count && index.origins[lane] <= origin::guessed;
    });
    if (!outside.empty())
        machine.findings.add_bad_index(machine.line_of(site), outside.first(), name,
                                       from_bits<std::int64_t>(index.bits[outside.first()]), count);
}

}  // namespace

/// Returns whether reading the code needs a Place, and cannot just pick columns from its operand's value.
bool Translator::is_place(const Code& code) const {
    if (code.kind == Kind::Variable || code.kind == Kind::Constant) return true;
    if (code.kind == Kind::Element && !fixed_component(module_, code)) return true;
    return (code.kind == Kind::Element || code.kind == Kind::Member || code.kind == Kind::Swizzle) &&
           (is_place(code.operands[0]) || module_.type_of(code.operands[0]).kind == typed::Type::Kind::Union);
}

/// Returns which of its operand's columns a member, a swizzle or a fixed component is.
std::vector<std::size_t> Translator::columns_within_operand(const Code& code) const {
    if (code.kind == Kind::Swizzle) return code.components;
    if (code.kind == Kind::Element) return {fixed_component(module_, code).value()};
    std::size_t first = 0;
    for (std::size_t i = 0; i < code.index; ++i)
        first += parts_of(module_, module_.type_of(code.operands[0]).fields[i].type).size();
    return counting_from(first, parts_of(module_, code.type).size());
}

/// `is_accessed` is false if only the address is wanted, which may then be out of bounds.
Place Translator::place(const Code& code, bool is_accessed) {
    if (code.kind == Kind::Constant) return constant(code.index);
    if (code.kind == Kind::Variable) {
        const std::string& name = function_->variables[code.index].name;
        const Storage storage = storage_[code.index];
        if (storage.is_in_memory) return place_of_memory(name, storage.index);
        return {name, storage.index, counting_from(0, parts_of(module_, code.type).size())};
    }
    if (code.kind == Kind::Element && !fixed_component(module_, code)) return element(code, is_accessed);
    if (code.kind != Kind::Element && code.kind != Kind::Member && code.kind != Kind::Swizzle)
        return temporary(code);

    Place part = place(code.operands[0], is_accessed);
    if (!part.address)
        part.columns = picked(part.columns, columns_within_operand(code));
    else if (code.kind == Kind::Member)
        part.offset += module_.type_of(code.operands[0]).fields[code.index].offset;
    else
        part.components = part.components.empty() ? columns_within_operand(code)
                                                  : picked(part.components, columns_within_operand(code));
    return part;
}

Place Translator::element(const Code& code, bool is_accessed) {
    const Code& base = code.operands[0];
    const typed::Type& base_type = module_.type_of(base);
    Place whole;
    if (base_type.is_pointer())
        whole.address = [evaluate = expression(base)](Machine& machine) { return evaluate(machine)[0]; };
    else if (whole = place(base, is_accessed); !whole.components.empty())
        whole = temporary(base);
    const std::size_t count =
        base_type.is_pointer() || !is_accessed || whole.name.empty() ? 0 : base_type.count;
    return {
        .name = whole.name,
        .address = [whole, count, site = site_of(code.position), step = size_in_memory(module_.type_of(code)),
                    evaluate_index = expression(code.operands[1])](Machine& machine) {
            const Column start = whole.address(machine), index = evaluate_index(machine)[0];
            if (count > 0) check_index(machine, site, index, count, whole.name);
            machine.spend(site, 100 + (index.bits.is_uniform() ? 0 : machine.mask.count()));
            return compute(
                machine.mask, [step, offset = whole.offset](Bits a, Bits i) { return a + offset + i * step; },
                start, index);
        }};
}

/// Returns a place in private memory that holds a value which has none of its own.
Place Translator::temporary(const Code& code) {
    const std::size_t memory = add_memory("a temporary value", AddressSpace::Private, code.type);
    return {.name = program_.memories[memory].name,
            .address = [memory, site = site_of(code.position),
                        fill = initialisation(pointer::to(memory), code)](Machine& machine) {
                reset_private(machine, site, machine.memories[memory], origin::known);
                fill(machine);
                return Column{pointer::to(memory)};
            }};
}

Place Translator::constant(std::size_t index) {
    const typed::Constant& definition = module_.constants[index];
    if (!constant_memories_.contains(index)) {
        const std::size_t memory = constant_memories_[index] =
            add_memory(definition.name, AddressSpace::Constant, definition.type);
        Execution fill = initialisation(pointer::to(memory), definition.value);
        program_.constants.push_back(std::move(fill));
    }
    return place_of_memory(definition.name, constant_memories_.at(index));
}

/// Stores a value in memory that holds zeros. An array or a struct goes piece by piece, since it may be
/// large.
Execution Translator::initialisation(Bits to, const Code& value) {
    const typed::Type& type = module_.type_of(value);
    if (value.kind != Kind::Construct || type.is_number())
        return [to, site = site_of(value.position), parts = parts_of(module_, value.type),
                evaluate = expression(value)](Machine& machine) {
            store(machine, site, {to}, parts, evaluate(machine));
        };
    std::vector<Execution> pieces;
    for (std::size_t i = 0; i < value.operands.size(); ++i) {
        const std::size_t offset =
            type.is_array() ? i * size_in_memory(module_.types[type.element]) : type.fields.at(i).offset;
        pieces.push_back(initialisation(to + offset, value.operands[i]));
    }
    return [pieces = std::move(pieces)](Machine& machine) {
        for (const Execution& piece : pieces) piece(machine);
    };
}

/// Returns whether one of the kernel's arguments points to that type.
bool Translator::is_pixel_type(typed::TypeId type) const {
    const typed::Function& kernel = module_.functions[program_.entry];
    return std::ranges::any_of(
        std::span(kernel.variables).first(kernel.arguments.size()), [&](const typed::Variable& argument) {
            return module_.types[argument.type].is_pointer() && module_.types[argument.type].element == type;
        });
}

Translator::Accessors Translator::accessors(const Place& where, const Code& code) {
    Site site = site_of(code.position);
    site.is_rechecked = rechecked_reads_.contains(&code);
    site.may_have_spare_parts = module_.type_of(code).is_record() && !is_pixel_type(code.type);
    site.is_volatile = function_->shares_memory;
    if (!where.address)
        return {[where, site](Machine& machine, const Column&) {
                    Value value = picked(machine.registers[where.register_index].value, where.columns);
                    for (Column& column : value)
                        if (!column.origins.is_always(origin::known))
                            column.origins = machine.origins_as_read(site, column.origins, where.name);
                    machine.spend(site, 20 * value.size());
                    return value;
                },
                [where, site](Machine& machine, const Column&, Value value) {
                    Register& variable = machine.registers[where.register_index];
                    for (std::size_t i = 0; i < where.columns.size(); ++i)
                        variable.assign(machine.mask, where.columns[i], std::move(value.at(i)));
                    machine.operate(site, machine.mask.count() == variable.lanes
                                              ? 0
                                              : value.size() * machine.mask.group_items());
                }};
    std::vector<Part> parts = parts_of(module_, code.type);
    for (std::size_t i = 0; i < where.components.size(); ++i)
        parts[i].offset = where.components[i] * bytes_of(parts[i].scalar);
    for (Part& part : parts) part.offset += where.offset;
    return {[parts, site](Machine& machine, const Column& at) { return load(machine, site, at, parts); },
            [parts, site](Machine& machine, const Column& at, const Value& value) {
                store(machine, site, at, parts, value);
            }};
}

Evaluation Translator::read(const Code& code) {
    if (!is_place(code))
        return [columns = columns_within_operand(code), evaluate = expression(code.operands[0])](
                   Machine& machine) { return picked(evaluate(machine), columns); };
    const Place where = place(code);
    return [find = where.address, get = accessors(where, code).read](Machine& machine) {
        return get(machine, find ? find(machine) : Column());
    };
}

Evaluation Translator::address(const Code& code, bool is_accessed) {
    return [where = place(code.operands[0], is_accessed)](Machine& machine) {
        return Value{compute(
            machine.mask, [offset = where.offset](Bits start) { return start + offset; },
            where.address(machine))};
    };
}

Evaluation Translator::assignment(const Code& code) {
    const Place where = place(code.operands[0]);
    const Accessors access = assignments_.emplace_back(accessors(where, code.operands[0]));
    Evaluation evaluate = expression(code.operands[1]);
    assignments_.pop_back();
    return [find = where.address, put = access.write, evaluate = std::move(evaluate),
            gives_old = code.index == 1](Machine& machine) {
        Column at = find ? find(machine) : Column();
        machine.assigned_addresses.push_back(at);
        Value value = evaluate(machine);
        machine.assigned_addresses.pop_back();
        put(machine, at, value);
        return gives_old ? std::move(machine.old_value) : value;
    };
}

}  // namespace cleave::model
