#include "compiler/graph/graph_builder.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "chain/nested_chain.hpp"
#include "chain/values.hpp"
#include "compiler/graph/chain_expansion.hpp"
#include "compiler/graph/phases.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

bool follows_output(const StageUse& use) {
    if (use.size)
        return std::ranges::any_of(*use.size, [](const Expression& side) {
            return side.mentions("width") || side.mentions("height");
        });
    if (use.stage->chain) return std::ranges::any_of(inner_chain(use).stages, follows_output);
    return use.inputs.empty() || starts_from_input(use);
}

void check_input_count(const Chain& chain, std::size_t given) {
    const std::size_t needed = chain.inputs_needed();
    if (given < needed && needed == 1) throw Error("'{}' needs an input; give one with -i FILE", chain.name);
    if (const Stage& only = *chain.stages[0].stage;
        given < needed && chain.stages.size() == 1 && !only.chain && only.last().is_plain())
        throw Error(
            "'{}' needs {} inputs, and has {}; give each of {} with -i FILE, or give a list of numbers as "
            "//@ arguments = {{ {} = [1, 2, 1] }}",
            chain.name, needed, given, fmt::join(only.inputs, ", "), only.inputs.back());
    if (given < needed)
        throw Error("'{}' needs {} inputs, and has {}; give each with -i FILE", chain.name, needed, given);
    const Pass& first = chain.stages[0].stage->last();
    if (given > needed && needed == 0 && !chain.stages[0].stage->chain && first.is_plain() &&
        first.usage.arguments[*first.argument_with({Pass::Binding::Output})].is_read)
        throw Error(first.origin,
                    "'{}' takes no input; to start its output with the picture, add //@ in_place = true",
                    first.name);
    if (given > needed) throw Error("'{}' takes {} input(s), not {}", chain.name, needed, given);
}

/// Returns whether the stage is a plain kernel on images. Such a kernel can query each image's size, so it
/// can write an output of any size without its inputs being resized.
bool takes_any_size(const StageUse& use) {
    const Pass& pass = use.stage->last();
    return pass.is_plain() && !use.size && !use.stage->chain &&
           std::ranges::count(pass.input_forms, Storage::Packed, &PictureForm::storage) == 0;
}

/// A step may run many times in a frame, or not at all, so it has no one frame before it.
void require_no_earlier_frames_in_steps(const Graph& graph) {
    if (states_of(graph).empty()) return;
    for (const Node& node : phase_of(graph, Phase::Step))
        if (node.is_earlier_frame() && !states_of(graph_up_to(graph, node.name, false)).empty())
            throw Error(
                "a simulation's step cannot read '{}', which depends on a state; keep the earlier value in "
                "another state",
                node.name);
}

/// Nodes are found by name. Within an inner chain, the passes of the last stage get the same prefix as the
/// other stages.
void require_distinct_names(const Graph& graph) {
    std::set<std::string_view> names;
    for (const Node& node : graph)
        if (node.is_computed() && !names.insert(node.name).second)
            throw Error(
                "'{}' would name both a stage of an inner chain and a pass of its last stage; rename that "
                "stage",
                node.name);
}

/// Returns whether an input takes the place of a pass that has a size of its own, such as a blur's weights.
bool keeps_own_size(const Chain& chain, const std::string& input) {
    const auto replaces_sized_pass = [&](const StageUse& use) {
        const auto slot = static_cast<std::size_t>(std::ranges::find(use.inputs, input) - use.inputs.begin());
        if (slot == use.inputs.size() || use.stage->chain) return false;
        const auto stated = use.stage->input_defaults.find(use.stage->inputs[slot]);
        const auto pass = stated != use.stage->input_defaults.end()
                              ? use.stage->find_pass(stated->second.name)
                              : std::nullopt;
        return pass && use.stage->passes[*pass]->size;
    };
    return std::ranges::any_of(chain.stages, replaces_sized_pass);
}

Size output_size(const Chain& chain, std::span<const InputShape> inputs, const OutputSizing& sizing) {
    if (sizing.exact) return *sizing.exact;
    for (const StageUse& use : chain.stages) {
        const bool fills_output =
            !use.size || ((*use.size)[0].text == "width" && (*use.size)[1].text == "height");
        if (starts_from_input(use) && fills_output)
            return inputs[input_index(use.stands_in_for).value()].size;
    }
    const bool keeps_aspect = !inputs.empty() && chain.input_kind != InputKind::Series &&
                              !(chain.has_axes() && inputs[0].size.height == 1);
    return keeps_aspect ? fit_within(inputs[0].size, sizing.bounds) : sizing.bounds;
}

}  // namespace

Graph make_graph(const Chain& given, std::span<const InputShape> inputs, const OutputSizing& sizing,
                 const Catalogue& catalogue, const std::string& result) {
    check_input_count(given, inputs.size());
    const Size output = output_size(given, inputs, sizing);
    Chain chain = runnable(given, result, catalogue);
    if (sizing.exact && takes_any_size(chain.stages[0])) chain.stages[0].size = {{{"width"}, {"height"}}};
    const bool is_filter = std::ranges::none_of(chain.stages, follows_output);
    Graph graph;
    ChainExpander expander(graph, inputs, catalogue,
                           {.output = output, .size_parameters = parameters_in_sizes(given)}, chain);
    // A filter takes its size from its input, so an exact size is reached by resizing the input. A chain with
    // a `sample` is always treated so, because its variants must start from one picture even if some of them
    // size their own stages.
    const bool sizes_inputs = chain.sample || std::ranges::none_of(chain.stages, [](const StageUse& use) {
                                  return use.size.has_value();
                              });
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        Units units = inputs[i].units;
        units.input = i;
        graph.push_back({.name = input_name(i),
                         .source = InputRead{i},
                         .size = inputs[i].size,
                         .format = inputs[i].format,
                         .units = units});
        expander.name_picture(input_name(i), graph.size() - 1);
        if (is_filter && sizes_inputs && sizing.exact && inputs[i].size != output &&
            !keeps_own_size(chain, input_name(i)))
            expander.resize(input_name(i));
    }
    expander.add_stages(sizing.exact.has_value());
    if (is_filter && (!chain.sample || inputs.empty()) && sizing.exact && graph.back().size != output)
        expander.resize(chain.stages.back().name);
    require_distinct_names(graph);
    require_no_earlier_frames_in_steps(graph);
    return graph;
}

}  // namespace cleave
