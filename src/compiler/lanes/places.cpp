#include "compiler/lanes/places.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "compiler/lanes/operators.hpp"

namespace cleave::lanes {
namespace {

constexpr std::string_view varying_image = "a choice of `Image` that differs between pixels";

std::size_t scalar_count(const FunctionWriter& writer, typed::TypeId id) {
    const typed::Type& type = writer.type(id);
    if (!type.is_record()) return type.count * (type.is_array() ? scalar_count(writer, type.element) : 1);
    std::size_t count = 0;
    for (const typed::Field& field : type.fields) {
        const std::size_t part = scalar_count(writer, field.type);
        count = type.kind == typed::Type::Kind::Union ? std::max(count, part) : count + part;
    }
    return count;
}

std::string offsets_name(const FunctionWriter& writer, std::size_t pointer) {
    return writer.name_of_variable(pointer) + "__offsets";
}

Code with_text(Code code, std::string text) {
    code.text = std::move(text);
    code.precedence = Postfix;
    return code;
}

void add_offsets(FunctionWriter& writer, Target& target, const Code& index, const std::string& element) {
    const Code bytes =
        binary("*", widened(converted(index, typed::Scalar::Int)),
               {fmt::format("(int)sizeof({})", element), typed::Scalar::Int, Variation::Uniform, Prefix});
    target.offsets = writer.copied(target.offsets ? binary("+", *target.offsets, bytes) : bytes, "offsets");
}

/// Returns the element of an array or a pointer, given as text. `place` says where that array is.
Place indexed(FunctionWriter& writer, Place place, const Code& array, const Code& index,
              typed::TypeId element) {
    place.type = element;
    place.object = {fmt::format("{}[{}]", array.at(Postfix), index.is_uniform() ? index.text : "0")};
    if (!index.is_uniform()) add_offsets(writer, place.target, index, place.object.text);
    return place;
}

std::vector<std::size_t> selected_components(const FunctionWriter& writer, const Place& place) {
    std::vector<std::size_t> all(writer.type(place.type).count);
    std::iota(all.begin(), all.end(), 0);
    return place.swizzle.empty() ? all : place.swizzle;
}

/// Returns the text of some components of a number whose address is the same in every lane.
Code components_text(const FunctionWriter& writer, const Place& place,
                     const std::vector<std::size_t>& components) {
    const typed::Type& type = writer.type(place.type);
    Code code{place.object.text, type.scalar, place.target.variation, place.object.precedence};
    if (type.is_scalar() || components.empty()) return code;
    std::string names = type.count > 4 ? "s" : "";
    for (const std::size_t component : components) names += component_name(component, type.count).back();
    return with_text(code, fmt::format("{}.{}", code.at(Postfix), names));
}

/// The type in which a scalar lies in memory, and the arguments that say where each lane's is.
struct ScatteredScalar {
    typed::Scalar stored;
    std::string arguments;
};

ScatteredScalar scattered(FunctionWriter& writer, const Place& place, std::size_t component,
                          const Code& mask) {
    const typed::Scalar scalar = writer.type(place.type).scalar;
    const bool varies = place.target.variation == Variation::Varying;
    const typed::Scalar stored = scalar != typed::Scalar::Bool ? scalar
                                 : varies                      ? typed::Scalar::Int
                                                               : typed::Scalar::Uchar;
    const auto bytes = static_cast<std::int64_t>(bytes_of(stored));
    Code offsets = *place.target.offsets;
    if (varies)
        offsets = binary(
            "+", offsets,
            binary("*", {"EACH_LANE", typed::Scalar::Int, Variation::Varying}, integer_literal(bytes)));
    if (component > 0)
        offsets =
            binary("+", offsets,
                   integer_literal(static_cast<std::int64_t>(component * (varies ? lane_count : 1)) * bytes));
    ++writer.written.weight;
    writer.written.headers.insert("scattered.h");
    return {stored, fmt::format("&{}, {}, {}", place.object.at(Prefix), offsets.text, mask.text)};
}

Code gathered(FunctionWriter& writer, const Place& place, std::size_t component) {
    const auto [stored, arguments] = scattered(writer, place, component, writer.mask_or_all());
    const Code loaded{fmt::format("{}({})", writer.program.gather(stored, place.space), arguments), stored,
                      Variation::Varying};
    return converted(writer.copied(loaded), writer.type(place.type).scalar);
}

/// Copies an array or a struct one number at a time, since its two copies may be stored differently.
void copy_parts(FunctionWriter& writer, const Place& to, const Place& from, const std::optional<Code>& mask) {
    const typed::Type& type = writer.type(to.type);
    if (type.is_array()) {
        const Code index{writer.fresh_name("i")};
        writer.add_block(fmt::format("for (int {0} = 0; {0} < {1}; ++{0})", index.text, type.count),
                         writer.lines_of([&] {
                             copy_parts(writer, element_place(writer, to, index, type.element),
                                        element_place(writer, from, index, type.element), mask);
                         }));
    } else if (type.is_record() && !type.is_built_in) {
        const auto largest = std::ranges::max_element(
            type.fields, {}, [&](const typed::Field& field) { return scalar_count(writer, field.type); });
        for (std::size_t i = 0; i < type.fields.size(); ++i)
            if (type.kind == typed::Type::Kind::Struct || &type.fields[i] == &*largest)
                copy_parts(writer, member_place(writer, to, i), member_place(writer, from, i), mask);
    } else {
        store(writer, to, load(writer, from, from.type), mask);
    }
}

/// Returns whether the code could read the place, by its name or through a pointer.
bool may_read(const FunctionWriter& writer, const Code& code, const Place& place) {
    const auto has = [&](std::string_view text) { return code.text.find(text) != std::string::npos; };
    return place.is_behind_pointer || has("[") || has("->") ||
           (place.target.variable && has(writer.name_of_variable(*place.target.variable)));
}

/// Returns an assignment as people write it, with `+=` or `++` where those fit.
std::string assignment_text(const std::string& place, const Code& value) {
    const std::size_t operation = place.size() + 1;
    const bool updates = value.precedence == Sum && value.text.starts_with(place + ' ') &&
                         (value.text[operation] == '+' || value.text[operation] == '-');
    const std::string change = updates ? value.text.substr(operation + 2) : "";
    // Further terms would be added in another order.
    if (!updates || change.find(" + ") != std::string::npos || change.find(" - ") != std::string::npos)
        return fmt::format("{} = {};", place, value.text);
    if (change == "1" && place.find(' ') == std::string::npos)
        return fmt::format("{0}{0}{1};", value.text[operation], place);
    return fmt::format("{} {}= {};", place, value.text[operation], change);
}

void store_components(FunctionWriter& writer, const Place& place, const Value& value,
                      const std::optional<Code>& mask) {
    const std::vector<std::size_t> components = selected_components(writer, place);
    // The parts may be computed from the object that they replace, as in `c = c.zyx`, so all are computed
    // first.
    if (writer.type(place.type).is_vector() && place.swizzle.empty() && !mask && !place.target.offsets) {
        const std::string text = whole_value(writer, value, true);
        return writer.add(fmt::format("{} = {};", place.object.text, text));
    }
    std::vector<Code> parts = components_of(writer, value);
    for (std::size_t i = 1; i < parts.size(); ++i)
        if (may_read(writer, parts[i], place)) parts[i] = writer.copied(parts[i]);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (place.target.offsets) {
            const auto [stored, arguments] =
                scattered(writer, place, components[i], mask.value_or(writer.mask_or_all()));
            writer.add(fmt::format("{}({}, {});", writer.program.scatter(stored), arguments,
                                   widened(parts[i]).text));
            continue;
        }
        const Code old = components_text(writer, place, {components[i]});
        writer.add(assignment_text(old.text, mask ? blend(*mask, parts[i], old) : widened(parts[i])));
    }
}

/// Makes two pointers that may be equal agree on how their objects are stored.
void unify_targets(FunctionWriter& writer, std::size_t pointer, const Target& target) {
    if (writer.facts.variables[pointer].points_to_varying)
        make_varying(writer, target);
    else if (target.variation == Variation::Varying)
        make_varying(writer, {.variable = pointer});
}

void widen_variable(FunctionWriter& writer, std::size_t variable, Variation needed) {
    Variation& variation = writer.facts.variables[variable].variation;
    writer.facts.have_changed |= join(variation, needed) != variation;
    variation = join(variation, needed);
}

void assign_pointer(FunctionWriter& writer, const Place& place, const Value& value) {
    const auto variable = place.target.variable;
    if (!variable || place.is_behind_pointer || writer.function.variables[*variable].type != place.type) {
        if (value.target.offsets || writer.must_spare_lanes(place) ||
            writer.type(place.type).space == typed::AddressSpace::Private)
            writer.refuse("a pointer in a struct or an array");
        return writer.add(fmt::format("{} = {};", place.object.text, value.code().text));
    }
    unify_targets(writer, *variable, value.target);
    const bool spares_lanes = writer.must_spare_lanes(place),
               moves_base = value.code().text != place.object.text;
    if (spares_lanes || value.target.offsets) widen_variable(writer, *variable, Variation::Varying);
    if (spares_lanes && moves_base && !writer.facts.have_changed)
        writer.refuse("a pointer that is set differently for different pixels");
    if (moves_base) writer.add(fmt::format("{} = {};", place.object.text, value.code().text));
    if (writer.facts.variables[*variable].variation == Variation::Uniform) return;
    const Code old{offsets_name(writer, *variable), typed::Scalar::Int, Variation::Varying};
    const Code offsets = value.target.offsets.value_or(integer_literal(0));
    writer.add(fmt::format("{} = {};", old.text,
                           (spares_lanes ? blend(*writer.mask(), offsets, old) : offsets).text));
}

}  // namespace

