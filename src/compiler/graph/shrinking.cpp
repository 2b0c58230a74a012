#include "compiler/graph/shrinking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/rounding.hpp"

namespace cleave {
namespace {

bool shrinks(const Graph& graph, const Node& node, const Catalogue& catalogue) {
    if (!node.is_computed() || !node.call().stage->is_in_library() ||
        node.call().stage->name != catalogue.defaults().resize || !node.call().host.empty() ||
        !node.call().edges.empty())
        return false;
    const Size from = graph[node.inputs[0]].size;
    return node.size.width < from.width || node.size.height < from.height;
}

/// Appends to a graph the passes that do the work of one resize.
class ShrinkPassBuilder {
public:
    ShrinkPassBuilder(Graph& graph, const Node& resize, const Catalogue& catalogue)
        : graph_(graph), resize_(resize), catalogue_(catalogue), source_(resize.inputs[0]), last_(source_) {}

    /// Returns the index of the last pass.
    std::size_t add_passes() {
        // The first axis must be one that shrinks, to keep the intermediate picture small. The vertical axis
        // is preferred, because neighbouring work-items then read neighbouring pixels of the large picture.
        const bool is_vertical = resize_.size.height < graph_[source_].size.height;
        add_axis("first_axis", is_vertical);
        const bool has_column_pass = needs_column_pass();
        if (has_column_pass) add_column_pass();
        add_axis("second_axis", !is_vertical);
        add(has_column_pass ? "restore_by_columns" : "restore_level", resize_.size, {});
        return last_;
    }

private:
    /// Returns whether outputs near missing pixels should be recomputed in two passes, columns first. With
    /// one pass, a single work-item reads sixteen times its output's share of the source.
    bool needs_column_pass() const {
        constexpr std::size_t max_samples_per_output = 512;
        // With fewer rows for each output, the extra pass would save little and take much memory.
        constexpr int min_rows_per_output = 8;
        const Size from = graph_[source_].size, to = resize_.size;
        return from.area() > max_samples_per_output * to.area() &&
               from.height > min_rows_per_output * to.height;
    }

    void add_column_pass() {
        const std::size_t plain = last_;
        Size size = graph_[plain].size;
        size.height *= channels_of(resize_.format);
        add("mend_columns", size, {});
        columns_ = std::exchange(last_, plain);
    }

    void add_axis(std::string_view function, bool is_vertical) {
        constexpr int filter_width = 4;
        const auto side = is_vertical ? &Size::height : &Size::width;
        Size size = graph_[last_].size;
        const int outputs = resize_.size.*side;
        int terms = ceil_div(filter_width * std::max(size.*side, outputs), outputs);
        for (; terms > 1; function = "add_parts") {
            const int parts = ceil_div(terms, max_shrink_terms);
            size.*side = outputs * parts;
            add(function, size, {{"vertical", is_vertical ? 1 : 0}, {"outputs", outputs}, {"parts", parts}});
            terms = parts;
        }
    }

    /// Appends one pass. Each parameter takes the resize's value of that name, or else its value in
    /// `numbers`.
    void add(std::string_view function, Size size, const Variables& numbers) {
        const std::string name = resize_.stage_name + "/shrink";
        const auto stage =
            catalogue_.stage(fmt::format("{}kernels/engine/shrink.cl:{}", built_in_prefix, function));
        Node node{.name = name,
                  .stage_name = name,
                  .source = PassCall{.stage = stage,
                                     .pass = &stage->last(),
                                     .sets_size = true,
                                     .loop = resize_.call().loop,
                                     .added_for = resize_.stage_name},
                  .size = size,
                  .format = stage->last().returns.value_or(pixel_format(resize_.format)),
                  .outer_stage = name};
        for (const std::string& input : node.pass().inputs)
            node.inputs.push_back(input == "source" ? source_ : input == "columns" ? columns_ : last_);
        const Strings own = strings_of(resize_.pass().parameters, &Parameter::name);
        for (const Parameter& parameter : node.pass().parameters) {
            const auto index = find_name(own, parameter.name);
            node.call().values.push_back(index ? resize_.values()[*index]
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

Graph with_shrink_passes(const Graph& phase, const Catalogue& catalogue) {
    Graph graph;
    std::vector<std::size_t> new_indices;
    for (Node node : phase) {
        for (std::size_t& input : node.inputs) input = new_indices[input];
        if (shrinks(graph, node, catalogue))
            node.inputs[0] = ShrinkPassBuilder(graph, node, catalogue).add_passes();
        new_indices.push_back(graph.size());
        graph.push_back(std::move(node));
    }
    return graph;
}

}  // namespace cleave
