#include "compiler/codegen/kernel_template.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <cassert>
#include <sstream>

#include "compiler/lanes/calls.hpp"
#include "plan/pixel_access.hpp"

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

/// Returns the format that a helper gives. It is a float for `alpha_at`, and a Data4 for `numbers_at`.
Format format_read_by(const std::string& helper, Format pixel) {
    if (helper == "at") return pixel;
    if (helper == "colour_at") return Format::Float4;
    if (helper == "rgba8_at") return Format::Rgba8;
    if (helper == "data4_at" || helper == "numbers_at") return Format::Data4;
    return format_named(helper.substr(0, helper.find('_'))).value_or(Format::Float);
}

/// Returns the expression that turns a pixel of an input into what a helper gives.
std::string read_as(const std::string& helper, const std::string& pixel, Format from,
                    const KernelDescription::Function& function, bool in_lanes) {
    const Format to = format_read_by(helper, function.pixel());
    const Format plain = is_colour(from) ? from : Format::Float;
    const auto through = [&](std::string_view conversion) {
        return fmt::format("{}_from_{}({})", conversion, pixel_type(plain, in_lanes),
                           converted_pixel(pixel, from, plain, in_lanes));
    };
    if (helper == "alpha_at") return through("alpha");
    if (helper == "numbers_at" && channels_of(from) == 1) return through(pixel_type(Format::Data4, in_lanes));
    // A lone result with one channel can mark a hidden pixel only with NaN, whereas colour has alpha for
    // that.
    const KernelDescription::Result& result = function.results[0];
    const bool ignores_alpha = !result.member.empty() || channels_of(result.picture.layout.format) != 1;
    return to == Format::Float && ignores_alpha ? through("luminance")
                                                : converted_pixel(pixel, from, to, in_lanes);
}

/// Returns the name of the function that reads an input of a stage, by the stage's rule for its edges.
std::string source_name(const KernelDescription::Function& function, std::size_t slot, lanes::Access access) {
    const KernelDescription::Input& input = function.inputs[slot];
    if (input.edge == EdgeRule::Kind::Repeat) return fmt::format("{}_{}", input.picture.id, name_of(access));
    return fmt::format("{}_input{}_{}", function.id(), slot, name_of(access));
}

TemplateObject edge_data(const KernelDescription::Function& function, std::size_t slot,
                         lanes::Access access) {
    using enum EdgeRule::Kind;
    const KernelDescription::Input& input = function.inputs[slot];
    const bool in_lanes = access != lanes::Access::Pixel;
    TemplateObject values = picture_data(input.picture, access);
    values.insert(
        {{"reader", source_name(function, slot, access)},
         {"moved", input.edge == Constant ? TemplateData(false)
                                          : TemplateData(input.edge == Mirror ? "mirrored" : "wrapped")},
         {"wraps", input.edge == Wrap},
         {"constant",
          converted_pixel(in_lanes ? fmt::format("in_all_lanes({})", input.constant) : input.constant,
                          Format::Data4, input.picture.layout.format, in_lanes)}});
    return values;
}

/// Returns the expression for one result of a function that has just been called.
std::string value_of(const KernelDescription::Function& function, const KernelDescription::Result& result,
                     bool in_lanes) {
    const std::string returned =
        function.id() + "_value" + (result.member.empty() ? "" : '.' + result.member);
    std::string value = converted_pixel(returned, result.returned, result.picture.layout.format, in_lanes);
    if (result.picture.layout.precision == Precision::Full) return value;
    return fmt::format("{}_rounded{}({})", result.picture.id, in_lanes ? "_lanes" : "", value);
}

/// Describes what the last loop writes.
TemplateList writes_data(const KernelDescription& kernel, lanes::Access access) {
    const bool in_lanes = access != lanes::Access::Pixel;
    TemplateList writes;
    const auto add = [&](const KernelDescription::Picture& picture, const std::string& value, bool is_stored,
                         bool is_target) {
        TemplateObject values = picture_data(picture, access);
        values.insert({{"value", value},
                       {"is_stored", is_stored},
                       {"is_target", is_target},
                       {"as_rgba8", converted_pixel(value, picture.layout.format, Format::Rgba8, in_lanes)}});
        writes.emplace_back(values);
    };
    const auto read = [&](const KernelDescription::Picture& picture) {
        return fmt::format("{}_{}(k, x, y, inside)", picture.id, name_of(access));
    };
    if (kernel.functions.empty()) add(*kernel.target, read(*kernel.target), false, true);
    for (const KernelDescription::Function& function : kernel.functions)
        for (const KernelDescription::Result& result : function.results)
            add(result.picture,
                kernel.is_kept(function) ? read(result.picture) : value_of(function, result, in_lanes),
                result.is_stored, result.is_target);
    return writes;
}

