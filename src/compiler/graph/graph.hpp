#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "compiler/graph/plot_data.hpp"
#include "core/image/image.hpp"
#include "plan/arguments.hpp"

namespace cleave {

/// A node that is one of the chain's inputs.
struct InputRead {
    std::size_t index = 0;
};

/// A node that is the current value of a simulation's state. It occurs only in the graph of a single phase.
/// `index` is the state's position among the states of the whole graph.
struct StateRead {
    std::size_t index = 0;
};

/// A node that passes on its only input unchanged.
struct Alias {};

/// A node that is its only input as that was some frames ago. Before the first frame, it is the first frame.
struct EarlierFrame {
    int frames_back = 1;
};

/// A node that begins a loop. It is its only input in the first turn, and then the result of the turn before.
/// The loop consists of the nodes that follow, up to its result.
struct LoopStart {
    int turns = 1;
    std::string result;
    std::string until;     ///< the node that ends the loop once none of its pixels is 0; may be empty
    bool is_fixed = true;  ///< no value or size can change the number of turns
};

/// Identifies a pass by its name, its function and its values, except for values that affect a size.
using SignatureKey = HashKey<struct SignatureTag>;

/// A node that runs one pass of a stage.
struct PassCall {
    std::shared_ptr<const Stage> stage;
    const Pass* pass = nullptr;  ///< points into `stage`, or into `driver_stage` if there is one
    std::vector<Value> values;   ///< one for each of the pass's parameters
    bool sets_size = false;      ///< otherwise the node has the size of its first input
    /// These are the values that follow one of a simulation's ranges, by parameter index. `values` holds
    /// their initial numbers.
    std::map<std::size_t, RangeLimit> widening;
    std::shared_ptr<const PlotData> plot_data;  ///< set in each pass of a stage that has axes
    LaunchSettings launch_settings;
    std::string host;  ///< the C++ function that runs in place of its kernel, if any

    /// If this node computes a state's first value, `next` is the node that computes each later value.
    std::optional<std::size_t> next;
    Restart restart = Restart::Never;
    std::optional<LoopStart> loop;       ///< set if the pass is in a loop
    std::map<std::string, double> work;  ///< the amount of work by unit, including all repeats
    SignatureKey signature;
    std::optional<std::string> added_for;  ///< set if the planner added this pass: the stage that needs it
    std::shared_ptr<const Stage> driver_stage;  ///< set if one driver's macros change the stage
    std::vector<EdgeRule> edges;                ///< for each input; empty if they all repeat their edges
    std::optional<std::string> turn_of;  ///< set if the planner unrolled its loop: the node that it copies

    /// Returns the pass's numeric values by name, for use in expressions. Weights give NAME_width and
    /// NAME_height. A value that changes over time gives its maximum, or its minimum if `use_minimums` is
    /// set.
    Variables variables(bool use_minimums = false) const;
};

/// One picture that a chain reads or computes, with its size and format resolved.
struct Node {
    std::string name;        ///< the stage's name in the chain, or "stage/pass" for all but its last pass
    std::string stage_name;  ///< empty if it belongs to no stage
    std::variant<InputRead, StateRead, Alias, PassCall, EarlierFrame, LoopStart> source;
    std::vector<std::size_t> inputs;  ///< the indices of earlier nodes
    Size size;
    Format format = Format::Float;
    Units units;
    std::vector<std::size_t> written_states;  ///< in a phase's graph: the states that receive this result
    Precision precision = Precision::Full;
    /// The stage that the user's own chain has for it. This differs from `stage_name` if that stage is a
    /// chain, or runs once for each channel.
    std::string outer_stage;

    bool is_input() const { return std::holds_alternative<InputRead>(source); }
    bool is_state_read() const { return std::holds_alternative<StateRead>(source); }
    bool is_alias() const { return std::holds_alternative<Alias>(source); }
    bool is_earlier_frame() const { return std::holds_alternative<EarlierFrame>(source); }
    bool is_loop_start() const { return std::holds_alternative<LoopStart>(source); }
    bool is_computed() const { return std::holds_alternative<PassCall>(source); }
    bool is_users_stage() const { return is_computed() && !call().stage->is_built_in(); }

    /// Requires `is_input()`.
    std::size_t input_index() const { return std::get<InputRead>(source).index; }
    /// These require `is_computed()`.
    const PassCall& call() const { return std::get<PassCall>(source); }
    PassCall& call() { return std::get<PassCall>(source); }
    const Pass& pass() const { return *call().pass; }

    // These return the member of the node's PassCall, or an empty value if the node is not computed.
    std::span<const Value> values() const { return is_computed() ? call().values : std::span<const Value>(); }
    std::span<Value> values() { return is_computed() ? call().values : std::span<Value>(); }
    std::optional<std::size_t> next() const { return is_computed() ? call().next : std::nullopt; }
    const LoopStart* loop() const { return is_computed() && call().loop ? &*call().loop : nullptr; }
    /// Returns whether its loop passes it on to the next turn, or tests it.
    bool steers_loop() const {
        return loop() != nullptr && (loop()->result == name || loop()->until == name);
    }
    /// Returns the name that users know it by. All the turns of an unrolled loop share that.
    const std::string& public_name() const {
        return is_computed() && call().turn_of ? *call().turn_of : name;
    }
};

/// The nodes of a chain at one size, in the order in which they run. The last node is the result.
using Graph = std::vector<Node>;

/// Returns the part of the graph that the node called `name` depends on, in this frame or an earlier one. An
/// empty name means the last node. `keeps_state` keeps the simulation even if that node does not depend on
/// it.
Graph graph_up_to(const Graph& graph, std::string_view name, bool keeps_state = true);

/// Returns the names of the nodes that a user can ask to see.
Strings picture_names(const Graph& graph);

/// Returns the index of the node with that name, or the graph's size if there is none.
std::size_t node_named(const Graph& graph, std::string_view name);

/// One input of a node.
struct Reader {
    std::size_t node = 0, slot = 0;
};

/// Returns each input that the node is connected to.
std::vector<Reader> readers_of(const Graph& graph, std::size_t node);

/// Returns the node that begins the loop that `node` is in.
std::size_t loop_start_of(const Graph& graph, std::size_t node);

/// Returns the nodes that must be computed for that one to have its value: its inputs, and what ends its
/// loop.
std::vector<std::size_t> needs_of(const Graph& graph, std::size_t node);

/// Appends an alias of a node, unless that node is the last already.
void end_with(Graph& graph, std::size_t result);

/// Returns whether two nodes are results of one call of a function.
bool are_one_call(const Node& a, const Node& b);

/// Returns how many frames before its own a frame of the graph depends on, apart from through a state.
int earlier_frames_of(const Graph& graph);

/// Returns the indices of the nodes that are states.
std::vector<std::size_t> states_of(const Graph& graph);

/// Returns the value of a stage's parameter, or null if the graph has no such parameter.
const Value* find_value(const Graph& graph, std::string_view stage_name, std::string_view parameter);

/// Returns the node that determines the range of `node`. This is the nearest node that does not simply keep
/// the range of its first input.
const Node& range_origin(const Graph& graph, const Node& node);

/// Returns the index of the node that holds the result. That is the last node, unless the last is an alias.
std::size_t result_index(const Graph& graph);

}  // namespace cleave
