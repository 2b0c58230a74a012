#include "compiler/graph/graph_builder.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "chain/values.hpp"
#include "compiler/graph/planes.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

bool starts_from_input(const StageUse& use) {
    return !use.stands_in_for.empty() && !use.inputs.empty();
}

bool follows_output(const StageUse& use) {
    if (!use.size) return use.inputs.empty() || starts_from_input(use);
    return std::ranges::any_of(
        *use.size, [](const Expression& side) { return side.mentions("width") || side.mentions("height"); });
}

void check_input_count(const Chain& chain, std::size_t given) {
    const std::size_t needed = chain.inputs_needed();
    if (given < needed && needed == 1) throw Error("'{}' needs an input; give one with -i FILE", chain.name);
    if (const Stage& only = *chain.stages[0].stage;
        given < needed && chain.stages.size() == 1 && only.last().is_plain())
        throw Error(
            "'{}' needs {} inputs, and has {}; give each of {} with -i FILE, or give a list of numbers as "
            "//@ arguments = {{ {} = [1, 2, 1] }}",
            chain.name, needed, given, fmt::join(only.inputs, ", "), only.inputs.back());
    if (given < needed)
        throw Error("'{}' needs {} inputs, and has {}; give each with -i FILE", chain.name, needed, given);
    const Pass& first = chain.stages[0].stage->last();
    if (given > needed && needed == 0 && first.is_plain() &&
        first.usage.arguments[*first.argument_with({Pass::Binding::Output})].is_read)
        throw Error(first.origin,
                    "'{}' takes no input; to start its output with the picture, add //@ in_place = true",
                    first.name);
    if (given > needed) throw Error("'{}' takes {} input(s), not {}", chain.name, needed, given);
}

Format result_format(const Pass& pass, const Node* first) {
    if (pass.keeps_depth && first->format == Format::Rgba8 && pass.returns != Format::Float)
        return Format::Rgba8;
    if (pass.returns) return *pass.returns;
    return first->format == Format::Float ? Format::Float : Format::Float4;
}

/// Returns whether the stage is a plain kernel on images. Such a kernel can query each image's size, so it
/// can write an output of any size without its inputs being resized.
bool takes_any_size(const StageUse& use) {
    const Pass& pass = use.stage->last();
    return pass.is_plain() && !use.size &&
           std::ranges::count(pass.input_forms, Storage::Packed, &PictureForm::storage) == 0;
}