TemplateObject loop_data(const KernelDescription& kernel, std::size_t index, const FilledParts& parts,
                         lanes::Access access) {
    using enum KernelDescription::Loop::Checks;
    const KernelDescription::Loop& loop = kernel.loops[index];
    TemplateList calls, read_ahead;
    for (std::size_t i = 0; i < kernel.functions.size(); ++i)
        if (kernel.calls(loop, kernel.functions[i])) calls.emplace_back(parts.calls[i]);
    for (const KernelDescription::Picture& load : kernel.loads)
        if (access == lanes::Access::Lanes && std::ranges::count(loop.read_ahead, load.id) > 0)
            read_ahead.emplace_back(picture_data(load, access));
    int channels = 0;
    const auto kept_data = [&](const KernelDescription::KeptPicture& kept) {
        TemplateObject values = picture_data(kept.picture, access);
        values.insert({{"first_channel", std::to_string(kept.first_channel)},
                       {"kept_channels", fmt::format("{:#x}", kept.channels)}});
        channels += std::popcount(kept.channels);
        return values;
    };
    const TemplateList kept = list_of(loop.kept, kept_data);
    const bool is_last = loop.kept.empty();
    TemplateList each_row;
    for (int row = 0; row < loop.rows; ++row)
        each_row.emplace_back(TemplateObject{{"row", std::to_string(row)}});
    return {{"loop", loop.id},
            {"rows", std::to_string(loop.rows)},
            {"each_row", each_row},
            {"several_rows", loop.rows > 1},
            {"shares_rows", loop.rows > 1 && access == lanes::Access::Lanes},
            {"index", std::to_string(index)},
            {"is_last", is_last},
            {"has_target", is_last && kernel.target.has_value()},
            {"calls", calls},
            {"copies", !is_last && calls.empty()},
            {"kept", kept},
            {"channels", std::to_string(channels)},
            {"read_ahead", read_ahead},
            {"writes", is_last ? writes_data(kernel, access) : TemplateList()},
            {"has_interior", parts.checks[index] == OutsideInterior},
            {"always_inside", parts.checks[index] == Nowhere ? "true" : "false"},
            {"left", std::to_string(loop.left)},
            {"top", std::to_string(loop.top)},
            {"tile_width", std::to_string(loop.tile.width)},
            {"tile_height", std::to_string(loop.tile.height)},
            {"array", std::to_string(loop.array)}};
}

}  // namespace

TemplateObject picture_data(const KernelDescription::Picture& picture, lanes::Access access) {
    const BufferLayout& layout = picture.layout;
    return {{"id", picture.id},
            {"type", pixel_type(layout.format, access != lanes::Access::Pixel)},
            {"one_pixel", type_name(layout.format)},
            {"element", element_type(layout)},
            {"elements", std::to_string(elements_per_pixel(layout))},
            {"words", std::to_string(words_per_pixel(layout.format))},
            {"access", name_of(access)},
            {"in_row", access == lanes::Access::Lanes},
            {"is_one_pixel", access == lanes::Access::Pixel},
            {"place", access == lanes::Access::Gather ? "int16" : "int"},
            {"limit", access == lanes::Access::Gather ? "lanes_within" : "nearest"}};
}

TemplateObject function_data(const KernelDescription& kernel, const KernelDescription::Function& function,
                             lanes::Access access, const std::string& returns) {
    const bool in_lanes = access != lanes::Access::Pixel;
    TemplateList inputs;
    for (const KernelDescription::Input& input : function.inputs)
        inputs.emplace_back(
            TemplateObject{{"slot", std::to_string(inputs.size())},
                           {"input", input.picture.id},
                           {"depth", input.picture.layout.format == Format::Rgba8 ? "8" : "32"},
                           {"channels", std::to_string(channels_of(input.picture.layout.format))},
                           {"bounded", input.is_bounded && access != lanes::Access::Gather}});
    const auto struct_data = [](const KernelDescription::StructArgument& each) {
        return TemplateObject{{"struct", each.type},
                              {"variable", each.variable},
                              {"members", fmt::format("{}", fmt::join(each.members, ", "))}};
    };
    const auto result_data = [&](const KernelDescription::Result& result) {
        TemplateObject values = picture_data(result.picture, access);
        values.insert({{"value", value_of(function, result, in_lanes)},
                       {"is_kept", kernel.is_kept(result.picture.id)}});
        return values;
    };
    TemplateObject values = picture_data(function.results[0].picture, access);
    values.insert(
        {{"function", function.id()},
         {"inputs", inputs},
         {"structs", list_of(function.structs, struct_data)},
         {"results", list_of(function.results, result_data)},
         {"returns",
          function.pass->member.empty() ? pixel_type(function.results[0].returned, in_lanes) : returns}});
    return values;
}