Place variable_place(FunctionWriter& writer, std::size_t variable) {
    const typed::TypeId type = writer.function.variables[variable].type;
    const Variation variation =
        writer.type(type).is_pointer() ? Variation::Uniform : writer.facts.variables[variable].variation;
    return {type, {writer.name_of_variable(variable)}, {variation, std::nullopt, variable}};
}

Place member_place(FunctionWriter& writer, Place record, std::size_t field) {
    const typed::Field& member = writer.type(record.type).fields[field];
    const std::string object = record.object.at(Postfix);
    const bool has_arrow = record.is_behind_pointer && object.ends_with("[0]");
    record.object = {has_arrow ? object.substr(0, object.size() - 3) + "->" + member.name
                               : object + '.' + member.name};
    record.type = member.type;
    if (!writer.program.can_vary(member.type)) {
        if (record.target.offsets) writer.refuse(varying_image);
        record.target.variation = Variation::Uniform;
    }
    return record;
}

Place element_place(FunctionWriter& writer, Place array_or_vector, const Code& index, typed::TypeId element) {
    Code array = array_or_vector.object;
    if (writer.type(array_or_vector.type).is_vector()) {
        if (!array_or_vector.swizzle.empty()) writer.refuse("an index into a swizzle");
        array = {fmt::format("({} {})&{}", name_of(array_or_vector.space),
                             writer.declaration(element, {array_or_vector.target.variation}, "*"),
                             array.at(Prefix)),
                 {},
                 {},
                 Prefix};
    }
    return indexed(writer, std::move(array_or_vector), array, index, element);
}