LaunchSettings overlaid(LaunchSettings upper, LaunchSettings lower) {
    if (!upper.work_size) upper.work_size = lower.work_size;
    if (!upper.work_offset) upper.work_offset = lower.work_offset;
    if (!upper.group_size) upper.group_size = lower.group_size;
    if (!upper.clear) upper.clear = lower.clear;
    if (!upper.slices) upper.slices = lower.slices;
    if (!upper.in_place) upper.in_place = lower.in_place;
    if (!upper.planes) upper.planes = lower.planes;
    upper.buffers.merge(lower.buffers);
    return upper;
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

std::string size_and_format(const Node& node) {
    return fmt::format("{}x{} of {}", node.size.width, node.size.height, type_name(node.format));
}

/// Describes the row that a plot draws, by tracing node `values` back to its source. `picture` is the plot's
/// size. The trace stops at a row of another length, such as a histogram, because that row has a different x
/// axis. It continues if the row was only resampled.
PlotData plot_data_from(const Graph& graph, std::size_t values, std::span<const InputShape> inputs,
                        Size picture) {
    const Node* source = &graph[values];
    while (!source->inputs.empty() &&
           (graph[source->inputs[0]].size.width == source->size.width || source->pass().keeps_range))
        source = &graph[source->inputs[0]];
    return {picture, graph[values].size.width, source->size.width,
            source->is_input() ? inputs[source->input_index()].series : nullptr, graph[values].units};
}

/// Builds a graph from a chain's inputs and stages, which are added in order.
class GraphBuilder {
public:
    GraphBuilder(const Chain& chain, Size output, std::vector<ParameterAddress> sizing,
                 const Catalogue& catalogue)
        : catalogue_(catalogue),
          output_(output),
          size_parameters_(std::move(sizing)),
          used_names_(strings_of(chain.stages, &StageUse::name)) {}

    void add_input(std::size_t index, InputShape shape) {
        node_by_name_[input_name(index)] = graph.size();
        shape.units.input = index;
        inputs_.push_back(shape);
        graph.push_back({.name = input_name(index),
                         .source = InputRead{index},
                         .size = shape.size,
                         .format = shape.format,
                         .units = shape.units});
    }

    /// Adds a resize, so that later stages that read `name` get it at the output's size.
    void resize(const std::string& name) {
        add_stage(added_stage(catalogue_.defaults().resize, name, "resize"), name);
    }

    /// Adds a state whose first value is an input, converted to the state's format. If the chain has other
    /// states, the input is also resized to the state's declared size, so that the states line up.
    void add_state_from_input(const StageUse& state, bool is_alone) {
        Node declared{.name = state.name, .source = PassCall{state.stage, &state.stage->last()}};
        resolve_size_and_format(declared, state.size, state);
        std::string source = state.inputs.at(0);
        if (!is_alone && graph[node_by_name_.at(source)].size != declared.size) {
            StageUse resized = added_stage(catalogue_.defaults().resize, source, "resize");
            resized.size = {{{std::to_string(declared.size.width)}, {std::to_string(declared.size.height)}}};
            add_stage(resized, source = resized.name);
        }
        StageUse copy = make_stage_use(catalogue_.stage(catalogue_.defaults().bypass), source);
        copy.name = state.name;
        copy.role = {state.role.next, state.role.restart};
        add_stage(copy, copy.name);
        graph.back().format = declared.format;
    }

    /// Adds the passes of a stage. Later stages that read `known_as` get its result.
    void add_stage(const StageUse& use, const std::string& known_as) {
        const Stage& stage = *use.stage;
        std::map<std::string, std::size_t> pictures;
        for (std::size_t i = 0; i < stage.inputs.size(); ++i) pictures[stage.inputs[i]] = input_for(use, i);
        const Units units = stage.inputs.empty() ? Units{} : graph[pictures.at(stage.inputs[0])].units;
        const auto plot_data = stage.has_axes() ? plot_data_of(use, pictures.at(stage.inputs[0])) : nullptr;
        for (const auto& pass : stage.passes) {
            const bool is_last = pass == stage.passes.back();
            Node node{is_last ? use.name : fmt::format("{}/{}", use.name, pass->name), use.name,
                      PassCall{use.stage, pass.get()}};
            for (const std::string& input : pass->inputs) node.inputs.push_back(pictures.at(input));
            assign_values(node, use, units);
            node.units = use.role.next.empty() ? units_after(stage, units) : Units{};
            node.call().launch_settings =
                is_last ? overlaid(use.launch_settings, pass->launch_settings) : pass->launch_settings;
            node.call().host = use.host;
            node.call().plot_data = plot_data;
            resolve_size_and_format(node, is_last ? use.size : pass->size, use);
            pictures[pass->name] = graph.size();
            graph.push_back(std::move(node));
        }
        apply_simulation_role(use);
        node_by_name_[known_as] = graph.size() - 1;
    }

    /// Connects a state to the stage that computes its next value. Call this after all stages have been
    /// added.
    void connect_state(const StageUse& use) {
        Node& state = *std::ranges::find(graph, use.name, &Node::name);
        const Node& next = graph[state.call().next.emplace(node_by_name_.at(use.role.next))];
        if (size_and_format(next) != size_and_format(state))
            throw Error("the state '{}' is {}, and its next, '{}', {}; they must be alike", state.name,
                        size_and_format(state), next.name, size_and_format(next));
        state.call().restart = use.role.restart;
    }

    Graph graph;

private:
    /// Returns a stage to insert into the chain, under a name that is not yet in use.
    StageUse added_stage(const std::string& stage, const std::string& input, const std::string& name) {
        StageUse use = make_stage_use(catalogue_.stage(stage), input);
        for (use.name = name; std::ranges::count(used_names_, use.name) > 0;) use.name += '_';
        used_names_.push_back(use.name);
        return use;
    }

    /// Returns the node for one of a stage's inputs. If the input is shifted and the stage needs the file's
    /// original numbers, this adds a node that restores them.
    std::size_t input_for(const StageUse& use, std::size_t index) {
        const std::size_t node_index = node_by_name_.at(use.inputs[index]);
        const Units units = graph[node_index].units;
        if (index == 0 ? accepts_units(use, units) : !units.is_shifted()) return node_index;
        if (!units.fits_float)
            throw Error(
                "'{}' needs the values of '{}' as they are, which 32-bit floats cannot hold. Put `levels` "
                "before it, "
                "or subtract their mean in the file",
                use.name, use.inputs[index]);
        StageUse restore = added_stage(catalogue_.defaults().restore, use.inputs[index], "restore");
        restore.values = {units.scale, units.offset};
        graph[node_index].units = {};
        add_stage(restore, restore.name);
        graph[node_index].units = units;
        return graph.size() - 1;
    }

    /// All the passes of a stage must agree on where its axes lie, so the stage's size is resolved first.
    std::shared_ptr<const PlotData> plot_data_of(const StageUse& use, std::size_t values) const {
        Node result{.name = use.name, .source = PassCall{use.stage, &use.stage->last()}, .inputs = {values}};
        resolve_size_and_format(result, use.size, use);
        return std::make_shared<const PlotData>(plot_data_from(graph, values, inputs_, result.size));
    }

    void assign_values(Node& node, const StageUse& use, const Units& units) const {
        PassCall& call = node.call();
        Hasher signature;
        signature.add(node.name, call.pass->function_key);
        for (const Parameter& parameter : call.pass->parameters) {
            const Value& value = *use.value_of(parameter.name);
            call.values.push_back(parameter.is_level() ? stored_level(value, units) : value);
            if (std::ranges::count(size_parameters_, ParameterAddress{use.name, parameter.name}) == 0)
                signature.add(call.values.back());
        }
        call.signature = signature.finish<SignatureKey>();
    }

    Variables variables_for(const StageUse& use, Size size, const Node* first) const {
        Variables variables = variables_of(use.stage->parameters, use.values, false);
        variables.insert({{"width", size.width}, {"height", size.height}});
        if (first != nullptr)
            variables.insert({{"input_width", first->size.width}, {"input_height", first->size.height}});
        return variables;
    }

    void resolve_size_and_format(Node& node, const std::optional<ExpressionPair>& size,
                                 const StageUse& use) const {
        const Node* first = node.inputs.empty() ? nullptr : &graph[node.inputs[0]];
        node.format = result_format(node.pass(), first);
        node.call().sets_size = size || first == nullptr;
        node.size = first != nullptr ? first->size : output_;
        if (node.call().plot_data && node.name == use.name) {
            node.size = node.call().plot_data->picture;
        } else if (size) {
            const Variables variables =
                variables_for(use, node.call().plot_data ? node.call().plot_data->picture : output_, first);
            node.size = {(*size)[0].evaluate(variables), (*size)[1].evaluate(variables)};
        }
        require_within_limits(node.size, fmt::format("the result of '{}'", node.name));
    }

    void apply_simulation_role(const StageUse& use) {
        constexpr int max_repeats = 4096;
        Node& last = graph.back();
        const Node* first = use.inputs.empty() ? nullptr : &graph[node_by_name_.at(use.inputs[0])];
        const Variables variables = variables_for(use, last.size, first);
        if (const auto& repeat = use.role.repeat; repeat && first != nullptr) {
            const int count = repeat->evaluate(variables);
            if (count < 1 || count > max_repeats)
                throw Error(repeat->origin, "'repeat' is {}, and must be from 1 to {}", count, max_repeats);
            if (size_and_format(*first) != size_and_format(last))
                throw Error(repeat->origin, "'{}' cannot repeat, as it makes {} from {}", use.name,
                            size_and_format(last), size_and_format(*first));
            for (Node& node : std::span(graph).last(use.stage->passes.size())) node.call().repeats = count;
        }
        for (const auto& [unit, amount] : use.role.work)
            last.call().work[unit] = amount.unrounded_value(variables) * last.repeats().value_or(1);
    }

    const Catalogue& catalogue_;
    Size output_;
    std::vector<ParameterAddress> size_parameters_;
    Strings used_names_;
    std::vector<InputShape> inputs_;
    std::map<std::string, std::size_t> node_by_name_;
};

}  // namespace

