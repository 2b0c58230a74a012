#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <stdexcept>
#include <utility>

#include "compiler/analysis/loops.hpp"
#include "compiler/codegen/kernel_writer.hpp"
#include "compiler/codegen/launches.hpp"
#include "compiler/codegen/loop_shapes.hpp"
#include "compiler/schedule/layouts.hpp"
#include "plan/pixel_access.hpp"

namespace cleave {
namespace {

/// Returns whether the shape has lanes, and every row that the kernel computes has a pixel for each.
bool wants_lanes(const LaunchContext& context) {
    const auto fills = [&](std::size_t node) { return fills_lanes(context.graph[node], context.options); };
    return fills(context.last()) && std::ranges::all_of(context.nodes, fills);
}

/// Builds the call of a generated kernel: its arguments, and the description from which its source is
/// written.
class GeneratedCallBuilder {
public:
    explicit GeneratedCallBuilder(const LaunchContext& context)
        : context_(context),
          graph_(context.graph),
          loops_(context),
          shaper_(context, loops_, wants_lanes(context)) {}

    KernelCall build() {
        kernel_ = {.entry = kernel_name(),
                   .defines = shape_and_target_defines(context_.options.shape, context_.target),
                   .is_for_cpu = context_.options.is_for_cpu(),
                   .wants_lanes = wants_lanes(context_),
                   .in_tiles = context_.options.in_tiles};
        if (context_.nodes.empty()) add_load(context_.last());
        for (const std::size_t node : context_.nodes) add_stage(node);
        if (context_.target) add_target();
        if (context_.tracing) add_tracing();
        const AddField adding = std::bind_front(&GeneratedCallBuilder::add_field, this);
        shaper_.shape(kernel_, {std::bind_front(&GeneratedCallBuilder::describe, this), adding});
        lay_out_work_items(context_, loops_, adding, kernel_, call_);

        const GeneratedKernel& generated = context_.code.generated_kernel(kernel_);
        call_.code = {.entry = kernel_.entry,
                      .source = generated.source,
                      .kind = generated.is_in_lanes ? KernelCode::Kind::InLanes : KernelCode::Kind::PerPixel,
                      .lanes_obstacle = generated.lanes_obstacle};
        const Size size = graph_[context_.last()].size;
        if (context_.target) call_.arguments.push_back(*context_.target);
        call_.arguments.insert(call_.arguments.end(), {argument::Origin{}, size.width, size.height});
        call_.in_tiles = context_.options.in_tiles;
        return std::move(call_);
    }

private:
    std::string kernel_name() const {
        if (context_.nodes.empty()) return "to_rgba8";
        const std::string &first = graph_[context_.nodes.front()].pass().function().name,
                          &last = graph_[context_.last()].pass().function().name;
        if (graph_[context_.last()].call().added_for) return "shrink_" + last;
        const auto turns = std::ranges::count_if(context_.nodes, [&](std::size_t node) {
            return graph_[node].call().turn_of == graph_[context_.last()].public_name();
        });
        if (turns > 1) return fmt::format("{}_{}_turns_generated", last, turns);
        return context_.nodes.size() == 1 ||
                       are_one_call(graph_[context_.nodes.front()], graph_[context_.last()])
                   ? first + "_generated"
                   : fmt::format("{}_to_{}_generated", first, last);
    }

    /// Returns the node's number in this launch. Nodes are numbered in order of first use, so that equal
    /// launches have the same source and share a program.
    std::size_t number(std::size_t node) {
        return numbers_.try_emplace(node, numbers_.size() + 1).first->second;
    }

    std::string id(std::size_t node) {
        return fmt::format("{}{}", computes(node) ? "stage" : "in", number(node));
    }

    bool computes(std::size_t node) const { return std::ranges::count(context_.nodes, node) > 0; }

    /// Adds a kernel argument unless it exists already, and returns the expression that reads it.
    std::string add_field(const std::string& type, const std::string& name, Argument value) {
        if (field_names_.insert(name).second) {
            kernel_.fields.push_back({type, name});
            call_.arguments.push_back(std::move(value));
        }
        return "k->" + name;
    }

    KernelDescription::Picture describe(std::size_t node) {
        add_field("int", id(node) + "_width", graph_[node].size.width);
        add_field("int", id(node) + "_height", graph_[node].size.height);
        // The format of a buffer may differ from its node's, as it does for a plain kernel's counts.
        BufferLayout layout =
            context_.slots.contains(node) ? context_.slots.at(node).layout : usual_layout(graph_[node]);
        layout.size = {};
        layout.storage = Storage::Padded;
        return {id(node), layout};
    }

    void add_buffer(std::size_t node) {
        const BufferSlot& slot = context_.slots.at(node);
        const auto type =
            fmt::format("global {}{}*", computes(node) ? "" : "const ", element_type(slot.layout));
        add_field(type, id(node) + "_buffer", argument::Buffer{slot.index});
        add_field("int", id(node) + "_pitch", slot.layout.pitch());
        if (computes(node) || context_.options.in_tiles)
            add_field("int2", id(node) + "_held", argument::RowsHeld{slot.index});
        if (!computes(node) && context_.options.in_tiles)
            add_field("global int*", id(node) + "_rows_read", argument::RowsRead{slot.index});
    }

