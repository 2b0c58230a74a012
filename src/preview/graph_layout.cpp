#include "preview/graph_layout.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace cleave {
namespace {

/// These are the indices of the boxes that each box reads.
using BoxSources = std::vector<std::vector<std::size_t>>;

/// Puts each box just after the last one that it reads. A box that reads nothing goes just before its first
/// reader, which keeps its wires short.
void assign_columns(GraphLayout& layout, const BoxSources& sources) {
    constexpr std::size_t unread = std::numeric_limits<std::size_t>::max();
    std::vector<std::size_t> first_reader(sources.size(), unread);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        std::size_t& column = layout.boxes[i].column;
        for (const std::size_t source : sources[i])
            column = std::max(column, layout.boxes[source].column + 1);
        for (const std::size_t source : sources[i])
            first_reader[source] = std::min(first_reader[source], column);
        layout.columns = std::max(layout.columns, column + 1);
    }
    for (std::size_t i = 0; i < sources.size(); ++i)
        if (sources[i].empty() && first_reader[i] != unread) layout.boxes[i].column = first_reader[i] - 1;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (const std::size_t index : sources[i]) {
            GraphLayout::Box& source = layout.boxes[index];
            source.lanes.resize(std::max(source.lanes.size(), layout.boxes[i].column - source.column - 1));
        }
    }
}

/// Stacks a column's boxes and lanes in the order in which their wires leave the column before.
void stack_column(GraphLayout& layout, const BoxSources& sources, std::size_t column, float box_height,
                  float gap) {
    const auto leaves_at = [&](const GraphLayout::Box& box) {
        return box.column + 1 == column ? box.top + box_height / 2 : box.lanes[column - box.column - 2];
    };
    std::vector<std::tuple<float, bool, std::size_t>> order;  // the height, whether it is a lane, and the box
    for (std::size_t i = 0; i < layout.boxes.size(); ++i) {
        const GraphLayout::Box& box = layout.boxes[i];
        if (box.column == column)
            order.emplace_back(sources[i].empty() ? std::numeric_limits<float>::max()
                                                  : leaves_at(layout.boxes[sources[i][0]]),
                               false, i);
        else if (box.column < column && column - box.column <= box.lanes.size())
            order.emplace_back(leaves_at(box), true, i);
    }
    std::ranges::sort(order);
    float top = 0;
    for (const auto& [height, is_lane, index] : order) {
        GraphLayout::Box& box = layout.boxes[index];
        (is_lane ? box.lanes[column - box.column - 1] : box.top) = top;
        top += is_lane ? gap : box_height + gap;
    }
    layout.height = std::max(layout.height, top - gap);
}

}  // namespace

std::size_t GraphLayout::index_of(const std::string& name) const {
    return std::ranges::find(boxes, name, &Box::name) - boxes.begin();
}

GraphLayout lay_out_graph(const Chain& chain, std::size_t input_count, float box_height, float gap) {
    GraphLayout layout{.input_count = std::max(input_count, chain.inputs_needed())};
    BoxSources sources(layout.input_count);
    for (std::size_t i = 0; i < layout.input_count; ++i) layout.boxes.push_back({input_name(i)});
    for (const StageUse& use : chain.stages) {
        sources.emplace_back();
        for (const std::string& input : use.inputs)
            if (const std::size_t index = layout.index_of(input); index < layout.boxes.size())
                sources.back().push_back(index);
        layout.boxes.push_back({use.name});
    }
    assign_columns(layout, sources);
    for (std::size_t column = 0; column < layout.columns; ++column)
        stack_column(layout, sources, column, box_height, gap);
    return layout;
}

}  // namespace cleave
