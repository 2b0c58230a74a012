#include "pipeline/shrinking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/rounding.hpp"

namespace cleave {
namespace {

bool shrinks(const Graph& graph, const Node& node, const Catalogue& catalogue) {
    if (!node.stage || !node.stage->is_in_library() || node.stage->name != catalogue.defaults().resize ||
        !node.host.empty())
        return false;
    const Size from = graph[node.inputs[0]].size;
    return node.size.width < from.width || node.size.height < from.height;
}

/// Appends to a graph the passes that do the work of one resize.
class Shrinker {
public:
    Shrinker(Graph& graph, const Node& resize, const Catalogue& catalogue)
        : graph_(graph), resize_(resize), catalogue_(catalogue), source_(resize.inputs[0]), last_(source_) {}

    /// Returns the place of the last.
    std::size_t add_passes() {
        // The first axis must shrink, to keep the picture between them small. Down the columns is the better
        // way to read the large picture, as neighbours then read side by side.
        const bool is_vertical = resize_.size.height < graph_[source_].size.height;
        add_axis("first_axis", is_vertical);
        add_axis("second_axis", !is_vertical);
        add("restore_level", resize_.size, {});
        return last_;
    }

private:
    void add_axis(std::string_view function, bool is_vertical) {
        constexpr int filter_width = 4;
        const auto side = is_vertical ? &Size::height : &Size::width;
        Size size = graph_[last_].size;
        const int outputs = resize_.size.*side;
        int terms = parts_to_cover(filter_width * std::max(size.*side, outputs), outputs);
        for (; terms > 1; function = "add_parts") {
            const int parts = parts_to_cover(terms, most_shrinking_terms);
            size.*side = outputs * parts;
            add(function, size, {{"vertical", is_vertical ? 1 : 0}, {"outputs", outputs}, {"parts", parts}});
            terms = parts;
        }
    }

    /// A parameter that is not among `numbers` is the resize's own.
    void add(std::string_view function, Size size, const Variables& numbers) {
        const std::string name = resize_.step + "/shrink";
        const auto stage =
            catalogue_.stage(fmt::format("{}kernels/engine/shrink.cl:{}", built_in_prefix, function));
        Node node{.name = name,
                  .step = name,
                  .stage = stage,
                  .pass = &stage->last(),
                  .size = size,
                  .format = resize_.format,
                  .sets_size = true,
                  .added_for = resize_.step};
        for (const std::string& input : node.pass->inputs)
            node.inputs.push_back(input == "source" ? source_ : last_);
        const Names own = names_of(resize_.pass->parameters, &Parameter::name);
        for (const Parameter& parameter : node.pass->parameters) {
            const auto place = find_name(own, parameter.name);
            node.values.push_back(place ? resize_.values[*place] : Value(numbers.at(parameter.name)));
        }
        last_ = graph_.size();
        graph_.push_back(std::move(node));
    }

    Graph& graph_;
    const Node& resize_;
    const Catalogue& catalogue_;
    std::size_t source_, last_;
};

}  // namespace

Graph with_shrinking_in_passes(const Graph& phase, const Catalogue& catalogue) {
    Graph graph;
    std::vector<std::size_t> places;
    for (Node node : phase) {
        for (std::size_t& input : node.inputs) input = places[input];
        if (shrinks(graph, node, catalogue)) node.inputs[0] = Shrinker(graph, node, catalogue).add_passes();
        places.push_back(graph.size());
        graph.push_back(std::move(node));
    }
    return graph;
}

}  // namespace cleave