    void add_load(std::size_t node) {
        if (numbers_.contains(node)) return;
        kernel_.loads.push_back(describe(node));
        add_buffer(node);
    }

    std::string parameter_expression(std::size_t node, std::size_t index,
                                     std::vector<KernelDescription::StructArgument>& structs) {
        const Parameter& parameter = graph_[node].pass().parameters[index];
        std::string name = fmt::format("{}_of_{}", parameter.name, id(node));
        Strings fields;
        for (const auto& [suffix, type, value] : context_.arguments_for(graph_[node], index))
            fields.push_back(add_field(type, name + suffix, value));
        if (fields.size() == 1) return fields[0];
        using enum Parameter::Type;
        structs.push_back({parameter.is_axes         ? "Axes"
                           : parameter.is_figure     ? "Figure"
                           : parameter.type == Text  ? "Text"
                           : parameter.type == Table ? "Table"
                           : parameter.type == Cube  ? "Cube"
                                                     : "Weights",
                           name, fields});
        return name;
    }

    std::string argument_expression(std::size_t node, Pass::Binding binding,
                                    std::vector<KernelDescription::StructArgument>& structs) {
        switch (binding.role) {
            case Pass::Binding::Input: return fmt::format("image{}", binding.index);
            case Pass::Binding::Parameter: return parameter_expression(node, binding.index, structs);
            case Pass::Binding::X: return "x";
            case Pass::Binding::Y: return "y";
            case Pass::Binding::Width: return fmt::format("k->{}_width", id(node));
            case Pass::Binding::Height: return fmt::format("k->{}_height", id(node));
            case Pass::Binding::Time: return add_field("float", "time", argument::Time{});
            case Pass::Binding::Frame: return add_field("uint", "frame", argument::Frame{});
            default: throw std::logic_error("a binding that only plain kernels have");
        }
    }

    KernelDescription::Input describe_input(std::size_t node, std::size_t slot) {
        const std::size_t input = graph_[node].inputs[slot];
        KernelDescription::Input described{.picture = describe(input),
                                           .is_bounded = shaper_.relies_on_interior(node, slot)};
        if (graph_[node].call().edges.empty()) return described;
        const EdgeRule& rule = graph_[node].call().edges[slot];
        described.edge = rule.kind;
        if (rule.kind != EdgeRule::Kind::Constant) return described;
        std::vector<double> numbers = rule.constant;
        const bool has_alpha = is_colour(graph_[input].format);
        if (numbers.size() == 1) numbers.resize(has_alpha ? 3 : 4, numbers[0]);
        numbers.resize(std::max<std::size_t>(numbers.size(), 3));
        numbers.resize(4, has_alpha ? 1 : 0);
        described.constant = add_field("float4", fmt::format("{}_beyond{}", id(node), slot),
                                       pack(numbers, sizeof(float), false));
        return described;
    }

    void add_result(std::size_t index, KernelDescription::Function& function) {
        const Pass& pass = graph_[index].pass();
        function.results.push_back({describe(index), pass.member, pass.returns.value_or(function.pixel()),
                                    context_.slots.contains(index),
                                    context_.target && index == context_.last()});
        if (context_.slots.contains(index)) add_buffer(index);
    }

    void add_stage(std::size_t index) {
        const Node& node = graph_[index];
        const Pass& pass = node.pass();
        if (previous_ && are_one_call(graph_[*previous_], node))
            return add_result(index, kernel_.functions.back());
        previous_ = index;
        KernelDescription::Function function{&pass};
        for (const std::size_t input : node.inputs) add_load(input);
        while (function.inputs.size() < node.inputs.size())
            function.inputs.push_back(describe_input(index, function.inputs.size()));
        add_result(index, function);
        function.suffix = fmt::format("__{}", number(index));
        for (const Pass::Binding binding : pass.bindings)
            function.arguments.push_back(argument_expression(index, binding, function.structs));

        // A tile's kernel runs at first on rows that may be the wrong ones.
        if (context_.options.in_tiles && node.is_users_stage() && !call_.unbounded_loop &&
            !node.inputs.empty())
            call_.unbounded_loop = first_unbounded_loop(*pass.module, pass.function_index);
        kernel_.functions.push_back(std::move(function));
    }

    void add_target() {
        kernel_.target = describe(context_.last());
        add_field("int", "target_pitch", context_.result_pitch());
    }

    void add_tracing() {
        for (const auto& [node, marks] : context_.tracing->marks)
            add_field("global uchar*", id(node) + "_marks", argument::Buffer{marks});
        add_field("global const int*", "traced", context_.tracing->pixels);
        add_field("int", "traced_count", static_cast<int>(context_.tracing->pixels.words.size() / 2));
        kernel_.traced_id = id(context_.last());
    }

    const LaunchContext& context_;
    const Graph& graph_;
    LaunchLoops loops_;
    LoopShaper shaper_;
    KernelDescription kernel_;
    KernelCall call_;
    std::set<std::string> field_names_;
    std::map<std::size_t, std::size_t> numbers_;
    std::optional<std::size_t> previous_;  // the node of the latest function
};

}  // namespace

KernelCall generated_call(const LaunchContext& context) {
    return GeneratedCallBuilder(context).build();
}

}  // namespace cleave
