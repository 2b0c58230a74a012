#include "compiler/graph/shrinking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/rounding.hpp"

namespace cleave {
namespace {

bool shrinks(const Graph& graph, const Node& node, const Catalogue& catalogue) {
    if (!node.is_computed() || !node.call().stage->is_in_library() ||
        node.call().stage->name != catalogue.defaults().resize || !node.call().host.empty())
        return false;
    const Size from = graph[node.inputs[0]].size;
    return node.size.width < from.width || node.size.height < from.height;
}

/// Appends to a graph the passes that do the work of one resize.
class ShrinkPassBuilder {
public:
    ShrinkPassBuilder(Graph& graph, const Node& resize, const Catalogue& catalogue)
        : graph_(graph), resize_(resize), catalogue_(catalogue), source_(resize.inputs[0]), last_(source_) {}

    /// Returns the place of the last.
    std::size_t add_passes() {
        // The first axis must shrink, to keep the picture between them small. Down the columns is the better
        // way to read the large picture, as neighbours then read side by side.
        const bool is_vertical = resize_.size.height < graph_[source_].size.height;
        add_axis("first_axis", is_vertical);
        const bool mends_in_halves = needs_mending_in_halves();
        if (mends_in_halves) add_mended_columns();
        add_axis("second_axis", !is_vertical);
        add(mends_in_halves ? "restore_by_columns" : "restore_level", resize_.size, {});
        return last_;
    }

private:
    /// An output beside a gap is made again by one work-item, from sixteen times its share of the source.
    bool needs_mending_in_halves() const {
        constexpr std::size_t most_samples_each = 512;
        constexpr int least_rows_each = 8;  // with fewer, the columns would save little and take much memory
        const Size from = graph_[source_].size, to = resize_.size;
        return from.area() > most_samples_each * to.area() && from.height > least_rows_each * to.height;
    }

    void add_mended_columns() {
        const std::size_t plain = last_;
        Size size = graph_[plain].size;
        size.height *= resize_.format == Format::Float ? 1 : 4;
        add("mend_columns", size, {});
        columns_ = std::exchange(last_, plain);
    }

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
        const std::string name = resize_.stage_name + "/shrink";
        const auto stage =
            catalogue_.stage(fmt::format("{}kernels/engine/shrink.cl:{}", built_in_prefix, function));
        Node node{.name = name,
                  .stage_name = name,
                  .source = PassCall{.stage = stage,
                                     .pass = &stage->last(),
                                     .sets_size = true,
                                     .added_for = resize_.stage_name},
                  .size = size,
                  .format = stage->last().returns.value_or(resize_.format)};
        for (const std::string& input : node.pass().inputs)
            node.inputs.push_back(input == "source" ? source_ : input == "columns" ? columns_ : last_);
        const Strings own = names_of(resize_.pass().parameters, &Parameter::name);
        for (const Parameter& parameter : node.pass().parameters) {
            const auto place = find_name(own, parameter.name);
            node.call().values.push_back(place ? resize_.values()[*place]
                                               : Value(numbers.at(parameter.name)));
        }
        last_ = graph_.size();
        graph_.push_back(std::move(node));
    }

    Graph& graph_;
    const Node& resize_;
    const Catalogue& catalogue_;
    std::size_t source_, last_, columns_ = 0;
};

}  // namespace

Graph with_shrinking_in_passes(const Graph& phase, const Catalogue& catalogue) {
    Graph graph;
    std::vector<std::size_t> places;
    for (Node node : phase) {
        for (std::size_t& input : node.inputs) input = places[input];
        if (shrinks(graph, node, catalogue))
            node.inputs[0] = ShrinkPassBuilder(graph, node, catalogue).add_passes();
        places.push_back(graph.size());
        graph.push_back(std::move(node));
    }
    return graph;
}

}  // namespace cleave