Graph make_graph(const Chain& given, std::span<const InputShape> inputs, const OutputSizing& sizing,
                 const Catalogue& catalogue, const std::string& result) {
    check_input_count(given, inputs.size());
    const Size output = output_size(given, inputs, sizing);
    Chain chain = ending_at(with_links_followed(given), result);
    require_constant_sizes(chain);
    if (std::ranges::any_of(chain.stages, &StageUse::bypassed))
        chain = without_bypassed(chain, catalogue.stage(catalogue.defaults().bypass));
    if (sizing.exact && takes_any_size(chain.stages[0])) chain.stages[0].size = {{{"width"}, {"height"}}};
    for (StageUse& use : chain.stages) {
        const LaunchSettings settings = overlaid(use.launch_settings, use.stage->last().launch_settings);
        if (!settings.planes) continue;
        use.stage = stage_in_planes(*use.stage, settings, std::exchange(use.size, std::nullopt), catalogue);
        use.launch_settings = {};
    }
    const bool is_filter = std::ranges::none_of(chain.stages, follows_output);

    GraphBuilder builder(chain, output, parameters_in_sizes(given), catalogue);
    // A filter takes its size from its input, so an exact size is reached by resizing the input. A chain with
    // a `sample` is always treated so, because its variants must start from one picture even if some of them
    // size their own stages.
    const bool sizes_inputs = chain.sample || std::ranges::none_of(chain.stages, [](const StageUse& use) {
                                  return use.size.has_value();
                              });
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        builder.add_input(i, inputs[i]);
        if (is_filter && sizes_inputs && sizing.exact && inputs[i].size != output)
            builder.resize(input_name(i));
    }
    const auto is_state = [](const StageUse& use) { return !use.role.next.empty(); };
    for (const StageUse& use : chain.stages) {
        if (starts_from_input(use))
            builder.add_state_from_input(use,
                                         !sizing.exact && std::ranges::count_if(chain.stages, is_state) == 1);
        else
            builder.add_stage(use, use.name);
    }
    for (const StageUse& use : chain.stages)
        if (is_state(use)) builder.connect_state(use);
    if (is_filter && (!chain.sample || inputs.empty()) && sizing.exact && builder.graph.back().size != output)
        builder.resize(chain.stages.back().name);
    return std::move(builder.graph);
}

}  // namespace cleave