Place pointed_place(FunctionWriter& writer, const Value& pointer, const Code& index) {
    const typed::Type& type = writer.type(pointer.type);
    return indexed(writer, {.target = pointer.target, .space = type.space, .is_behind_pointer = true},
                   pointer.code(), index, type.element);
}

Place temporary(FunctionWriter& writer, typed::TypeId type, Variation variation, const std::string& stem) {
    const std::string name = writer.fresh_name(stem);
    writer.add(writer.declaration(type, {variation}, name) +
               (variation == Variation::Varying ? " = {};" : ";"));
    return {type, {name}, {variation}};
}

Place place_holding(FunctionWriter& writer, const Value& value) {
    const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
    const std::string& object = value.parts.size() == 1 ? value.code().text : value.whole;
    if (!object.empty() && std::ranges::all_of(object, is_in_name) && !writer.type(value.type).is_scalar())
        return {value.type, {object}, {value.variation()}};
    const std::string name = writer.fresh_name("t"),
                      first = initialiser(writer, value, value.variation() == Variation::Varying);
    writer.add(fmt::format("{} = {};", writer.declaration(value.type, {value.variation()}, name), first));
    return {value.type, {name}, {value.variation()}};
}

Value address_of(FunctionWriter& writer, const Place& place, typed::TypeId pointer) {
    if (writer.type(place.type).is_pointer()) writer.refuse("a pointer to a pointer");
    if (place.target.variation.is_patterned()) make_varying(writer, place.target);
    const std::string& object = place.object.text;
    return {.type = pointer,
            .parts = {object.ends_with("[0]") ? Code{object.substr(0, object.size() - 3)}
                                              : Code{'&' + place.object.at(Prefix), {}, {}, Prefix}},
            .target = place.target};
}

