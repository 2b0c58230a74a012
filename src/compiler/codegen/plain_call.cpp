#include <algorithm>
#include <stdexcept>
#include <variant>

#include "compiler/codegen/launches.hpp"
#include "core/error.hpp"
#include "plan/arguments.hpp"

namespace cleave {
namespace {

bool mentions_input_size(const Pass& pass, std::size_t input) {
    const auto mentions = [&](const Expression& each) {
        return each.mentions(pass.inputs[input] + "_width") || (input == 0 && each.mentions("input_width"));
    };
    return std::ranges::any_of(
        pass.computed, [&](const auto& components) { return std::ranges::any_of(components, mentions); });
}

/// Returns whether the kernel loops over its output, as one with a single work-item does.
bool walks_whole_picture(const Pass& pass) {
    return !pass.usage.arguments[*pass.argument_with({Pass::Binding::Output})].follows_work_item;
}

/// Returns a number or a vector in the type of the kernel's argument at that index.
Argument typed_numbers(const Pass& pass, std::size_t argument, std::vector<double> numbers) {
    const typed::Scalar scalar = pass.module->types[pass.function().variables[argument].type].scalar;
    for (const double number : numbers)
        if (!(number >= limits_of(scalar).low && number <= limits_of(scalar).high))
            throw Error(pass.function().arguments[argument].origin, "'{}' cannot hold {}",
                        pass.function().arguments[argument].name, number);
    return cleave::pack(std::move(numbers), bytes_of(scalar), !is_floating(scalar));
}

Argument computed(const Pass& pass, std::size_t argument, const Variables& variables) {
    const bool is_whole = !is_floating(pass.module->types[pass.function().variables[argument].type].scalar);
    std::vector<double> numbers;
    for (const Expression& each : pass.computed[pass.bindings[argument].index])
        numbers.push_back(is_whole ? each.evaluate(variables) : each.unrounded_value(variables));
    return typed_numbers(pass, argument, std::move(numbers));
}

/// Throws if an input buffer's size differs from the output's and the kernel has no argument for that size. A
/// buffer does not carry its size, so such a kernel must assume that the two are equal.
void check_buffer_sizes(const Node& node, std::span<const BufferSlot> inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const Pass& pass = node.pass();
        const auto argument = pass.argument_with({Pass::Binding::Input, i});
        // A mask is read at the same places for every pixel, and computed arguments may give any size.
        const bool knows_size =
            pass.argument_with({Pass::Binding::InputWidth, i}) || mentions_input_size(pass, i) ||
            (argument && !pass.usage.arguments[*argument].follows_work_item && !walks_whole_picture(pass));
        const Size size = inputs[i].layout.size;
        if (inputs[i].layout.storage == Storage::Image || size == node.size || knows_size) continue;
        throw Error(
            node.pass().origin,
            "'{0}' is {1}x{2} and the output {3}x{4}; give them one size, or add int {0}_width and int "
            "{0}_height",
            node.pass().inputs[i], size.width, size.height, node.size.width, node.size.height);
    }
}

std::size_t positive(const Expression& expression, const Variables& variables) {
    const int value = expression.evaluate(variables);
    if (value < 1)
        throw Error(expression.origin, "\"{}\" is {}, and must be at least 1", expression.text, value);
    return value;
}

Extent positive(const ExpressionPair& pair, const Variables& variables) {
    return {positive(pair[0], variables), positive(pair[1], variables)};
}

Argument scratch(const Node& node, const LaunchSettings& launch_settings, const Pass::Scratch& wanted,
                 const Variables& variables, Plan& plan) {
    const auto count = launch_settings.buffers.find(wanted.name);
    if (count == launch_settings.buffers.end() && wanted.form) {
        plan.buffers.push_back({BufferLayout::of(node.size, *wanted.form)});
        return argument::Buffer{plan.buffers.size() - 1};
    }
    if (count == launch_settings.buffers.end())
        throw Error(node.pass().origin, "'{0}' needs a number of elements, as //@ buffers = {{ {0} = 256 }}",
                    wanted.name);
    const std::size_t bytes = positive(count->second, variables) * wanted.element_bytes;
    if (wanted.is_local) return argument::Local{bytes};
    if (bytes > max_pixels * sizeof(float))
        throw Error(count->second.origin, "'{}' may have 1 GiB at most", wanted.name);
    plan.buffers.push_back({{{static_cast<int>((bytes + 3) / 4), 1}, Format::Float, Storage::Packed}});
    return argument::Buffer{plan.buffers.size() - 1};
}

}  // namespace

