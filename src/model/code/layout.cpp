#include "model/code/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cleave::model {
namespace {

using TypeKind = typed::Type::Kind;

/// Each scalar of a value takes a column, so this limits the memory that one value needs.
constexpr std::size_t max_parts = 1024;

void add_parts(const typed::Module& module, const typed::Type& type, std::size_t offset,
               std::vector<Part>& parts) {
    const auto add_row = [&](Scalar scalar, std::size_t count) {
        if (parts.size() + count > max_parts)
            throw Unsupported{fmt::format("a copy of more than {} numbers at once", max_parts)};
        for (const Part& part : parts_in_a_row(scalar, count))
            parts.push_back({offset + part.offset, scalar});
    };
    switch (type.kind) {
        case TypeKind::Void: return;
        case TypeKind::Number: return add_row(type.scalar, type.count);
        case TypeKind::Union:
            return type.bytes % 4 == 0 ? add_row(Scalar::Uint, type.bytes / 4)
                                       : add_row(Scalar::Uchar, type.bytes);
        case TypeKind::Struct:
            for (const typed::Field& field : type.fields)
                add_parts(module, module.types[field.type], offset + field.offset, parts);
            return;
        case TypeKind::Array:
            for (std::size_t i = 0; i < type.count && type.bytes > 0; ++i)
                add_parts(module, module.types[type.element], offset + i * module.types[type.element].bytes,
                          parts);
            return;
        default: return add_row(Scalar::Ulong, 1);
    }
}

bool has_array_or_union(const typed::Module& module, const typed::Type& type) {
    return type.is_array() || type.kind == TypeKind::Union ||
           std::ranges::any_of(type.fields, [&](const typed::Field& field) {
               return has_array_or_union(module, module.types[field.type]);
           });
}

}  // namespace

Scalar scalar_of(const typed::Type& type) {
    if (type.is_number() && type.scalar == Scalar::Half) throw Unsupported{"arithmetic on `half`"};
    return type.is_number() ? type.scalar : Scalar::Ulong;
}

std::size_t size_in_memory(const typed::Type& type) {
    return type.kind == TypeKind::Other ? sizeof(Bits) : std::max<std::size_t>(type.bytes, 1);
}

std::vector<Part> parts_of(const typed::Module& module, typed::TypeId type) {
    std::vector<Part> parts;
    add_parts(module, module.types[type], 0, parts);
    return parts;
}

const typed::Type& innermost_type(const typed::Module& module, typed::TypeId type) {
    while (module.types[type].is_array()) type = module.types[type].element;
    return module.types[type];
}

std::optional<std::size_t> fixed_component(const typed::Module& module, const typed::Expression& element) {
    const typed::Type& base = module.type_of(element.operands[0]);
    const auto index = element.operands[1].integer;
    if (base.is_vector() && index >= 0 && std::cmp_less(*index, base.count)) return *index;
    return std::nullopt;
}

std::vector<bool> variables_in_memory(const typed::Module& module, const typed::Function& function) {
    using Kind = typed::Expression::Kind;
    std::vector<bool> in_memory;
    in_memory.reserve(function.variables.size());
    for (const typed::Variable& variable : function.variables)
        in_memory.push_back(variable.is_local || has_array_or_union(module, module.types[variable.type]));
    for_each_expression(function.body, [&](const typed::Expression& code) {
        if (code.kind != Kind::Address && (code.kind != Kind::Element || fixed_component(module, code)))
            return;
        const auto is_within_operand = [&](const typed::Expression& part) {
            return part.kind == Kind::Member || part.kind == Kind::Swizzle ||
                   (part.kind == Kind::Element && !module.type_of(part.operands[0]).is_pointer());
        };
        const typed::Expression* whole = code.kind == Kind::Address ? code.operands.data() : &code;
        while (is_within_operand(*whole)) whole = whole->operands.data();
        if (whole->kind == Kind::Variable) in_memory[whole->index] = true;
    });
    return in_memory;
}

}  // namespace cleave::model
