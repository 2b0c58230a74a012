#include "language/pass.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/error.hpp"

namespace cleave {
namespace {

using Binding = Pass::Binding;

constexpr std::array<std::string_view, 5> type_names{"float", "float4", "Rgba8", "int", "uint"};

struct KnownArgument {
    std::string_view name;
    Binding::Role role;
};
constexpr std::array<KnownArgument, 6> supplied{{{"x", Binding::X},
                                                 {"y", Binding::Y},
                                                 {"width", Binding::Width},
                                                 {"height", Binding::Height},
                                                 {"time", Binding::Time},
                                                 {"frame", Binding::Frame}}};

bool is_int(const FunctionArgument& argument) {
    return argument.plain_type() == "int" || argument.plain_type() == "uint";
}

/// Returns the binding for a value that the engine supplies, if the argument's name and type ask for one.
std::optional<Binding> supplied_binding(const FunctionArgument& argument, bool plain) {
    const auto* known = std::ranges::find(supplied, argument.name, &KnownArgument::name);
    if (known == supplied.end()) return std::nullopt;
    const bool is_position = known->role == Binding::X || known->role == Binding::Y;
    if (is_position && !plain && !is_int(argument))
        throw Error(argument.origin, "'{}' must be an int", argument.name);
    const bool fits = known->role == Binding::Time ? argument.plain_type() == "float" : is_int(argument);
    return fits && !(plain && is_position) ? std::optional(Binding{known->role}) : std::nullopt;
}

Binding add_input(Pass& pass, const FunctionArgument& argument) {
    pass.inputs.push_back(argument.name);
    return {Binding::Input, pass.inputs.size() - 1};
}

Binding add_parameter(Pass& pass, const FunctionArgument& argument, const Strings& tables) {
    FunctionArgument uncommented = argument;
    uncommented.comment.clear();
    pass.parameters.push_back(parameter_of(uncommented, tables));
    // The comment may be ordinary prose, so one that cannot be parsed is only a warning.
    try {
        pass.parameters.back() = parameter_of(argument, tables);
    } catch (const Error& error) {
        pass.warnings.push_back(warning_at(argument.origin, "ignoring the comment on " + error.message()));
    }
    return {Binding::Parameter, pass.parameters.size() - 1};
}

void read_pixel_function(Pass& pass, const Function& function, const Strings& tables) {
    for (const FunctionArgument& argument : function.arguments) {
        const auto binding =
            argument.has("Image") ? add_input(pass, argument) : supplied_binding(argument, false);
        pass.bindings.push_back(binding ? *binding : add_parameter(pass, argument, tables));
    }
    pass.returns = format_named(function.words.back());
    if (!pass.returns && function.words.back() != "Pixel")
        throw Error(function.origin, "a stage returns Pixel, float, float4 or Rgba8, not {}",
                    function.words.back());
    if (pass.inputs.empty() && (!pass.returns || std::ranges::any_of(pass.parameters, &Parameter::is_limit)))
        throw Error(function.origin, "Pixel, RangeMin and RangeMax follow an Image, and '{}' takes none",
                    pass.name);
}

Binding add_scratch(Pass& pass, const FunctionArgument& argument) {
    const std::string type = argument.plain_type();
    const Parameter element =
        parameter_of({{type.substr(0, type.find(' '))}, argument.name, "", argument.origin}, {});
    pass.scratch.push_back(
        {argument.name, element.scalar.bytes * std::bit_ceil(element.components), argument.has("local")});
    return {Binding::Scratch, pass.scratch.size() - 1};
}

bool holds_floats(const FunctionArgument& argument) {
    return argument.has("image2d_t") || argument.has("float") || argument.has("float4");
}

bool is_written(const FunctionArgument& argument) {
    return argument.has("image2d_t") ? argument.has("write_only")
                                     : argument.has("*") && !argument.points_to_const();
}

Format format_of(const FunctionArgument& argument) {
    const std::string type = argument.plain_type();
    return type == "int *"         ? Format::Int
           : type == "uint *"      ? Format::Uint
           : argument.has("float") ? Format::Float
                                   : Format::Float4;
}

/// Binds an image or a pointer as a picture, a list of numbers, or scratch memory. A pointer to integers is
/// the output only if the kernel writes no floats.
Binding add_memory(Pass& pass, const FunctionArgument& argument, bool writes_floats, const Strings& tables) {
    const bool is_image = argument.has("image2d_t"), writes = is_written(argument);
    const Pass::PictureForm form{format_of(argument), is_image ? Storage::Image : Storage::Packed};
    const bool holds_pixels =
        holds_floats(argument) || (is_integer_format(form.format) && !(writes && writes_floats));
    if (!is_image && !writes &&
        ((argument.has("constant") && !argument.has("float4")) || argument.comment.starts_with('=')))
        return add_parameter(pass, argument, tables);
    if (!is_image && writes && (argument.has("local") || pass.output || !holds_pixels))
        return add_scratch(pass, argument);
    if (argument.has("read_write") || !holds_pixels)
        throw Error(
            argument.origin,
            "cannot supply '{}'; pictures are read_only or write_only image2d_t, or global pointers to "
            "float, float4, int or uint",
            argument.name);
    if (writes && pass.output)
        throw Error(argument.origin, "'{}' would be a second output; if it is an input, make it read_only",
                    argument.name);
    if (writes) {
        pass.output = form;
        pass.returns = is_integer_format(form.format) ? Format::Float : form.format;
        return {Binding::Output};
    }
    pass.input_forms.push_back(form);
    return add_input(pass, argument);
}

/// Returns the binding for an argument called `NAME_width` or `NAME_height`, where NAME is an earlier input.
std::optional<Binding> input_size_binding(const Pass& pass, const FunctionArgument& argument) {
    for (std::size_t i = 0; i < pass.inputs.size() && is_int(argument); ++i) {
        if (argument.name == pass.inputs[i] + "_width") return Binding{Binding::InputWidth, i};
        if (argument.name == pass.inputs[i] + "_height") return Binding{Binding::InputHeight, i};
    }
    return std::nullopt;
}

void read_kernel(Pass& pass, const Function& function, const Strings& tables) {
    const bool writes_floats = std::ranges::any_of(function.arguments, [](const FunctionArgument& argument) {
        return holds_floats(argument) && is_written(argument) && !argument.has("local");
    });
    for (const FunctionArgument& argument : function.arguments) {
        const bool follows_output = !pass.bindings.empty() && pass.bindings.back().role == Binding::Output;
        auto binding = argument.has("image2d_t") || argument.has("*")
                           ? add_memory(pass, argument, writes_floats, tables)
                           : supplied_binding(argument, true);
        if (!binding) binding = input_size_binding(pass, argument);
        // FFmpeg's example kernels call the frame number `index`, and FFmpeg also passes it to a signed int.
        const bool is_frame = (argument.plain_type() == "uint" && !argument.comment.starts_with("= @")) ||
                              (is_int(argument) && argument.name == "index" && argument.comment.empty());
        if (!binding && follows_output && is_frame) binding = Binding{Binding::Frame};
        if (argument.has("sampler_t")) binding = Binding{Binding::Sampler};
        if (argument.has("bool"))
            throw Error(argument.origin, "a kernel cannot take a bool; `int {}  // = off` gives a tick box",
                        argument.name);
        pass.bindings.push_back(binding ? *binding : add_parameter(pass, argument, tables));
    }
    if (const Strings& group = function.group_size; !group.empty())
        pass.launch_settings.group_size = {{{group[0], function.origin}, {group[1], function.origin}}};
    if (!pass.output)
        throw Error(function.origin,
                    "'{}' has no output; give it a write_only image2d_t, a global float* or a global float4*",
                    pass.name);
}

}  // namespace

std::string type_name(Format format) {
    return std::string(type_names.at(static_cast<std::size_t>(format)));
}

std::optional<Format> format_named(std::string_view type) {
    const auto* found = std::ranges::find(type_names, type);
    const auto format = static_cast<Format>(found - type_names.begin());
    return found == type_names.end() || is_integer_format(format) ? std::nullopt : std::optional(format);
}

std::size_t pixel_bytes(Format format) {
    return format == Format::Float4 ? 16 : 4;
}

Pass pass_of(const Function& function, const Strings& tables) {
    Pass pass{function.name, function.origin};
    if (function.has("kernel"))
        read_kernel(pass, function, tables);
    else
        read_pixel_function(pass, function, tables);
    return pass;
}

}  // namespace cleave
