#include "compiler/codegen/kernel_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <kainjow/mustache.hpp>

#include <cassert>
#include <sstream>

#include "compiler/codegen/instantiation.hpp"
#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

using TemplateData = kainjow::mustache::data;
using TemplateList = kainjow::mustache::list;
using kainjow::mustache::object;

/// Renders a Mustache template. A section's tag that is alone on its line leaves no blank line in the result.
std::string render(const std::string& text, const TemplateData& values) {
    std::istringstream lines(text);
    std::string joined;
    for (std::string line; std::getline(lines, line);) {
        const bool is_tag =
            line.starts_with("{{") && line.find_first_of("#^/") == 2 && line.find("}}") + 2 == line.size();
        if (!line.starts_with("#line 1 ")) joined += is_tag ? line : line + '\n';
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

template <typename Items, typename Convert>
TemplateList list_of(const Items& items, Convert convert) {
    TemplateList list;
    for (const auto& item : items) list.emplace_back(convert(item));
    return list;
}

/// Returns the type in which the kernel handles pixels of a format.
std::string kernel_type(const KernelDescription& kernel, Format format) {
    return kernel.in_lanes ? "float16" : type_name(format);
}

object picture_data(const KernelDescription& kernel, const KernelDescription::Picture& picture) {
    return {{"id", picture.id},
            {"type", kernel_type(kernel, picture.format)},
            {"stored", type_name(picture.format)}};
}

/// Returns the functions through which a pixel function reads its inputs.
TemplateList readers_of(const KernelDescription& kernel, const KernelDescription::Function& function) {
    const auto reader = [&](const char* name, Format format, const std::string& reads) {
        return object{{"reader", name + function.suffix},
                      {"reader_type", kernel_type(kernel, format)},
                      {"reads", reads}};
    };
    // A result with one channel can mark a hidden pixel only with NaN, whereas colour has alpha for that.
    const bool reads_plain_value = kernel.in_lanes || function.result.format == Format::Float;
    return {reader("value_at", Format::Float,
                   reads_plain_value ? kernel_type(kernel, Format::Float) : "luminance"),
            reader("colour_at", Format::Float4, kernel_type(kernel, Format::Float4)),
            reader("rgba8_at", Format::Rgba8, kernel_type(kernel, Format::Rgba8)),
            reader("read_alpha_of_input", Format::Float, "alpha")};
}

object function_data(const KernelDescription& kernel, const KernelDescription::Function& function) {
    TemplateList inputs;
    for (const KernelDescription::Picture& input : function.inputs)
        inputs.emplace_back(object{{"slot", std::to_string(inputs.size())},
                                   {"last", inputs.size() + 1 == function.inputs.size()},
                                   {"input", input.id},
                                   {"depth", input.format == Format::Rgba8 ? "8" : "32"},
                                   {"input_type", kernel_type(kernel, input.format)}});
    const auto struct_data = [](const KernelDescription::StructArgument& each) {
        return object{{"struct", each.type},
                      {"variable", each.variable},
                      {"members", fmt::format("{}", fmt::join(each.members, ", "))}};
    };
    const Pass& pass = *function.pass;
    const bool reads_one_channel = !function.inputs.empty() && function.inputs[0].format == Format::Float;
    const Format pixel = reads_one_channel ? Format::Float : Format::Float4;
    object values = picture_data(kernel, function.result);
    values.insert({{"inputs", inputs},
                   {"readers", readers_of(kernel, function)},
                   {"alpha_reader", "read_alpha_of_input" + function.suffix},
                   {"structs", list_of(function.structs, struct_data)},
                   {"source", instantiate(pass, function.suffix, pixel, kernel.in_lanes)},
                   {"entry", pass.name + function.suffix},
                   {"call", fmt::format("{}", fmt::join(function.arguments, ", "))},
                   {"returns", kernel_type(kernel, pass.returns.value_or(pixel))},
                   {"bounded", function.trusts_reach}});
    return values;
}

}  // namespace

std::string write_kernel(const KernelDescription& kernel, const Catalogue& catalogue) {
    const bool of_colour = kernel.result_format == Format::Float4;
    // Even without lanes, a CPU converts colour for display several pixels at a time.
    const bool in_runs = kernel.is_for_cpu && !kernel.in_lanes && of_colour && kernel.target;
    const auto picture = [&](const KernelDescription::Picture& each) { return picture_data(kernel, each); };
    const auto function = [&](const KernelDescription::Function& each) {
        return function_data(kernel, each);
    };
    const auto field = [](const KernelDescription::Field& each) {
        return object{{"type", each.type}, {"name", each.name}, {"pointer", each.type.ends_with('*')}};
    };
    const object values{
        {"kernel", kernel.entry},
        {"cpu", kernel.is_for_cpu},
        {"tiled", kernel.in_tiles},
        {"target", kernel.target ? picture(*kernel.target) : TemplateData(false)},
        {"traces", kernel.traced_id ? object{{"traced_id", *kernel.traced_id}} : TemplateData(false)},
        {"loads", list_of(kernel.loads, picture)},
        {"stages", list_of(kernel.functions, function)},
        {"stores", list_of(kernel.stores, picture)},
        {"fields", list_of(kernel.fields, field)},
        {"lanes", kernel.in_lanes},
        {"runs", in_runs},
        {"band_rows", std::to_string(kernel.band_rows)},
        {"singly", !kernel.in_lanes && !in_runs},
        {"receiver", in_runs ? "float4*" : "Rgba8Target"}};
    const std::string helpers = kernel.in_lanes || in_runs ? (of_colour ? "#define LANES_OF_COLOUR\n" : "") +
                                                                 catalogue.engine_source("lanes.h")
                                                           : catalogue.engine_source("target.h");
    return number_generated_lines(kernel.defines + helpers +
                                  render(catalogue.engine_source("launch.cl.mustache"), values));
}

}  // namespace cleave
