#include "compiler/lanes/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "compiler/lanes/expressions.hpp"
#include "compiler/lanes/places.hpp"
#include "compiler/lanes/statements.hpp"

namespace cleave::lanes {
namespace {

constexpr std::size_t max_call_depth = 32, max_specialisations = 2000;

/// A helper is inlined unless its further copies would add more than this many operations. A driver's time to
/// build a kernel grows faster than the kernel does.
constexpr std::size_t max_inlined_weight = 500;

}  // namespace

const Specialisation& Program::specialise(const Specialisation::Key& key, typed::Position call) {
    if (const auto known = specialisations_.find(key); known != specialisations_.end()) return *known->second;
    if (being_written_.size() == max_call_depth || specialisations_.size() == max_specialisations)
        refuse(call, "this many nested calls");
    if (!being_written_.insert(key.function).second) refuse(call, "a function that calls itself");
    auto written = std::make_unique<Specialisation>(write_function(*this, key));
    being_written_.erase(key.function);

    // Two keys can give the same text, for example if the function turns out not to need its mask.
    for (const auto& [other_key, other] : specialisations_)
        if (other_key.function == key.function && other->definition == written->definition)
            written->name = other->name;
    if (written->name.empty()) written->name = unique_name(module_.functions[key.function].name);
    return *(specialisations_[key] = std::move(written));
}

std::vector<const Specialisation*> Program::with_callees(const std::vector<const Specialisation*>& entries) {
    std::vector<const Specialisation*> all;
    const std::function<void(const Specialisation*)> add = [&](const Specialisation* function) {
        if (std::ranges::count(all, function->name, &Specialisation::name) > 0) return;
        std::ranges::for_each(function->calls, add);
        all.push_back(function);
    };
    std::ranges::for_each(entries, add);
    return all;
}

std::string Program::source(const std::vector<const Specialisation*>& entries) const {
    const std::vector<const Specialisation*> all = with_callees(entries);
    std::map<std::string, std::size_t> call_counts;
    for (const Specialisation* caller : all)
        for (const Specialisation* callee : caller->calls) ++call_counts[callee->name];
    std::set<std::string> remembered;
    for (const Specialisation* function : all)
        remembered.insert(function->remembered.begin(), function->remembered.end());
    std::string text = definitions_;
    for (const std::string& definition : remembered) text += definition + '\n';
    for (const Specialisation* function : all) {
        const std::size_t copies = std::max<std::size_t>(call_counts[function->name], 1);
        const bool is_inlined =
            function->needs_inlining || (copies - 1) * function->weight <= max_inlined_weight;
        std::string definition = function->definition;
        definition.insert(definition.find('(', definition.find('\n')), function->name);
        definition.insert(definition.find('\n') + 1, is_inlined ? "INLINE " : "NOT_INLINED ");
        text += '\n' + definition;
    }
    return text;
}

std::string Program::declaration(typed::TypeId id, Layout layout, const std::string& name,
                                 typed::Position use) {
    const typed::Type& type = module_.types[id];
    const bool varies = layout.variation == Variation::Varying;
    const std::string named = name.empty() || name.starts_with('[') ? name : ' ' + name;
    if (type.is_array())
        return declaration(type.element, layout,
                           fmt::format("{}[{}]", name.starts_with('*') ? '(' + name + ')' : name, type.count),
                           use);
    if (type.is_pointer()) {
        const Layout target{layout.points_to_varying ? Variation::Varying : Variation::Uniform};
        if (module_.types[type.element].is_pointer()) refuse(use, "a pointer to a pointer");
        std::string pointer = declaration(type.element, target, '*' + name, use);
        if (type.space == typed::AddressSpace::Private) return pointer;
        return fmt::format("{} const {}", name_of(type.space), pointer);
    }
    if (type.is_record()) return record_name(id, varies, use) + named;
    if (type.kind == typed::Type::Kind::Void) return "void" + named;
    if (!type.is_number() || type.scalar == typed::Scalar::Half)
        refuse(use, fmt::format("the type `{}`", type.is_number() ? "half" : type.name));
    if (!varies) return name_of(type.scalar, type.count) + named;
    if (type.is_scalar()) return lanes_type(type.scalar) + named;

    const std::string vector = name_of(type.scalar, type.count) + "x16";
    if (type.scalar == typed::Scalar::Float && type.count <= 4)
        return vector + named;  // the header has these
    std::string components;
    for (std::size_t i = 0; i < type.count; ++i)
        components += (i == 0 ? "" : ", ") + component_name(i, type.count);
    const std::string own = vector + options_.suffix;
    return define_once(own, fmt::format("typedef struct {{ {} {}; }} {};", lanes_type(type.scalar),
                                        components, own)) +
           named;
}

std::string Program::record_name(typed::TypeId id, bool varies, typed::Position use) {
    const typed::Type& type = module_.types[id];
    if (type.is_built_in && varies)
        refuse(use, fmt::format("a choice of `{}` that differs between pixels", type.name));
    if (type.is_built_in) return type.name;
    if (const auto known = records_.find({id, varies}); known != records_.end()) return known->second;
    const bool is_union = type.kind == typed::Type::Kind::Union;
    if (type.has_own_layout) refuse(use, "a struct that is packed or aligned");
    if (is_union && varies && !common_scalar_bytes(id)) refuse(use, "a union of numbers that differ in size");
    std::string fields;
    for (const typed::Field& field : type.fields) {
        const typed::Type* inner = &module_.types[field.type];
        while (inner->is_array()) inner = &module_.types[inner->element];
        if (inner->is_pointer() && (varies || inner->space == typed::AddressSpace::Private ||
                                    module_.types[inner->element].is_record()))
            refuse(use, "a pointer in a struct");
        fields += fmt::format("    {};\n", declaration(field.type,
                                                       {varies && can_vary(field.type) ? Variation::Varying
                                                                                       : Variation::Uniform},
                                                       field.name, use));
    }
    const std::string name =
        unique_name((type.name.empty() ? "Unnamed" : type.name) + (varies ? "_x16" : ""));
    definitions_ += fmt::format("\ntypedef {} {{\n{}}} {};\n", is_union ? "union" : "struct", fields, name);
    return records_[{id, varies}] = name;
}

std::string Program::constant(std::size_t index) {
    if (const auto known = constants_.find(index); known != constants_.end()) return known->second;
    const typed::Constant& given = module_.constants[index];
    if (module_.types[given.type].is_pointer()) refuse(given.value.position, "a constant pointer");
    const typed::Function none;
    FunctionFacts facts;
    FunctionWriter writer(*this, none, facts);
    const std::string value = initialiser(writer, evaluate(writer, given.value), false),
                      name = unique_name(given.name);
    if (!writer.take_lines().empty()) refuse(given.value.position, "a constant that is computed");
    const std::string declared = declaration(given.type, {}, name, given.value.position);
    definitions_ += fmt::format("\nconstant {} = {};\n", declared, value);
    return constants_[index] = name;
}

std::string Program::gather(typed::Scalar scalar, typed::AddressSpace space) {
    const std::string name = fmt::format("gather_{}_{}{}", name_of(space), name_of(scalar), options_.suffix);
    return define_once(name, fmt::format("DEFINE_{}GATHER({}, {}, {})", bytes_of(scalar) == 4 ? "WORD_" : "",
                                         name, name_of(space), name_of(scalar)));
}

std::string Program::scatter(typed::Scalar scalar) {
    const std::string name = fmt::format("scatter_{}{}", name_of(scalar), options_.suffix);
    return define_once(name, fmt::format("DEFINE_SCATTER({}, {})", name, name_of(scalar)));
}

bool Program::can_vary(typed::TypeId id) const {
    const typed::Type& type = module_.types[id];
    return type.is_array() ? can_vary(type.element) : !type.is_built_in;
}

std::optional<std::size_t> Program::common_scalar_bytes(typed::TypeId id) const {
    const typed::Type& type = module_.types[id];
    if (type.is_array()) return common_scalar_bytes(type.element);
    if (type.is_number())
        return type.count == 3 || type.scalar == typed::Scalar::Bool ? std::nullopt
                                                                     : std::optional(bytes_of(type.scalar));
    if (type.fields.empty() || type.is_built_in || type.has_own_layout) return std::nullopt;
    const auto first = common_scalar_bytes(type.fields[0].type);
    const auto fits = [&](const typed::Field& field) {
        const bool may_be_padded =
            type.kind == typed::Type::Kind::Struct && field.type != type.fields[0].type &&
            !(module_.types[field.type].is_scalar() && module_.types[type.fields[0].type].is_scalar());
        return !may_be_padded && common_scalar_bytes(field.type) == first;
    };
    return std::ranges::all_of(type.fields, fits) ? first : std::nullopt;
}

void Program::refuse(typed::Position position, std::string_view what) const {
    throw Obstacle(module_.location_of(position), "{}", what);
}

std::string Program::unique_name(const std::string& stem) {
    std::string name = stem + options_.suffix;
    for (int copy = 2; !names_.insert(name).second; ++copy)
        name = fmt::format("{}_{}{}", stem, copy, options_.suffix);
    return name;
}

std::string Program::define_once(std::string name, const std::string& definition) {
    if (names_.insert(name).second) definitions_ += definition + '\n';
    return name;
}

}  // namespace cleave::lanes
