#include "pipeline/graph.hpp"

#include <algorithm>

#include "core/error.hpp"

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
    upper.buffers.merge(lower.buffers);
    return upper;
}

class GraphBuilder {
public:
    explicit GraphBuilder(Size output) : output_(output) {}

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
            for (const Parameter& parameter : pass->parameters)
                node.values.push_back(
                    step.values[std::ranges::find(stage.parameters, parameter.name, &Parameter::name) -
                                stage.parameters.begin()]);
            node.launching = is_last ? overlaid(step.launching, pass->launching) : pass->launching;
            settle_shape(node, is_last ? step.size : pass->size);
            pictures[pass->name] = places_[known_as] = graph.size();
            graph.push_back(std::move(node));
        }
    }

    Graph graph;

private:
    void settle_shape(Node& node, const std::optional<ExpressionPair>& size) const {
        const Node* first = node.inputs.empty() ? nullptr : &graph[node.inputs[0]];
        node.format = result_format(*node.pass, first);
        node.sets_size = size || first == nullptr;
        node.size = first != nullptr ? first->size : output_;
        if (size) {
            Variables variables = node.variables();
            variables.insert({{"width", output_.width}, {"height", output_.height}});
            if (first != nullptr)
                variables.insert({{"input_width", first->size.width}, {"input_height", first->size.height}});
            node.size = {(*size)[0].evaluate(variables), (*size)[1].evaluate(variables)};
        }
        require_within_limits(node.size, fmt::format("the result of '{}'", node.name));
    }

    Size output_;
    std::map<std::string, std::size_t> places_;
};

}  // namespace

Variables Node::variables() const {
    Variables variables;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string& parameter = pass->parameters[i].name;
        if (const double* number = std::get_if<double>(&values[i])) variables[parameter] = *number;
        if (const Numbers* rows = std::get_if<Numbers>(&values[i]))
            variables.insert({{parameter + "_width", rows->columns},
                              {parameter + "_height", rows->values.size() / rows->columns}});
    }
    return variables;
}

Graph make_graph(const Chain& given, std::span<const InputShape> inputs, const Sizing& sizing,
                 const Catalogue& catalogue) {
    check_input_count(given, inputs.size());
    const bool keeps_aspect = !inputs.empty() && given.input_kind != InputKind::Series;
    const Size output =
        sizing.exact.value_or(keeps_aspect ? fit_within(inputs[0].size, sizing.bounds) : sizing.bounds);
    Chain chain = std::ranges::any_of(given.steps, &Step::bypassed)
                      ? without_bypassed(given, catalogue.stage(catalogue.defaults().bypass))
                      : given;
    if (sizing.exact && takes_any_size(chain.steps[0])) chain.steps[0].size = {{{"width"}, {"height"}}};
    const bool is_filter = std::ranges::none_of(chain.steps, follows_output);

    GraphBuilder builder(output);
    Names taken = names_of(chain.steps, &Step::name);
    const auto resize = [&](const std::string& name) {
        Step step = make_step(catalogue.stage(catalogue.defaults().resize), name);
        for (step.name = "resize"; std::ranges::count(taken, step.name) > 0;) step.name += '_';
        taken.push_back(step.name);
        builder.add_step(step, name);
    };
    // A filter has no say in its size, so an exact size is met by resampling what it is given.
    const bool sets_own_size =
        std::ranges::any_of(chain.steps, [](const Step& step) { return step.size.has_value(); });
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        builder.add_input(i, inputs[i]);
        if (is_filter && !sets_own_size && sizing.exact && inputs[i].size != output) resize(input_name(i));
    }
    for (const Step& step : chain.steps) builder.add_step(step, step.name);
    if (is_filter && sizing.exact && builder.graph.back().size != output) resize(chain.steps.back().name);
    return std::move(builder.graph);
}

Graph up_to(const Graph& graph, std::string_view name) {
    const std::size_t last =
        name.empty() ? graph.size() - 1 : require_name(names_of(graph, &Node::name), name, "stage");
    std::vector<bool> needed(last + 1);
    needed[last] = true;
    for (std::size_t i = last + 1; i-- > 0;)
        if (needed[i])
            for (const std::size_t input : graph[i].inputs) needed[input] = true;

    Graph kept;
    std::vector<std::size_t> new_place(last + 1);
    for (std::size_t i = 0; i <= last; ++i) {
        if (!needed[i]) continue;
        new_place[i] = kept.size();
        kept.push_back(graph[i]);
        for (std::size_t& input : kept.back().inputs) input = new_place[input];
    }
    return kept;
}

const Value* find_value(const Graph& graph, std::string_view step, std::string_view parameter) {
    for (const Node& node : graph)
        for (std::size_t i = 0; i < node.values.size(); ++i)
            if (node.step == step && node.pass->parameters[i].name == parameter) return &node.values[i];
    return nullptr;
}

const Node& range_origin(const Graph& graph, const Node& node) {
    return node.stage && node.pass->keeps_range ? range_origin(graph, graph[node.inputs[0]]) : node;
}

}  // namespace cleave
