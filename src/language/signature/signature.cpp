#include "language/signature/signature.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace cleave {
namespace {

struct SuppliedArgument {
    std::string_view name;
    Pass::Binding::Role role;
};
constexpr std::array<SuppliedArgument, 6> supplied{{{"x", Pass::Binding::X},
                                                    {"y", Pass::Binding::Y},
                                                    {"width", Pass::Binding::Width},
                                                    {"height", Pass::Binding::Height},
                                                    {"time", Pass::Binding::Time},
                                                    {"frame", Pass::Binding::Frame}}};

}  // namespace

bool is_integer(const typed::Argument& argument) {
    return !argument.points_into && is_in_word_list(argument.type, "int uint short ushort long ulong");
}

std::optional<Pass::Binding> supplied_binding(const typed::Argument& argument, bool is_plain) {
    using Binding = Pass::Binding;
    const auto* known = std::ranges::find(supplied, argument.name, &SuppliedArgument::name);
    if (known == supplied.end()) return std::nullopt;
    const bool is_int = argument.is("int") || argument.is("uint");
    const bool is_position = known->role == Binding::X || known->role == Binding::Y;
    if (is_position && !is_plain && !is_int)
        throw Error(argument.origin, "'{}' must be an int", argument.name);
    const bool is_size = known->role == Binding::Width || known->role == Binding::Height;
    const bool fits = known->role == Binding::Time
                          ? argument.is("float")
                          : is_int || (is_size && is_integer(argument) && !argument.comment.starts_with('='));
    return fits && !(is_plain && is_position) ? std::optional(Binding{known->role}) : std::nullopt;
}

Pass::Binding add_input(Pass& pass, const typed::Argument& argument) {
    pass.inputs.push_back(argument.name);
    return {Pass::Binding::Input, pass.inputs.size() - 1};
}

Pass::Binding add_parameter(Pass& pass, const typed::Argument& argument, const Strings& tables) {
    typed::Argument uncommented = argument;
    uncommented.comment.clear();
    pass.parameters.push_back(parameter_of(uncommented, tables));
    // The comment may be ordinary prose, so one that cannot be parsed is only a warning.
    try {
        pass.parameters.back() = parameter_of(argument, tables);
    } catch (const Error& error) {
        pass.warnings.push_back(warning_at(argument.origin, "ignoring the comment on " + error.message()));
    }
    return {Pass::Binding::Parameter, pass.parameters.size() - 1};
}

void bind_pixel_function(Pass& pass, std::string_view member, const Strings& tables) {
    const typed::Function& function = pass.function();
    for (const typed::Argument& argument : function.arguments) {
        if (argument.points_into)
            throw Error(argument.origin,
                        "a pixel stage cannot take the pointer '{}'; use an Image or Weights", argument.name);
        const auto binding =
            argument.is("Image") ? add_input(pass, argument) : supplied_binding(argument, false);
        pass.bindings.push_back(binding ? *binding : add_parameter(pass, argument, tables));
    }
    const typed::Type& result = pass.module->types[function.result];
    const bool has_members =
        result.kind == typed::Type::Kind::Struct && !result.is_built_in && !result.fields.empty();
    for (const typed::Field& each :
         has_members ? result.fields : std::vector<typed::Field>{{.type_name = function.result_name}}) {
        if (!format_named(each.type_name) && each.type_name != "Pixel")
            throw Error(function.origin,
                        "a stage returns Pixel, float, float2, float3, float4, Data4, Rgba8, int or uint, or "
                        "a struct of those, not {}",
                        each.type_name);
        if (!pass.member.empty() || (!member.empty() && each.name != member)) continue;
        pass.member = each.name;
        pass.returns = format_named(each.type_name);
    }
    if (pass.inputs.empty() && (!pass.returns || std::ranges::any_of(pass.parameters, &Parameter::is_limit)))
        throw Error(function.origin, "Pixel, RangeMin and RangeMax follow an Image, and '{}' takes none",
                    pass.name);
}

}  // namespace cleave
