#include "compiler/codegen/launches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <variant>

#include "compiler/codegen/axes_arguments.hpp"
#include "compiler/plot/font.hpp"
#include "core/error.hpp"
#include "core/rounding.hpp"
#include "plan/arguments.hpp"
#include "plan/pixel_access.hpp"

namespace cleave {
namespace {

using Arguments = std::map<std::string, Argument>;

argument::Bytes pack(const Scalar& scalar, std::vector<double> numbers) {
    return cleave::pack(std::move(numbers), scalar.bytes, scalar.whole);
}

/// Returns the argument for a value that changes over time, or nothing if the value is constant.
std::optional<argument::Live> live_argument(const Parameter& parameter, const Value& value) {
    argument::Live live{.limits = parameter.limits(),
                        .scalar_bytes = parameter.scalar.bytes,
                        .whole = parameter.scalar.whole};
    if (const auto* swing = std::get_if<Swing>(&value))
        live.source = *swing;
    else if (const auto* followed = std::get_if<LiveValue>(&value))
        live.source = *followed;
    else
        return std::nullopt;
    return live;
}

/// Returns how many pixels one work-group covers along an axis. CPU kernels divide the picture evenly among
/// their groups. GPU kernels use tiles of a fixed size, which is found by counting the groups for the largest
/// picture.
int tile_side(const TunedKernel& tuned, std::size_t axis, Variables variables) {
    double& side = variables[axis == 0 ? "width" : "height"];
    const int whole = static_cast<int>(side), groups = std::max(1, tuned.groups.at(axis).evaluate(variables));
    if (tuned.device_class == DeviceClass::Cpu) return ceil_div(whole, groups);
    side = max_side;
    return std::min(whole,
                    static_cast<int>(std::lround(side / tuned.groups.at(axis).unrounded_value(variables))));
}

}  // namespace

Argument add_target(Plan& plan, Sink sink) {
    plan.result.reset();
    if (sink == Sink::SharedImage) return argument::SharedImage{};
    plan.result = plan.buffers.size();
    plan.buffers.push_back({{plan.size, Format::Rgba8}});
    return argument::Buffer{*plan.result};
}

std::vector<LaunchContext::Part> LaunchContext::arguments_for(const Node& node, std::size_t index) const {
    const Parameter& parameter = node.pass().parameters[index];
    const Value& value = node.values()[index];
    if (parameter.is_axes) return axes_arguments(*this, node, value == Value("on"));
    if (parameter.is_figure) return figure_arguments(*this, node, value == Value("on"));
    if (parameter.type == Parameter::Type::Text) {
        const std::u32string letters = letters_of(std::get<std::string>(value));
        argument::Data data{{letters.begin(), letters.end()}};
        data.words.push_back(0);  // OpenCL does not allow an empty buffer.
        return {{"", "global const int*", std::move(data)},
                {"_length", "int", static_cast<int>(letters.size())}};
    }
    if (parameter.type == Parameter::Type::Table) {
        const ColourTable& table = code.catalogue().table(std::get<std::string>(value));
        return {{"", "global const Rgba8*", argument::Data{table}},
                {"_size", "int", static_cast<int>(table.size())}};
    }
    if (parameter.type == Parameter::Type::Cube) {
        const auto cube = code.catalogue().cube(std::get<std::string>(value));
        argument::Data data;
        for (const auto& numbers : std::initializer_list<std::span<const float>>{
                 cube->curves.low, cube->curves.high, cube->lattice.low, cube->lattice.high, cube->entries})
            for (const float number : numbers) data.words.push_back(std::bit_cast<std::uint32_t>(number));
        return {{"", "global const float*", std::move(data)},
                {"_curve_size", "int", cube->curves.size},
                {"_lattice_size", "int", cube->lattice.size}};
    }
    const NumberList* rows = std::get_if<NumberList>(&value);
    if (parameter.type == Parameter::Type::Weights) {
        argument::Data weights;
        for (const double weight : rows->values)
            weights.words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(weight)));
        return {{"", "global const float*", weights},
                {"_width", "int", static_cast<int>(rows->columns)},
                {"_height", "int", static_cast<int>(rows->values.size() / rows->columns)}};
    }
    if (parameter.type == Parameter::Type::List) {
        // The kernel is not told the list's length, so the list is padded with zeros.
        std::vector<double> numbers = rows->values;
        numbers.resize(longest_list);
        const argument::Bytes packed = pack(parameter.scalar, numbers);
        argument::Data list{std::vector<std::uint32_t>(packed.bytes.size() / sizeof(std::uint32_t))};
        std::memcpy(list.words.data(), packed.bytes.data(), packed.bytes.size());
        return {{"", "", list}};
    }
    std::string type(parameter.scalar.name);
    if (parameter.components > 1) type += std::to_string(parameter.components);
    if (const auto widening = node.call().widening.find(index); widening != node.call().widening.end())
        return {{"", type, argument::Limit{std::get<double>(value), widening->second}}};
    if (const auto live = live_argument(parameter, value)) return {{"", type, *live}};
    if (rows != nullptr) return {{"", type, pack(parameter.scalar, rows->values)}};
    const auto* word = std::get_if<std::string>(&value);
    const double number =
        word != nullptr ? static_cast<double>(*find_name(parameter.choices, *word)) : std::get<double>(value);
    return {{"", type, pack(parameter.scalar, {number})}};
}

