#include "compiler/codegen/kernel_template.hpp"

#include <fmt/ranges.h>

#include <cassert>
#include <sstream>

#include "compiler/lanes/calls.hpp"

namespace cleave {
namespace {

/// Renders a Mustache template. A section's tag that is alone on its line leaves no blank line in the result.
std::string render(const std::string& text, const TemplateData& values) {
    std::istringstream lines(text);
    std::string joined;
    for (std::string line; std::getline(lines, line);) {
        const bool is_tag =
            line.starts_with("{{") && line.find_first_of("#^/") == 2 && line.find("}}") + 2 == line.size();
        joined += is_tag ? line : line + '\n';
    }
    kainjow::mustache::mustache pattern(joined);
    pattern.set_custom_escape([](const std::string& plain) { return plain; });
    assert(pattern.is_valid());
    return pattern.render(values);
}

/// Replaces each `#line @` with its real line number, so that errors in generated code have the right
/// location.
std::string number_generated_lines(const std::string& source) {
    std::istringstream lines(source);
    std::string numbered;
    int next = 2;
    for (std::string line; std::getline(lines, line); ++next)
        numbered += line == "#line @" ? line_directive(next, "<generated>") : line + '\n';
    return numbered;
}

}  // namespace

std::string pixel_type(Format format, lanes::Access access) {
    if (access == lanes::Access::Pixel) return type_name(format);
    return format == Format::Float ? "float16" : type_name(format) + "x16";
}

TemplateObject picture_data(const KernelDescription::Picture& picture, lanes::Access access) {
    return {{"id", picture.id},
            {"type", pixel_type(picture.format, access)},
            {"stored", type_name(picture.format)}};
}

TemplateObject function_data(const KernelDescription::Function& function, lanes::Access access) {
    TemplateList inputs;
    for (const KernelDescription::Picture& input : function.inputs)
        inputs.emplace_back(TemplateObject{{"slot", std::to_string(inputs.size())},
                                           {"last", inputs.size() + 1 == function.inputs.size()},
                                           {"input", input.id},
                                           {"depth", input.format == Format::Rgba8 ? "8" : "32"},
                                           {"bounded", input.is_bounded && access == lanes::Access::Lanes},
                                           {"input_type", pixel_type(input.format, access)}});
    const auto struct_data = [](const KernelDescription::StructArgument& each) {
        return TemplateObject{{"struct", each.type},
                              {"variable", each.variable},
                              {"members", fmt::format("{}", fmt::join(each.members, ", "))}};
    };
    const Format pixel = function.has_colour_pixels() ? Format::Float4 : Format::Float;
    TemplateObject values = picture_data(function.result, access);
    values.insert({{"inputs", inputs},
                   {"structs", list_of(function.structs, struct_data)},
                   {"access", name_of(access)},
                   {"place", access == lanes::Access::Gather ? "int16" : "int"},
                   {"returns", pixel_type(function.pass->returns.value_or(pixel), access)}});
    return values;
}

TemplateObject reader_data(const KernelDescription::Function& function, const std::string& helper,
                           lanes::Access access) {
    const Format format = helper == "colour_at"  ? Format::Float4
                          : helper == "rgba8_at" ? Format::Rgba8
                                                 : Format::Float;
    // A result with one channel can mark a hidden pixel only with NaN, whereas colour has alpha for that.
    const bool ignores_alpha = helper == "value_at" && function.result.format != Format::Float;
    TemplateObject values = function_data(function, access);
    values.insert({{"reader", lanes::reader_name(helper, access, function.suffix)},
                   {"reader_type", pixel_type(format, access)},
                   {"reads", helper == "alpha_at" ? "alpha"
                             : ignores_alpha      ? "luminance"
                                                  : pixel_type(format, access)}});
    return values;
}

std::string fill_templates(const KernelDescription& kernel, const std::string& headers, std::string_view body,
                           TemplateObject values, const Catalogue& catalogue) {
    const auto picture = [](const KernelDescription::Picture& each) {
        return picture_data(each, lanes::Access::Lanes);
    };
    const auto field = [](const KernelDescription::Field& each) {
        return TemplateObject{
            {"type", each.type}, {"name", each.name}, {"pointer", each.type.ends_with('*')}};
    };
    values.insert({{"kernel", kernel.entry},
                   {"cpu", kernel.is_for_cpu},
                   {"tiled", kernel.in_tiles},
                   {"target", kernel.target ? picture(*kernel.target) : TemplateData(false)},
                   {"traces", kernel.traced_id ? TemplateObject{{"traced_id", *kernel.traced_id}}
                                               : TemplateData(false)},
                   {"loads", list_of(kernel.loads, picture)},
                   {"stores", list_of(kernel.stores, picture)},
                   {"fields", list_of(kernel.fields, field)},
                   {"band_rows", std::to_string(kernel.band_rows)}});
    std::string text;
    for (const std::string_view part : {std::string_view("arguments"), body, std::string_view("kernel")})
        text +=
            catalogue.read(fmt::format("{}kernels/engine/templates/{}.cl.mustache", built_in_prefix, part));
    return number_generated_lines(kernel.defines + headers + render(text, values));
}

}  // namespace cleave