TemplateObject readers_data(const KernelDescription::Function& function, const std::set<Read>& reads) {
    TemplateList readers, edges;
    std::set<lanes::Access> accesses;
    for (const auto& [helper, access] : reads) {
        const bool in_lanes = access != lanes::Access::Pixel, is_new_access = accesses.insert(access).second;
        TemplateList choices;
        for (std::size_t slot = 0; slot < function.inputs.size(); ++slot) {
            const std::string pixel =
                fmt::format("{}(in.arguments, x, y, in.inside)", source_name(function, slot, access));
            choices.emplace_back(TemplateObject{
                {"slot", std::to_string(slot)},
                {"last", slot + 1 == function.inputs.size()},
                {"read",
                 read_as(helper, pixel, function.inputs[slot].picture.layout.format, function, in_lanes)}});
            if (is_new_access && function.inputs[slot].edge != EdgeRule::Kind::Repeat)
                edges.emplace_back(edge_data(function, slot, access));
        }
        readers.emplace_back(
            TemplateObject{{"reader", lanes::reader_name(helper, access, function.suffix)},
                           {"reader_type", pixel_type(format_read_by(helper, function.pixel()), in_lanes)},
                           {"place", access == lanes::Access::Gather ? "int16" : "int"},
                           {"choices", choices}});
    }
    return {{"readers", readers}, {"edges", edges}};
}

std::string fill_templates(const KernelDescription& kernel, FilledParts parts, const Catalogue& catalogue) {
    TemplateObject& values = parts.values;
    const bool in_lanes = values.contains("lanes");
    const lanes::Access access = in_lanes ? lanes::Access::Lanes : lanes::Access::Pixel;
    const auto load = [&](const KernelDescription::Picture& each) {
        TemplateObject described = picture_data(each, access);
        described.insert({"is_kept", kernel.is_kept(each.id)});
        return described;
    };
    std::string accessors;
    const auto add_accessors = [&](const KernelDescription::Picture& each) {
        accessors += access_definition(each.id, each.layout) +
                     (in_lanes ? access_definition(each.id, each.layout, true) : "");
    };
    std::ranges::for_each(kernel.loads, add_accessors);
    for (const KernelDescription::Function& function : kernel.functions)
        for (const KernelDescription::Result& result : function.results)
            if (result.is_stored || result.picture.layout.precision != Precision::Full)
                add_accessors(result.picture);
    TemplateList loops;
    while (loops.size() < kernel.loops.size())
        loops.emplace_back(loop_data(kernel, loops.size(), parts, access));
    const bool has_windows = loops.size() > 1 && kernel.is_for_cpu,
               has_tiles = loops.size() > 1 && !kernel.is_for_cpu;
    if (has_windows) parts.headers.emplace_back(in_lanes ? "lanes/windows.h" : "windows.h");
    if (has_tiles) parts.headers.emplace_back("tiles.h");
    TemplateList arrays;
    for (const int words : kernel.array_words)
        arrays.emplace_back(
            TemplateObject{{"array", std::to_string(arrays.size())}, {"words", std::to_string(words)}});
    const auto field = [](const KernelDescription::Field& each) {
        return TemplateObject{
            {"type", each.type}, {"name", each.name}, {"pointer", each.type.ends_with('*')}};
    };
    values.insert(
        {{"kernel", kernel.entry},
         {"cpu", kernel.is_for_cpu},
         {"tiled", kernel.in_tiles},
         {"streams", kernel.may_stream ? "k->streams" : "false"},
         {"target", kernel.target.has_value()},
         {"traces",
          kernel.traced_id ? TemplateObject{{"traced_id", *kernel.traced_id}} : TemplateData(false)},
         {"loads", list_of(kernel.loads, load)},
         {"accessors", accessors},
         {"loops", loops},
         {"loop_count", std::to_string(loops.size())},
         {"has_windows", has_windows},
         // Separate functions are quicker to build, but PoCL loses what they print. Lanes never print.
         {"row_inlining", has_windows && in_lanes ? "NOT_INLINED" : "INLINE"},
         {"has_rows", kernel.item_rows > 1},
         {"has_tiles", has_tiles},
         {"group_items", std::to_string(kernel.group_items)},
         {"arrays", arrays},
         {"array_count", std::to_string(arrays.size())},
         {"in_lanes", in_lanes ? "_lanes" : ""},
         {"fields", list_of(kernel.fields, field)},
         {"item_rows", std::to_string(kernel.item_rows)}});
    std::string text;
    for (const std::string_view part : {"arguments", "lanes", "stages", "loops", "kernel",
                                        has_windows         ? "windows"
                                        : has_tiles         ? "tiles"
                                        : kernel.is_for_cpu ? "bands"
                                                            : "columns",
                                        "end"})
        text +=
            catalogue.read(fmt::format("{}kernels/engine/templates/{}.cl.mustache", built_in_prefix, part));
    return number_generated_lines(kernel.defines + catalogue.engine_sources(parts.headers) +
                                  render(text, values));
}

}  // namespace cleave
