#include "compiler/graph/graph.hpp"

#include <algorithm>

#include "chain/values.hpp"
#include "compiler/codegen/axes_arguments.hpp"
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
    if (given < needed)
        throw Error("'{}' needs {} inputs, and has {}; give each with -i FILE", chain.name, needed, given);
    if (given > needed) throw Error("'{}' takes {} input(s), not {}", chain.name, needed, given);
}

Format result_format(const Pass& pass, const Node* first) {
    if (pass.keeps_depth && first->format == Format::Rgba8 && pass.returns != Format::Float)
        return Format::Rgba8;
    if (pass.returns) return *pass.returns;
    return first->format == Format::Float ? Format::Float : Format::Float4;
}

/// A kernel on images asks them their sizes, so it can write any size from inputs as they are.
bool takes_any_size(const StageUse& use) {
    const Pass& pass = use.stage->last();
    return pass.is_plain() && !use.size &&
           std::ranges::count(pass.input_forms, Storage::Packed, &Pass::Form::storage) == 0;
}

LaunchSettings overlaid(LaunchSettings upper, LaunchSettings lower) {
    if (!upper.work_size) upper.work_size = lower.work_size;
    if (!upper.group_size) upper.group_size = lower.group_size;
    if (!upper.clear) upper.clear = lower.clear;
    if (!upper.slices) upper.slices = lower.slices;
    if (!upper.in_place) upper.in_place = lower.in_place;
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

std::string kind_of(const Node& node) {
    return fmt::format("{}x{} of {}", node.size.width, node.size.height, type_name(node.format));
}

class GraphBuilder {
public:
    GraphBuilder(const Chain& chain, Size output, std::vector<ParameterAddress> sizing,
                 const Catalogue& catalogue)
        : catalogue_(catalogue),
          output_(output),
          sizing_(std::move(sizing)),
          taken_(names_of(chain.stages, &StageUse::name)) {}

    void add_input(std::size_t index, InputShape shape) {
        places_[input_name(index)] = graph.size();
        shape.units.input = index;
        inputs_.push_back(shape);
        graph.push_back({.name = input_name(index),
                         .input = index,
                         .size = shape.size,
                         .format = shape.format,
                         .units = shape.units});
    }

    /// Later steps that ask for `name` get it at the output's size.
    void resize(const std::string& name) {
        add_stage(added_stage(catalogue_.defaults().resize, name, "resize"), name);
    }

    /// A state whose first value is an input, in the state's own format. Beside other states it has its own
    /// size too, so that they line up.
    void add_state_from_input(const StageUse& state, bool is_alone) {
        Node declared{.name = state.name, .pass = &state.stage->last()};
        settle_shape(declared, state.size, state);
        std::string source = state.inputs.at(0);
        if (!is_alone && graph[places_.at(source)].size != declared.size) {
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

    /// Later steps that ask for `known_as` get this one.
    void add_stage(const StageUse& use, const std::string& known_as) {
        const Stage& stage = *use.stage;
        std::map<std::string, std::size_t> pictures;
        for (std::size_t i = 0; i < stage.inputs.size(); ++i) pictures[stage.inputs[i]] = input_for(use, i);
        const Units units = stage.inputs.empty() ? Units{} : graph[pictures.at(stage.inputs[0])].units;
        const auto plot_data = stage.has_axes() ? plot_data_of(use, pictures.at(stage.inputs[0])) : nullptr;
        for (const auto& pass : stage.passes) {
            const bool is_last = pass == stage.passes.back();
            Node node{is_last ? use.name : fmt::format("{}/{}", use.name, pass->name), use.name, use.stage,
                      pass.get()};
            for (const std::string& input : pass->inputs) node.inputs.push_back(pictures.at(input));
            take_values(node, use, units);
            node.units = use.role.next.empty() ? units_after(stage, units) : Units{};
            node.launch_settings =
                is_last ? overlaid(use.launch_settings, pass->launch_settings) : pass->launch_settings;
            node.host = use.host;
            node.plot_data = plot_data;
            settle_shape(node, is_last ? use.size : pass->size, use);
            pictures[pass->name] = graph.size();
            graph.push_back(std::move(node));
        }
        apply_simulation_role(use);
        places_[known_as] = graph.size() - 1;
    }

    /// Once all the steps are in.
    void close_loop(const StageUse& use) {
        Node& state = *std::ranges::find(graph, use.name, &Node::name);
        const Node& next = graph[state.next.emplace(places_.at(use.role.next))];
        if (kind_of(next) != kind_of(state))
            throw Error("the state '{}' is {}, and its next, '{}', {}; they must be alike", state.name,
                        kind_of(state), next.name, kind_of(next));
        state.restart = use.role.restart;
    }

    Graph graph;

private:
    /// A step that the chain does not have, with a name that it does not use.
    StageUse added_stage(const std::string& stage, const std::string& input, const std::string& name) {
        StageUse use = make_stage_use(catalogue_.stage(stage), input);
        for (use.name = name; std::ranges::count(taken_, use.name) > 0;) use.name += '_';
        taken_.push_back(use.name);
        return use;
    }

    /// The node for one of a step's inputs: a new one with the file's own numbers, if it needs those.
    std::size_t input_for(const StageUse& use, std::size_t index) {
        const std::size_t place = places_.at(use.inputs[index]);
        const Units units = graph[place].units;
        if (index == 0 ? can_take(use, units) : !units.is_shifted()) return place;
        if (!units.fits_float)
            throw Error(
                "'{}' needs the values of '{}' as they are, which 32-bit floats cannot hold. Put `levels` "
                "before it, "
                "or subtract their mean in the file",
                use.name, use.inputs[index]);
        StageUse restore = added_stage(catalogue_.defaults().restore, use.inputs[index], "restore");
        restore.values = {units.scale, units.offset};
        graph[place].units = {};
        add_stage(restore, restore.name);
        graph[place].units = units;
        return graph.size() - 1;
    }

    /// All the passes of a stage with axes must agree on where those lie, so its size is settled first.
    std::shared_ptr<const PlotData> plot_data_of(const StageUse& use, std::size_t values) const {
        Node result{.name = use.name, .pass = &use.stage->last(), .inputs = {values}};
        settle_shape(result, use.size, use);
        return std::make_shared<const PlotData>(plot_data_from(graph, values, inputs_, result.size));
    }

    void take_values(Node& node, const StageUse& use, const Units& units) const {
        node.signature = fmt::format("{} {}", node.name, node.pass->own_text_hash);
        for (const Parameter& parameter : node.pass->parameters) {
            const Value& value = *use.value_of(parameter.name);
            node.values.push_back(parameter.is_level() ? held_level(value, units) : value);
            if (std::ranges::count(sizing_, ParameterAddress{use.name, parameter.name}) == 0)
                node.signature += ' ' + to_text(node.values.back());
        }
    }

    Variables variables_for(const StageUse& use, Size size, const Node* first) const {
        Variables variables = variables_of(use.stage->parameters, use.values, false);
        variables.insert({{"width", size.width}, {"height", size.height}});
        if (first != nullptr)
            variables.insert({{"input_width", first->size.width}, {"input_height", first->size.height}});
        return variables;
    }

    void settle_shape(Node& node, const std::optional<ExpressionPair>& size, const StageUse& use) const {
        const Node* first = node.inputs.empty() ? nullptr : &graph[node.inputs[0]];
        node.format = result_format(*node.pass, first);
        node.sets_size = size || first == nullptr;
        node.size = first != nullptr ? first->size : output_;
        if (node.plot_data && node.name == use.name) {
            node.size = node.plot_data->picture;
        } else if (size) {
            const Variables variables =
                variables_for(use, node.plot_data ? node.plot_data->picture : output_, first);
            node.size = {(*size)[0].evaluate(variables), (*size)[1].evaluate(variables)};
        }
        require_within_limits(node.size, fmt::format("the result of '{}'", node.name));
    }

    void apply_simulation_role(const StageUse& use) {
        constexpr int most_repeats = 4096;
        Node& last = graph.back();
        const Node* first = use.inputs.empty() ? nullptr : &graph[places_.at(use.inputs[0])];
        const Variables variables = variables_for(use, last.size, first);
        if (const auto& repeat = use.role.repeat; repeat && first != nullptr) {
            const int count = repeat->evaluate(variables);
            if (count < 1 || count > most_repeats)
                throw Error("{}: 'repeat' is {}, and must be from 1 to {}", repeat->origin, count,
                            most_repeats);
            if (kind_of(*first) != kind_of(last))
                throw Error("{}: '{}' cannot repeat, as it makes {} from {}", repeat->origin, use.name,
                            kind_of(last), kind_of(*first));
            for (Node& node : std::span(graph).last(use.stage->passes.size())) node.repeats = count;
        }
        for (const auto& [unit, amount] : use.role.work)
            last.work[unit] = amount.amount(variables) * last.repeats.value_or(1);
    }

    const Catalogue& catalogue_;
    Size output_;
    std::vector<ParameterAddress> sizing_;
    Strings taken_;
    std::vector<InputShape> inputs_;
    std::map<std::string, std::size_t> places_;
};

}  // namespace

Variables Node::variables(bool at_lesser_ends) const {
    return variables_of(pass->parameters, values, at_lesser_ends);
}

Graph make_graph(const Chain& given, std::span<const InputShape> inputs, const OutputSizing& sizing,
                 const Catalogue& catalogue, const std::string& result) {
    check_input_count(given, inputs.size());
    const Size output = output_size(given, inputs, sizing);
    Chain chain = ending_at(with_links_followed(given), result);
    require_steady_shapes(chain);
    if (std::ranges::any_of(chain.stages, &StageUse::bypassed))
        chain = without_bypassed(chain, catalogue.stage(catalogue.defaults().bypass));
    if (sizing.exact && takes_any_size(chain.stages[0])) chain.stages[0].size = {{{"width"}, {"height"}}};
    const bool is_filter = std::ranges::none_of(chain.stages, follows_output);

    GraphBuilder builder(chain, output, parameters_that_size(given), catalogue);
    // A filter has no say in its size, so an exact size is met by resampling what it is given.
    // A lesson's variants must all start from one picture, whichever of them size their own stages.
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
        if (is_state(use)) builder.close_loop(use);
    if (is_filter && (!chain.sample || inputs.empty()) && sizing.exact && builder.graph.back().size != output)
        builder.resize(chain.stages.back().name);
    return std::move(builder.graph);
}

Graph up_to(const Graph& graph, std::string_view name, bool keeps_state) {
    const std::size_t wanted =
        name.empty() ? graph.size() - 1 : require_name(names_of(graph, &Node::name), name, "stage");
    std::vector<bool> needed(graph.size());
    std::vector<std::size_t> due = keeps_state ? states_of(graph) : std::vector<std::size_t>{};
    for (due.push_back(wanted); !due.empty();) {
        const std::size_t i = due.back();
        due.pop_back();
        if (needed[i]) continue;
        needed[i] = true;
        due.insert(due.end(), graph[i].inputs.begin(), graph[i].inputs.end());
        if (graph[i].next) due.push_back(*graph[i].next);
    }

    Graph kept;
    std::vector<std::size_t> new_place(graph.size());
    for (std::size_t i = 0; i < graph.size(); ++i) {
        new_place[i] = kept.size();
        if (needed[i]) kept.push_back(graph[i]);
    }
    for (Node& node : kept) {
        for (std::size_t& input : node.inputs) input = new_place[input];
        if (node.next) node.next = new_place[*node.next];
    }
    // The rest of a simulation may follow the result, which must still come last.
    if (const Node& result = graph[wanted]; new_place[wanted] + 1 != kept.size())
        kept.push_back({.name = result.name,
                        .input = result.input,
                        .inputs = {new_place[wanted]},
                        .size = result.size,
                        .format = result.format,
                        .units = result.units});
    return kept;
}

std::vector<std::size_t> states_of(const Graph& graph) {
    std::vector<std::size_t> states;
    for (std::size_t i = 0; i < graph.size(); ++i)
        if (graph[i].next) states.push_back(i);
    return states;
}

const Value* find_value(const Graph& graph, std::string_view step, std::string_view parameter) {
    for (const Node& node : graph)
        for (std::size_t i = 0; i < node.values.size(); ++i)
            if (node.stage_name == step && node.pass->parameters[i].name == parameter) return &node.values[i];
    return nullptr;
}

const Node& range_origin(const Graph& graph, const Node& node) {
    const bool passes_on = node.stage ? node.pass->keeps_range && !node.next : !node.inputs.empty();
    return passes_on ? range_origin(graph, graph[node.inputs[0]]) : node;
}

}  // namespace cleave
