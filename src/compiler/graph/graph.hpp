#pragma once

#include <span>

#include "catalogue/catalogue.hpp"
#include "compiler/graph/plot_data.hpp"
#include "core/image.hpp"

namespace cleave {

/// A number that follows a range which widens as a simulation runs.
struct RangeLimit {
    std::size_t range = 0;     ///< which of the simulation's
    double place = 0;          ///< 0 for its low end, and 1 for its high end
    bool of_channels = false;  ///< otherwise of the luminance
};

/// One pass of a step, with its size and format worked out. A node with no stage is an input, or else stands
/// for the one node that it reads, or for a state.
struct Node {
    std::string name;  ///< the step's; "step/pass" for all but its last pass
    std::string stage_name;
    std::shared_ptr<const Stage> stage;
    const Pass* pass = nullptr;       ///< one of the stage's
    std::size_t input = 0;            ///< which, if it is one
    std::vector<std::size_t> inputs;  ///< earlier nodes
    std::vector<Value> values;        ///< of the pass's parameters
    Size size;
    Format format = Format::Float;
    bool sets_size = false;  ///< otherwise it has its first input's

    Units units;
    std::map<std::size_t, RangeLimit> widening;  ///< by the place of a value, which is where it begins
    std::shared_ptr<const PlotData> plot_data;   ///< in each pass of a stage that has axes

    LaunchSettings launch_settings;
    std::string host;

    std::optional<std::size_t> next;  ///< in a state, the node whose result it takes on
    Restart restart = Restart::Never;
    std::optional<int> repeats;          ///< in each pass of a repeated step
    std::map<std::string, double> work;  ///< by unit, with all its repeats
    std::string signature;               ///< its function, and those of its values that set no size

    // Only in the graph of one phase. States are counted in the whole graph's order.
    std::optional<std::size_t> state;  ///< the one that it stands for
    std::vector<std::size_t> becomes;  ///< those that take its result
    std::string added_for;             ///< in a pass that the planner adds, the step that it serves

    bool is_input() const { return !stage && inputs.empty() && !state; }

    /// Its numbers by name, for expressions. Weights give NAME_width and NAME_height, and a swing its
    /// greater end, or else its lesser.
    Variables variables(bool at_lesser_ends = false) const;
};

/// A chain at one size, in running order. The last node is the result.
using Graph = std::vector<Node>;

struct InputShape {
    Size size;
    Format format = Format::Float;
    Units units;
    std::shared_ptr<const Series> series;  ///< if it is a table's, in order
};

struct OutputSizing {
    std::optional<Size> exact;
    Size bounds{1920, 1080};  ///< to fit, for a chain that is not a filter, when there is no exact size
};

/// `result` is as a variant's. Throws if an input is missing or spare, or a size is past the limits.
Graph make_graph(const Chain& chain, std::span<const InputShape> inputs, const OutputSizing& sizing,
                 const Catalogue& catalogue, const std::string& result = {});

/// Only the node called `name` (the last, if that is empty) and those it is made from, in this frame or
/// before. `keeps_state` keeps the simulation even where that node has no use for it.
Graph up_to(const Graph& graph, std::string_view name, bool keeps_state = true);

/// The places of the nodes that are states.
std::vector<std::size_t> states_of(const Graph& graph);

/// The value that a step runs with, if it is in the graph.
const Value* find_value(const Graph& graph, std::string_view step, std::string_view parameter);

/// The node whose range `node` has: the nearest that does not just pass one on.
const Node& range_origin(const Graph& graph, const Node& node);

}  // namespace cleave