Value moved_pointer(FunctionWriter& writer, Value pointer, const Code& elements) {
    if (elements.is_uniform() && !pointer.target.offsets)
        pointer.parts = {binary("+", pointer.code(), elements)};
    else
        add_offsets(writer, pointer.target, elements, '*' + pointer.code().at(Prefix));
    return pointer;
}

Value load(FunctionWriter& writer, const Place& place, typed::TypeId type) {
    const typed::Type& whole = writer.type(place.type);
    Value value{type};
    if (whole.is_pointer()) {
        value.parts = {place.object};
        const auto variable = place.target.variable;
        if (variable && !place.is_behind_pointer && writer.function.variables[*variable].type == place.type) {
            const Layout layout = writer.facts.variables[*variable];
            value.target = {layout.points_to_varying ? Variation::Varying : Variation::Uniform, std::nullopt,
                            variable};
            if (layout.variation == Variation::Varying)
                value.target.offsets = {offsets_name(writer, *variable), typed::Scalar::Int,
                                        Variation::Varying};
        } else if (place.target.offsets || place.target.variation != Variation::Uniform ||
                   whole.space == typed::AddressSpace::Private) {
            writer.refuse("a pointer in a struct or an array");
        }
    } else if (!whole.is_number()) {
        const Place source = place.target.offsets ? temporary(writer, type, Variation::Varying) : place;
        if (place.target.offsets) copy_parts(writer, source, place, std::nullopt);
        value.parts = {{source.object.text, {}, source.target.variation, source.object.precedence}};
    } else if (place.target.variation != Variation::Varying && !place.target.offsets) {
        value.parts = {components_text(writer, place, place.swizzle)};
    } else {
        for (const std::size_t component : selected_components(writer, place))
            value.parts.push_back(place.target.offsets ? gathered(writer, place, component)
                                                       : components_text(writer, place, {component}));
        if (whole.is_vector() && place.swizzle.empty() && !place.target.offsets)
            value.whole = place.object.text;
    }
    return value;
}

void store(FunctionWriter& writer, const Place& place, const Value& value, const std::optional<Code>& mask) {
    const typed::Type& type = writer.type(place.type);
    const bool varies = place.target.variation == Variation::Varying;
    if (type.is_pointer()) return assign_pointer(writer, place, value);
    if (type.is_built_in && mask) writer.refuse(varying_image);
    if (type.is_number() && varies) return store_components(writer, place, value, mask);
    if (type.is_array() || mask || place.target.offsets ||
        (varies && !value.is_list() && value.variation() != Variation::Varying))
        return copy_parts(writer, place, place_holding(writer, value), mask);
    if (type.is_number())
        return writer.add(assignment_text(components_text(writer, place, place.swizzle).text, value.code()));
    const std::string text = whole_value(writer, value, varies);
    writer.add(fmt::format("{} = {};", place.object.text, text));
}

void assign(FunctionWriter& writer, const Place& place, const Value& value) {
    if (place.space != typed::AddressSpace::Private) writer.refuse("a store to memory that pixels share");
    if (writer.type(place.type).is_pointer()) return assign_pointer(writer, place, value);
    const bool spares_lanes = writer.must_spare_lanes(place);
    if (!spares_lanes && place.target.variable && value.variation().has_pattern_of(place.target.variation)) {
        widen_variable(writer, *place.target.variable, value.variation());
    } else if (spares_lanes || place.target.offsets || value.variation() != place.target.variation) {
        make_varying(writer, place.target);
        if (place.target.variation != Variation::Varying) return;  // the function will be written again
    }
    store(writer, place, value, spares_lanes ? writer.mask() : std::nullopt);
}

