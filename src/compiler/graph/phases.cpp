#include "compiler/graph/phases.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

namespace cleave {
namespace {

/// Extracts the nodes of one phase from a whole graph.
class PhaseBuilder {
public:
    PhaseBuilder(const Graph& graph, Phase phase)
        : graph_(graph),
          phase_(phase),
          states_(states_of(graph)),
          substitutes_(graph.size()),
          new_indices_(graph.size()) {
        std::iota(substitutes_.begin(), substitutes_.end(), 0);
        // After a step, a state holds the result of its `next` stage, so drawing reads the state instead.
        for (const std::size_t state : states_)
            if (const std::size_t next = *graph[state].next();
                phase == Phase::Draw && next > state && !graph[next].next())
                substitutes_[next] = state;
    }

    Graph build() {
        const std::size_t result = substitutes_[result_index(graph_)];
        std::vector<std::size_t> pending;
        for (const std::size_t state : states_)
            if (const auto source = source_of(state)) pending.push_back(*source);
        if (phase_ == Phase::Draw) pending.push_back(result);
        // A picture's history must get every frame, even one in which the step that reads it does not run.
        for (std::size_t i = 0; i < graph_.size() && phase_ == Phase::Draw; ++i)
            if (graph_[i].is_earlier_frame()) pending.push_back(i);
        std::vector<bool> needed(graph_.size());
        while (!pending.empty()) {
            const std::size_t i = pending.back();
            pending.pop_back();
            if (needed[i]) continue;
            needed[i] = true;
            if (is_read_from_state(i)) continue;
            const std::vector<std::size_t> needs = needs_of(graph_, i);
            for (std::size_t n = 0; n < needs.size(); ++n)
                pending.push_back(n < graph_[i].inputs.size() ? read_in_place_of(needs[n], i) : needs[n]);
        }
        for (std::size_t i = 0; i < graph_.size(); ++i)
            if (needed[i]) add(i);
        if (phase_ == Phase::Draw) end_with(part_, new_indices_[result]);
        for (std::size_t k = 0; k < states_.size(); ++k)
            if (const auto source = source_of(states_[k]))
                part_[new_indices_[*source]].written_states.push_back(k);
        return std::move(part_);
    }

private:
    bool is_read_from_state(std::size_t i) const { return phase_ != Phase::Start && graph_[i].next(); }

    /// Returns the node that gives a state its value in this phase, if any does.
    std::optional<std::size_t> source_of(std::size_t state) const {
        if (phase_ == Phase::Start) return state;
        return phase_ == Phase::Step && graph_[state].next() != state ? graph_[state].next() : std::nullopt;
    }

    /// A loop that the drawing computes again must still read its own passes.
    std::size_t read_in_place_of(std::size_t input, std::size_t reader) const {
        const LoopStart *own = graph_[reader].loop(), *other = graph_[input].loop();
        return own != nullptr && other != nullptr && own->result == other->result ? input
                                                                                  : substitutes_[input];
    }

    void add(std::size_t i) {
        Node node = graph_[i];
        if (is_read_from_state(i)) {
            const auto index = static_cast<std::size_t>(std::ranges::find(states_, i) - states_.begin());
            node = {.name = node.name, .source = StateRead{index}, .size = node.size, .format = node.format};
        }
        for (std::size_t& input : node.inputs) input = new_indices_[read_in_place_of(input, i)];
        new_indices_[i] = part_.size();
        part_.push_back(std::move(node));
    }

    const Graph& graph_;
    Phase phase_;
    // For each node of `graph_`, `substitutes_` has the node to read in its place, and `new_indices_` has its
    // index in `part_`.
    std::vector<std::size_t> states_, substitutes_, new_indices_;
    Graph part_;
};

}  // namespace

Graph phase_of(const Graph& graph, Phase phase) {
    return PhaseBuilder(graph, phase).build();
}

SimulationKey simulation_key(const Graph& graph) {
    Hasher hasher;
    for (const Node& node : phase_of(graph, Phase::Start)) {
        hasher.add(node.is_computed());
        if (!node.is_computed()) continue;
        const PassCall& call = node.call();
        const bool is_constant_state = call.next && graph[*call.next].name == node.name;
        hasher.add(call.signature, is_constant_state);
        if (call.restart != Restart::Never) hasher.add(node.size);
    }
    const auto restarts_on_change = [](const Node& node) {
        return node.is_computed() && node.call().restart == Restart::OnChange;
    };
    if (std::ranges::any_of(graph, restarts_on_change))
        for (const Node& node : phase_of(graph, Phase::Step))
            if (node.is_computed()) hasher.add(node.call().signature, node.pass(), node.call().edges);
    return hasher.finish<SimulationKey>();
}

}  // namespace cleave