std::string shape_and_target_defines(Shape shape, const std::optional<Argument>& target) {
    std::string text;
    if (shape.portable) text += "#define PORTABLE\n";
    if (target && std::holds_alternative<argument::SharedImage>(*target)) text += "#define TARGET_IS_IMAGE\n";
    return text;
}

KernelCall tuned_call(const TunedKernel& tuned, const LaunchContext& context) {
    const BufferSlot& in = context.slots.at(context.graph[context.nodes[0]].inputs[0]);
    const Size size = context.graph[context.last()].size;
    Arguments known{
        {"in", argument::Buffer{in.index}},
        {"in_width", in.layout.size.width},
        {"in_height", in.layout.size.height},
        {"in_pitch", in.layout.pitch()},
        {"out", context.target ? *context.target : argument::Buffer{context.slots.at(context.last()).index}},
        {"out_pitch", context.result_pitch()},
        {"width", size.width},
        {"height", size.height},
        {"origin", argument::Origin{}}};
    Variables variables{{"width", size.width}, {"height", size.height}, {"rows", context.options.shape.rows}};
    for (const std::size_t index : context.nodes) {
        const Node& node = context.graph[index];
        for (std::size_t i = 0; i < node.values().size(); ++i)
            for (const auto& part : context.arguments_for(node, i))
                known.emplace(node.pass().parameters[i].name + part.suffix, part.value);
        variables.merge(node.call().variables());
    }
    if (tuned.rows) {
        const int rows = tuned.rows->evaluate(variables);
        known["rows"] = rows;
        variables["rows"] = rows;
    }

    const std::string defines = shape_and_target_defines(context.options.shape, context.target);
    const TunedSignature& signature = context.code.signature_of(tuned);
    KernelCall call{{signature.entry, context.code.source(key_of<CodeKey>(defines, tuned.path), [&] {
                         return defines + context.code.catalogue().source_of(tuned);
                     })}};
    for (const typed::Argument& argument : signature.arguments) {
        const auto found = known.find(argument.name);
        if (found == known.end())
            throw Error(
                argument.origin, "{}",
                unknown_name("argument", argument.name, strings_of(known, &Arguments::value_type::first)));
        call.arguments.push_back(found->second);
        if (argument.name == "origin") call.slicing = KernelCall::Slicing::ByOrigin;
    }
    const auto evaluate = [&](const ExpressionPair& pair) {
        return extent_of({pair[0].evaluate(variables), pair[1].evaluate(variables)});
    };
    const Extent groups = evaluate(tuned.groups), group = evaluate(tuned.group_size);
    call.grouping = {.tile = Size{tile_side(tuned, 0, variables), tile_side(tuned, 1, variables)},
                     .fixed_because = "its tuned kernel is written for one size of work-group"};
    call.cover({groups[0] * group[0], groups[1] * group[1]}, group);
    return call;
}