KernelCall plain_call(const LaunchContext& context, const Node& node, std::span<const BufferSlot> inputs,
                      const BufferSlot& output, Plan& plan) {
    check_buffer_sizes(node, inputs);
    const Shape shape = context.options.shape;
    const Pass* cpu_version =
        shape.device_class == DeviceClass::Cpu && shape.tuned ? node.pass().on_cpu.get() : nullptr;
    const Pass& pass = cpu_version != nullptr ? *cpu_version : node.pass();
    LaunchSettings launch_settings =
        cpu_version != nullptr ? cpu_version->launch_settings : node.call().launch_settings;
    launch_settings.buffers.insert(node.call().launch_settings.buffers.begin(),
                                   node.call().launch_settings.buffers.end());
    Variables variables = node.call().variables();
    variables.insert({{"width", node.size.width}, {"height", node.size.height}});
    if (!inputs.empty())
        variables.insert(
            {{"input_width", inputs[0].layout.size.width}, {"input_height", inputs[0].layout.size.height}});
    for (std::size_t i = 0; i < inputs.size(); ++i)
        variables.insert({{node.pass().inputs[i] + "_width", inputs[i].layout.size.width},
                          {node.pass().inputs[i] + "_height", inputs[i].layout.size.height}});
    const auto argument_for = [&](Pass::Binding binding, std::size_t index) -> Argument {
        const auto side = [&](int pixels) -> Argument {
            return pass.function().arguments[index].is("int")
                       ? Argument(pixels)
                       : typed_numbers(pass, index, {static_cast<double>(pixels)});
        };
        switch (binding.role) {
            case Pass::Binding::Input: return argument::Buffer{inputs[binding.index].index};
            case Pass::Binding::InputWidth: return side(inputs[binding.index].layout.size.width);
            case Pass::Binding::InputHeight: return side(inputs[binding.index].layout.size.height);
            case Pass::Binding::Parameter: return context.arguments_for(node, binding.index)[0].value;
            case Pass::Binding::Computed: return computed(pass, index, variables);
            case Pass::Binding::Output: return argument::Buffer{output.index};
            case Pass::Binding::Width: return side(node.size.width);
            case Pass::Binding::Height: return side(node.size.height);
            case Pass::Binding::Time: return argument::Time{};
            case Pass::Binding::Frame: return argument::Frame{};
            case Pass::Binding::Scratch:
                for (const auto& [other, slot] : context.slots)
                    if (context.graph[other].pass().argument_with({Pass::Binding::Output}) == index)
                        return argument::Buffer{slot.index};
                return scratch(node, launch_settings, pass.scratch[binding.index], variables, plan);
            case Pass::Binding::Sampler:
                return pass.samplers.contains(index) ? pass.samplers.at(index) : argument::Sampler{};
            default: throw std::logic_error("a binding that only pixel functions have");
        }
    };
    typed::require_no_errors(pass.module->diagnostics_for(pass.function_index));
    KernelCall call{
        .code = {.entry = pass.function().name,
                 .source = context.code.source(node.pass().key(), [&] { return pass.source_for_driver(); }),
                 .has_barrier = pass.may_call("barrier work_group_barrier")},
        .items = extent_of(node.size)};
    // A built-in kernel is known to be safe to slice, and must not trigger a GPU's watchdog.
    const bool slices_by_default = node.call().stage->is_built_in() &&
                                   shape.device_class == DeviceClass::Gpu && !pass.depends_on_work_groups;
    if (launch_settings.slices.value_or(slices_by_default)) call.slicing = KernelCall::Slicing::ByOffset;
    call.is_in_place = node.call().launch_settings.in_place.value_or(false);
    const bool clears = launch_settings.clear.value_or(node.call().launch_settings.clear.value_or(true));
    for (const Pass::Binding binding : node.pass().bindings) {
        const auto* buffer = std::get_if<argument::Buffer>(
            &call.arguments.emplace_back(argument_for(binding, call.arguments.size())));
        if (clears && buffer != nullptr && binding.role != Pass::Binding::Input &&
            !(call.is_in_place && binding.role == Pass::Binding::Output))
            call.cleared.push_back(buffer->index);
    }
    if (const auto& work = launch_settings.work_size) call.items = positive(*work, variables);
    for (std::size_t axis = 0; axis < 2 && launch_settings.work_offset; ++axis) {
        const Expression& offset = launch_settings.work_offset->at(axis);
        if (offset.evaluate(variables) < 0)
            throw Error(offset.origin, "an offset cannot be negative, as \"{}\" is", offset.text);
        call.first_item.at(axis) = offset.evaluate(variables);
    }
    call.grouping = {.wanted = call.items,
                     .is_per_pixel = call.items == extent_of(node.size) && !pass.depends_on_work_groups &&
                                     !launch_settings.work_offset,
                     .tests_bounds = launch_settings.group_size.has_value()};
    if (pass.depends_on_work_groups)
        call.grouping.fixed_because = "its code depends on how its work-items are grouped";
    if (const auto& group = launch_settings.group_size) {
        const Extent sides = positive(*group, variables);
        if (sides[0] * sides[1] > context.options.max_group_size)
            throw Error((*group)[0].origin,
                        "a work-group on this device may have {} work-items at most, not {}x{}",
                        context.options.max_group_size, sides[0], sides[1]);
        if (call.items == extent_of(node.size))
            call.grouping.tile = Size{static_cast<int>(sides[0]), static_cast<int>(sides[1])};
        call.cover(call.items, sides);
    }
    return call;
}

}  // namespace cleave
