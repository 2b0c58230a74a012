#pragma once

#include <span>

#include "core/image.hpp"
#include "pipeline/catalogue.hpp"

namespace cleave {

/// One pass of a step, or an input, with its size and format worked out.
struct Node {
    std::string name;  ///< the step's; "step/pass" for all but its last pass
    std::string step;
    std::shared_ptr<const Stage> stage;  ///< null for an input
    const Pass* pass = nullptr;          ///< one of the stage's
    std::size_t input = 0;               ///< which, if it is one
    std::vector<std::size_t> inputs;     ///< earlier nodes
    std::vector<Value> values;           ///< of the pass's parameters
    Size size;
    Format format = Format::Float;
    bool sets_size = false;  ///< otherwise it has its first input's

    Launching launching;

    /// Its numbers by name, for expressions. Weights give NAME_width and NAME_height.
    Variables variables() const;
};

/// A chain at one size, in running order. The last node is the result.
using Graph = std::vector<Node>;

struct InputShape {
    Size size;
    Format format = Format::Float;
};

struct Sizing {
    std::optional<Size> exact;
    Size bounds{1920, 1080};  ///< to fit, for a chain that is not a filter, when there is no exact size
};

/// Throws if an input is missing or spare, or a size is past the limits.
Graph make_graph(const Chain& chain, std::span<const InputShape> inputs, const Sizing& sizing,
                 const Catalogue& catalogue);

/// Only the node called `name` (the last, if that is empty) and those it is made from.
Graph up_to(const Graph& graph, std::string_view name);

/// The value that a step runs with, if it is in the graph.
const Value* find_value(const Graph& graph, std::string_view step, std::string_view parameter);

/// The node whose range `node` has: the nearest that does not just pass one on.
const Node& range_origin(const Graph& graph, const Node& node);

}  // namespace cleave
