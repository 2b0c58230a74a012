#include "pipeline/graph.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/values.hpp"

namespace cleave {
namespace {

bool follows_output(const Step& step) {
    if (!step.size) return step.inputs.empty();
    return std::ranges::any_of(
        *step.size, [](const Expression& side) { return side.mentions("width") || side.mentions("height"); });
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
bool takes_any_size(const Step& step) {
    const Pass& pass = step.stage->last();
    return pass.is_plain() && !step.size &&
           std::ranges::count(pass.input_forms, Storage::Packed, &Pass::Form::storage) == 0;
}

Launching overlaid(Launching upper, Launching lower) {
    if (!upper.work_size) upper.work_size = lower.work_size;
    if (!upper.group_size) upper.group_size = lower.group_size;
    if (!upper.clear) upper.clear = lower.clear;
    if (!upper.slices) upper.slices = lower.slices;
    if (!upper.in_place) upper.in_place = lower.in_place;
    upper.buffers.merge(lower.buffers);
    return upper;
}

std::string kind_of(const Node& node) {
    return fmt::format("{}x{} of {}", node.size.width, node.size.height, type_name(node.format));
}

class GraphBuilder {
public:
    GraphBuilder(Size output, std::vector<Address> sizing) : output_(output), sizing_(std::move(sizing)) {}

    void add_input(std::size_t index, InputShape shape) {
        places_[input_name(index)] = graph.size();
        graph.push_back(
            {.name = input_name(index), .input = index, .size = shape.size, .format = shape.format});
    }

    /// Later steps that ask for `known_as` get this one.
    void add_step(const Step& step, const std::string& known_as) {
        const Stage& stage = *step.stage;
        std::map<std::string, std::size_t> pictures;
        for (std::size_t i = 0; i < stage.inputs.size(); ++i)
            pictures[stage.inputs[i]] = places_.at(step.inputs[i]);
        for (const auto& pass : stage.passes) {
            const bool is_last = pass == stage.passes.back();
            Node node{is_last ? step.name : fmt::format("{}/{}", step.name, pass->name), step.name,
                      step.stage, pass.get()};
            for (const std::string& input : pass->inputs) node.inputs.push_back(pictures.at(input));
            take_values(node, step);
            node.launching = is_last ? overlaid(step.launching, pass->launching) : pass->launching;
            node.host = step.host;
            settle_shape(node, is_last ? step.size : pass->size, step);
            pictures[pass->name] = graph.size();
            graph.push_back(std::move(node));
        }
        settle_recurrence(step);
        places_[known_as] = graph.size() - 1;
    }

    /// Once all the steps are in.
    void close_loop(const Step& step) {
        Node& state = *std::ranges::find(graph, step.name, &Node::name);
        const Node& next = graph[state.next.emplace(places_.at(step.recurrence.next))];
        if (kind_of(next) != kind_of(state))
            throw Error("the state '{}' is {}, and its next, '{}', {}; they must be alike", state.name,
                        kind_of(state), next.name, kind_of(next));
        state.restart = step.recurrence.restart;
    }

    Graph graph;

private:
    void take_values(Node& node, const Step& step) const {
        node.signature = fmt::format("{} {}", node.name, node.pass->own_text_hash);
        for (const Parameter& parameter : node.pass->parameters) {
            node.values.push_back(*step.value_of(parameter.name));
            if (std::ranges::count(sizing_, Address{step.name, parameter.name}) == 0)
                node.signature += ' ' + to_text(node.values.back());
        }
    }

    Variables variables_for(const Step& step, Size size, const Node* first) const {
        Variables variables = variables_of(step.stage->parameters, step.values, false);
        variables.insert({{"width", size.width}, {"height", size.height}});
        if (first != nullptr)
            variables.insert({{"input_width", first->size.width}, {"input_height", first->size.height}});
        return variables;
    }

    void settle_shape(Node& node, const std::optional<ExpressionPair>& size, const Step& step) const {
        const Node* first = node.inputs.empty() ? nullptr : &graph[node.inputs[0]];
        node.format = result_format(*node.pass, first);
        node.sets_size = size || first == nullptr;
        node.size = first != nullptr ? first->size : output_;
        if (size) {
            const Variables variables = variables_for(step, output_, first);
            node.size = {(*size)[0].evaluate(variables), (*size)[1].evaluate(variables)};
        }
        require_within_limits(node.size, fmt::format("the result of '{}'", node.name));
    }

    void settle_recurrence(const Step& step) {
        constexpr int most_repeats = 4096;
        Node& last = graph.back();
        const Node* first = step.inputs.empty() ? nullptr : &graph[places_.at(step.inputs[0])];
        const Variables variables = variables_for(step, last.size, first);
        if (const auto& repeat = step.recurrence.repeat; repeat && first != nullptr) {
            const int count = repeat->evaluate(variables);
            if (count < 1 || count > most_repeats)
                throw Error("{}: 'repeat' is {}, and must be from 1 to {}", repeat->origin, count,
                            most_repeats);
            if (kind_of(*first) != kind_of(last))
                throw Error("{}: '{}' cannot repeat, as it makes {} from {}", repeat->origin, step.name,
                            kind_of(last), kind_of(*first));
            for (Node& node : std::span(graph).last(step.stage->passes.size())) node.repeats = count;
        }
        for (const auto& [unit, amount] : step.recurrence.work)
            last.work[unit] = amount.amount(variables) * last.repeats.value_or(1);
    }

    Size output_;
    std::vector<Address> sizing_;
    std::map<std::string, std::size_t> places_;
};

}  // namespace

Variables Node::variables(bool at_lesser_ends) const {
    return variables_of(pass->parameters, values, at_lesser_ends);
}

Graph make_graph(const Chain& given, std::span<const InputShape> inputs, const Sizing& sizing,
                 const Catalogue& catalogue, const std::string& result) {
    check_input_count(given, inputs.size());
    const bool keeps_aspect = !inputs.empty() && given.input_kind != InputKind::Series;
    const Size output =
        sizing.exact.value_or(keeps_aspect ? fit_within(inputs[0].size, sizing.bounds) : sizing.bounds);
    Chain chain = ending_at(with_links_followed(given), result);
    require_steady_shapes(chain);
    if (std::ranges::any_of(chain.steps, &Step::bypassed))
        chain = without_bypassed(chain, catalogue.stage(catalogue.defaults().bypass));
    if (sizing.exact && takes_any_size(chain.steps[0])) chain.steps[0].size = {{{"width"}, {"height"}}};
    const bool is_filter = std::ranges::none_of(chain.steps, follows_output);

    GraphBuilder builder(output, parameters_that_size(given));
    Names taken = names_of(chain.steps, &Step::name);
    const auto resize = [&](const std::string& name) {
        Step step = make_step(catalogue.stage(catalogue.defaults().resize), name);
        for (step.name = "resize"; std::ranges::count(taken, step.name) > 0;) step.name += '_';
        taken.push_back(step.name);
        builder.add_step(step, name);
    };
    // A filter has no say in its size, so an exact size is met by resampling what it is given.
    // A lesson's variants must all start from one picture, whichever of them size their own stages.
    const bool sizes_inputs = chain.sample || std::ranges::none_of(chain.steps, [](const Step& step) {
                                  return step.size.has_value();
                              });
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        builder.add_input(i, inputs[i]);
        if (is_filter && sizes_inputs && sizing.exact && inputs[i].size != output) resize(input_name(i));
    }
    for (const Step& step : chain.steps) builder.add_step(step, step.name);
    for (const Step& step : chain.steps)
        if (!step.recurrence.next.empty()) builder.close_loop(step);
    if (is_filter && (!chain.sample || inputs.empty()) && sizing.exact && builder.graph.back().size != output)
        resize(chain.steps.back().name);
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
                        .format = result.format});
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
            if (node.step == step && node.pass->parameters[i].name == parameter) return &node.values[i];
    return nullptr;
}

const Node& range_origin(const Graph& graph, const Node& node) {
    const bool passes_on = node.stage ? node.pass->keeps_range && !node.next : !node.inputs.empty();
    return passes_on ? range_origin(graph, graph[node.inputs[0]]) : node;
}

}  // namespace cleave
