#pragma once

#include <span>

#include <variant>
#include "catalogue/catalogue.hpp"
#include "compiler/graph/plot_data.hpp"
#include "core/image/image.hpp"
#include "plan/arguments.hpp"

namespace cleave {

/// A node that is one of the chain's inputs.
struct InputRead {
    std::size_t index = 0;
};

/// A node that is the present value of a simulation's state. It occurs only in the graph of one phase, and
/// `index` counts the states of the whole graph.
struct StateRead {
    std::size_t index = 0;
};

/// A node that only stands for the one node that it reads.
struct Alias {};

/// Identifies a pass by its name, its function and those of its values that set no size.
using SignatureKey = HashKey<struct SignatureTag>;

/// A node that runs one pass of a stage.
struct PassCall {
    std::shared_ptr<const Stage> stage;
    const Pass* pass = nullptr;  ///< one of the stage's
    std::vector<Value> values;   ///< one for each of the pass's parameters
    bool sets_size = false;      ///< otherwise the node has the size of its first input
    /// The values that follow one of a simulation's ranges, by their index. `values` has the number that each
    /// starts at.
    std::map<std::size_t, RangeLimit> widening;
    std::shared_ptr<const PlotData> plot_data;  ///< in each pass of a stage that has axes
    LaunchSettings launch_settings;
    std::string host;  ///< the C++ function that runs in place of its kernel, if any

    std::optional<std::size_t>
        next;  ///< if it makes a state's first value: the node that makes each later one
    Restart restart = Restart::Never;
    std::optional<int> repeats;          ///< in each pass of a repeated stage
    std::map<std::string, double> work;  ///< by unit, with all its repeats
    SignatureKey signature;
    std::optional<std::string> added_for;  ///< if the planner has added this pass: the stage that it serves

    /// Returns its numbers by name, for expressions. Weights give NAME_width and NAME_height. A value that
    /// moves gives the greatest number that it can reach, or else the least.
    Variables variables(bool at_lesser_ends = false) const;
};

/// One picture of a running chain, with its size and format worked out.
struct Node {
    std::string name;        ///< the stage's name in the chain, or "stage/pass" for all but its last pass
    std::string stage_name;  ///< empty if it belongs to no stage
    std::variant<InputRead, StateRead, Alias, PassCall> source;
    std::vector<std::size_t> inputs;  ///< earlier nodes
    Size size;
    Format format = Format::Float;
    Units units;
    std::vector<std::size_t> becomes;  ///< in the graph of one phase: the states that take its result

    bool is_input() const { return std::holds_alternative<InputRead>(source); }
    bool is_state_read() const { return std::holds_alternative<StateRead>(source); }
    bool is_alias() const { return std::holds_alternative<Alias>(source); }
    bool is_computed() const { return std::holds_alternative<PassCall>(source); }
    bool is_users_stage() const { return is_computed() && !call().stage->is_built_in(); }

    /// Only for a node that `is_input`.
    std::size_t input_index() const { return std::get<InputRead>(source).index; }
    /// Only for a node that `is_computed`.
    const PassCall& call() const { return std::get<PassCall>(source); }
    PassCall& call() { return std::get<PassCall>(source); }
    const Pass& pass() const { return *call().pass; }

    // These are as in its PassCall, and empty for any other node.
    std::span<const Value> values() const { return is_computed() ? call().values : std::span<const Value>(); }
    std::span<Value> values() { return is_computed() ? call().values : std::span<Value>(); }
    std::optional<std::size_t> next() const { return is_computed() ? call().next : std::nullopt; }
    std::optional<int> repeats() const { return is_computed() ? call().repeats : std::nullopt; }
};

/// A chain at one size, in running order. The last node is the result.
using Graph = std::vector<Node>;

/// Only the node called `name` (the last, if that is empty) and those it is made from, in this frame or
/// before. `keeps_state` keeps the simulation even where that node has no use for it.
Graph up_to(const Graph& graph, std::string_view name, bool keeps_state = true);

/// The places of the nodes that are states.
std::vector<std::size_t> states_of(const Graph& graph);

/// The value that a step runs with, if it is in the graph.
const Value* find_value(const Graph& graph, std::string_view step, std::string_view parameter);

/// The node whose range `node` has: the nearest that does not just pass one on.
const Node& range_origin(const Graph& graph, const Node& node);

/// Returns the index of the node that holds the result. That is the last node, unless the last is an alias.
std::size_t result_index(const Graph& graph);

}  // namespace cleave