HostCall host_call(const LaunchContext& context, const Node& node, std::span<const BufferSlot> inputs,
                   const BufferSlot& output) {
    if (std::ranges::any_of(node.values(), can_move))
        throw Error("'{}' runs on the host, so its values cannot move", node.name);
    const std::string& name = node.call().host;
    HostCall call{.name = name,
                  .function = context.code.catalogue().host_function(name),
                  .output = output.index,
                  .numbers = node.call().variables()};
    for (const BufferSlot& input : inputs) call.inputs.push_back(input.index);
    return call;
}

Launch opaque_launch(const LaunchContext& context, const Node& node, const BufferSlot& result, Plan& plan) {
    plan.buffers.push_back({{{1, 1}, Format::Float, Storage::Packed}});
    KernelCall call{{"make_opaque", context.code.engine_kernel("", "opaque.cl")},
                    {argument::Buffer{result.index}, result.layout.pitch(), node.size.width, node.size.height,
                     argument::Buffer{plan.buffers.size() - 1}}};
    const bool is_for_cpu = context.options.is_for_cpu();
    const Extent group{is_for_cpu ? 1 : std::min<std::size_t>(256, context.options.max_group_size), 1};
    call.cover(group, group);
    call.grouping.fixed_because = "it runs as one work-group";
    return {
        .work = std::move(call),
        .written = {result.index},
        .note = warning_at(
            node.pass().origin,
            fmt::format("the alpha of '{}' is 0 everywhere, so its result is taken as opaque", node.name))};
}

Launch conversion_launch(const LaunchContext& context, const BufferSlot& from, const BufferLayout& to,
                         const Argument& destination) {
    const auto describe = [](std::string_view side, const BufferLayout& layout) {
        std::string text =
            fmt::format("#define {0}_TYPE {1}\n#define {0}_IMAGE {2:d}\n#define DEFINE_{0} {3}", side,
                        type_name(layout.format), layout.storage == Storage::Image,
                        access_definition(lower_case(side), layout));
        if (const auto& packing = layout.packing)
            text += fmt::format(
                "#define {0}_NUMBER {1}\n#define {0}_CHANNELS \"{2}\"\n#define {0}_WHITE {3:e}f\n"
                "#define {0}_IS_WHOLE {4:d}\n#define {0}_IS_SIGNED {5:d}\n",
                side, name_of(packing->scalar), packing->channels, packing->white,
                !is_floating(packing->scalar), !is_unsigned(packing->scalar));
        return text;
    };
    const bool to_shared = std::holds_alternative<argument::SharedImage>(destination);
    // An image always holds four floats, and packed numbers are read and written as floats too.
    const Format read = from.layout.storage == Storage::Image ? Format::Float4 : from.layout.format;
    const Format written =
        to_shared || to.storage == Storage::Image || to.packing ? Format::Float4 : to.format;
    const std::string defines =
        describe("FROM", from.layout) +
        describe("TO", {to.size, to.format, to_shared ? Storage::Image : to.storage, to.packing, to.precision,
                        to.planes}) +
        fmt::format("#define CONVERTED_PIXEL(pixel) {}\n",
                    converted_pixel(converted_pixel("pixel", read, to.format), to.format, written));
    KernelCall call{{"convert", context.code.engine_kernel(defines, "convert.cl")},
                    {argument::Buffer{from.index}, from.layout.pitch(), destination, to.pitch(),
                     to.size.width, to.size.height}};
    const auto is_unpadded_colour = [](const BufferLayout& layout) {
        return layout.format == Format::Float4 && !layout.packing && !layout.is_planar() &&
               layout.pitch() == layout.size.width;
    };
    call.is_copy = !to_shared && is_unpadded_colour(from.layout) && is_unpadded_colour(to) &&
                   (from.layout.storage == Storage::Image) != (to.storage == Storage::Image);
    call.cover(extent_of(to.size), pixel_group(context.options.max_group_size));
    Launch launch{std::move(call)};
    if (const auto* buffer = std::get_if<argument::Buffer>(&destination)) launch.written = {buffer->index};
    return launch;
}

}  // namespace cleave
