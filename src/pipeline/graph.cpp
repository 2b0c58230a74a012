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

Format result_format(const Stage& stage, const Node* first) {
    if (stage.keeps_depth && first->format == Format::Rgba8 && stage.returns != Format::Float)
        return Format::Rgba8;
    if (stage.returns) return *stage.returns;
    return first->format == Format::Float ? Format::Float : Format::Float4;
}

class GraphBuilder {
public:
    explicit GraphBuilder(Size output) : output_(output) {}

    void add_input(std::size_t index, InputShape shape) {
        places_[input_name(index)] = graph.size();
        graph.push_back({input_name(index), nullptr, index, {}, {}, shape.size, shape.format});
    }

    /// Later steps that ask for `known_as` get this one.
    void add_step(const Step& step, const std::string& known_as) {
        Node node{step.name, step.stage, 0, {}, step.values};
        for (const std::string& input : step.inputs) node.inputs.push_back(places_.at(input));
        const Node* first = node.inputs.empty() ? nullptr : &graph[node.inputs[0]];
        node.format = result_format(*step.stage, first);
        node.sets_size = step.size || first == nullptr;
        node.size = first != nullptr ? first->size : output_;
        if (step.size) {
            Variables variables = node.variables();
            variables.insert({{"width", output_.width}, {"height", output_.height}});
            if (first != nullptr)
                variables.insert({{"input_width", first->size.width}, {"input_height", first->size.height}});
            node.size = {(*step.size)[0].evaluate(variables), (*step.size)[1].evaluate(variables)};
        }
        require_within_limits(node.size, fmt::format("the result of '{}'", node.name));
        places_[known_as] = graph.size();
        graph.push_back(std::move(node));
    }

    Graph graph;

private:
    Size output_;
    std::map<std::string, std::size_t> places_;
};

}  // namespace

Variables Node::variables() const {
    Variables variables;
    for (std::size_t i = 0; i < values.size(); ++i)
        if (const double* number = std::get_if<double>(&values[i]))
            variables[stage->parameters[i].name] = *number;
    return variables;
}

Graph make_graph(const Chain& chain, std::span<const InputShape> inputs, const Sizing& sizing,
                 const Catalogue& catalogue) {
    check_input_count(chain, inputs.size());
    const bool keeps_aspect = !inputs.empty() && chain.input_kind != InputKind::Series;
    const Size output =
        sizing.exact.value_or(keeps_aspect ? fit_within(inputs[0].size, sizing.bounds) : sizing.bounds);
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

const Node& range_origin(const Graph& graph, const Node& node) {
    return node.stage && node.stage->keeps_range ? range_origin(graph, graph[node.inputs[0]]) : node;
}

}  // namespace cleave
