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
        std::vector<bool> needed(graph_.size());
        if (phase_ == Phase::Draw) needed[substitutes_[result_index(graph_)]] = true;
        for (const std::size_t state : states_)
            if (const auto source = source_of(state)) needed[*source] = true;
        for (std::size_t i = graph_.size(); i-- > 0;)
            if (needed[i] && !is_read_from_state(i))
                for (const std::size_t input : graph_[i].inputs) needed[substitutes_[input]] = true;

        for (std::size_t i = 0; i < graph_.size(); ++i) {
            if (!needed[i]) continue;
            const std::size_t last = last_pass_of(i);
            add(i, graph_[i].repeats() && needed[last] && !is_read_from_state(last));
        }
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

    std::size_t last_pass_of(std::size_t i) const {
        while (i + 1 < graph_.size() && graph_[i].is_computed() &&
               graph_[i + 1].stage_name == graph_[i].stage_name)
            ++i;
        return i;
    }

    void add(std::size_t i, bool is_repeated) {
        Node node = graph_[i];
        if (is_read_from_state(i)) {
            const auto index = static_cast<std::size_t>(std::ranges::find(states_, i) - states_.begin());
            node = {.name = node.name, .source = StateRead{index}, .size = node.size, .format = node.format};
        }
        for (std::size_t& input : node.inputs) input = new_indices_[substitutes_[input]];
        if (is_repeated) {
            if (part_.empty() || part_.back().stage_name != node.stage_name) add_carried(i);
            for (std::size_t slot = 0; slot < node.inputs.size(); ++slot)
                if (is_carried(node, slot)) node.inputs[slot] = carried_;
        } else if (node.is_computed()) {
            node.call().repeats.reset();
        }
        new_indices_[i] = part_.size();
        part_.push_back(std::move(node));
    }

    /// Returns whether that input of a repeated pass receives the result of the previous repeat.
    static bool is_carried(const Node& node, std::size_t slot) {
        return node.pass().inputs[slot] == node.call().stage->inputs[0];
    }

    void add_carried(std::size_t first_pass) {
        for (std::size_t i = first_pass;; ++i) {
            const Node& pass = graph_[i];
            for (std::size_t slot = 0; slot < pass.inputs.size(); ++slot) {
                if (!is_carried(pass, slot)) continue;
                const Node& source = graph_[pass.inputs[slot]];
                carried_ = part_.size();
                part_.push_back({.name = source.name,
                                 .stage_name = pass.stage_name,
                                 .source = Alias{},
                                 .inputs = {new_indices_[substitutes_[pass.inputs[slot]]]},
                                 .size = source.size,
                                 .format = source.format});
                return;
            }
        }
    }

    const Graph& graph_;
    Phase phase_;
    // For each node of `graph_`, `substitutes_` has the node to read in its place, and `new_indices_` has its
    // index in `part_`.
    std::vector<std::size_t> states_, substitutes_, new_indices_;
    std::size_t carried_ = 0;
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
            if (node.is_computed()) hasher.add(node.call().signature, node.pass());
    return hasher.finish<SimulationKey>();
}

}  // namespace cleave