void declare(FunctionWriter& writer, std::size_t variable, const std::optional<Value>& value) {
    const typed::TypeId type = writer.function.variables[variable].type;
    const std::string& name = writer.name_of_variable(variable);
    const bool is_pointer = writer.type(type).is_pointer();
    const Variation needed = value ? value->variation() : Variation::Uniform;
    const Layout first{needed, is_pointer && value && value->target.variation == Variation::Varying};
    Layout& layout = writer.facts.variables.try_emplace(variable, first).first->second;
    layout.variation = join(layout.variation, needed);
    const bool varies = layout.variation == Variation::Varying;
    if (varies && !is_pointer) writer.written.own_scalars += scalar_count(writer, type);
    writer.require_room_on_stack();
    if (is_pointer && value) unify_targets(writer, variable, value->target);

    const std::string text = value ? " = " + initialiser(writer, *value, varies && !is_pointer) : "";
    // Zeros keep the lanes that are off from holding anything undefined. They would cost too much in a large
    // array.
    constexpr std::size_t max_zeroed_scalars = 32;
    const bool is_zeroed =
        !value && varies && !is_pointer && scalar_count(writer, type) <= max_zeroed_scalars;
    writer.add(writer.declaration(type, layout, name) + (is_zeroed ? " = {}" : text) + ';');
    if (is_pointer && varies)
        writer.add(fmt::format("int16 {} = {};", offsets_name(writer, variable),
                               value && value->target.offsets ? value->target.offsets->text : "0"));
}

void make_varying(FunctionWriter& writer, const Target& target) {
    if (target.variation == Variation::Varying) return;
    if (!target.variable) writer.refuse("a store to an object that has no name");
    if (!writer.type(writer.function.variables[*target.variable].type).is_pointer())
        widen_variable(writer, *target.variable, Variation::Varying);
    else if (!std::exchange(writer.facts.variables[*target.variable].points_to_varying, true))
        writer.facts.have_changed = true;
    // The variable varied already, so the target is a part of it that cannot.
    if (!writer.facts.have_changed) writer.refuse(varying_image);
}

std::vector<Code> components_of(FunctionWriter& writer, const Value& number, std::size_t count) {
    const typed::Type& type = writer.type(number.type);
    if (type.is_scalar()) return {count, count > 1 ? writer.named(number.code()) : number.code()};
    if (number.parts.size() > 1) return number.parts;
    if (number.filling) return {type.count, writer.named(*number.filling)};
    const Place whole = place_holding(writer, number);
    std::vector<Code> components(type.count);
    for (std::size_t i = 0; i < type.count; ++i) components[i] = components_text(writer, whole, {i});
    return components;
}

std::string initialiser(FunctionWriter& writer, const Value& value, bool varies) {
    const typed::Type& type = writer.type(value.type);
    const auto in_braces = [](const Strings& items) { return fmt::format("{{{}}}", fmt::join(items, ", ")); };
    if (value.is_list()) {
        Strings items = strings_of(value.members, [&](const Value& member) {
            if (writer.type(member.type).is_pointer() &&
                (varies || writer.type(member.type).space == typed::AddressSpace::Private))
                writer.refuse("a pointer in a struct or an array");
            const bool can_vary = writer.program.can_vary(member.type);
            if (!can_vary && member.variation() != Variation::Uniform) writer.refuse(varying_image);
            return initialiser(writer, member, varies && can_vary);
        });
        if (type.kind == typed::Type::Kind::Union && !items.empty())
            items[0] = fmt::format(".{} = {}", type.fields[value.union_field].name, items[0]);
        return in_braces(items);
    }
    if (!varies || (value.parts.size() == 1 && value.code().is_varying())) return value.code().text;
    if (type.is_scalar()) return widened(value.code()).text;
    if (!value.whole.empty()) return value.whole;
    if (type.is_vector())
        return in_braces(
            strings_of(components_of(writer, value), [](const Code& part) { return widened(part).text; }));
    const Place from = place_holding(writer, value), copy = temporary(writer, value.type, Variation::Varying);
    copy_parts(writer, copy, from, std::nullopt);
    return copy.object.text;
}

std::string whole_value(FunctionWriter& writer, const Value& value, bool varies) {
    std::string text = initialiser(writer, value, varies);
    if (!text.starts_with('{')) return text;
    return fmt::format("({}){}",
                       writer.declaration(value.type, {varies ? Variation::Varying : Variation::Uniform}, ""),
                       text);
}

}  // namespace cleave::lanes
