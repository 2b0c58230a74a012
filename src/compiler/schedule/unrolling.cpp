#include "compiler/schedule/unrolling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "compiler/schedule/cost_model.hpp"
#include "compiler/schedule/fusion.hpp"

namespace cleave {
namespace {

NodeList nodes_between(std::size_t first, std::size_t last) {
    NodeList nodes(last + 1 - first);
    std::iota(nodes.begin(), nodes.end(), first);
    return nodes;
}

bool follows_turn(const Value& value) {
    const auto* live = std::get_if<LiveValue>(&value);
    return live != nullptr && live->source().name == turn_name;
}

/// Unrolls one loop of a graph.
class LoopUnroller {
public:
    LoopUnroller(const Graph& graph, std::size_t start)
        : graph_(graph),
          start_(start),
          loop_(std::get<LoopStart>(graph[start].source)),
          body_(nodes_between(start + 1, node_named(graph, loop_.result))) {}

    /// Returns how many turns should share a launch. Unless the loop's length is fixed, that length has no
    /// say, so that a slider does not change the kernels.
    int best_turns_at_once(const Variant& variant, const PlanOptions& options, CodeCache& code) const {
        const auto asked = variant.placement_of(loop_.result);
        if (asked == Placement::Stored || !can_be_unrolled()) return 1;
        const std::vector<FusedRun> runs = plan_fusion(graph_, variant, options, code);
        const auto single = std::ranges::find(runs, body_, &FusedRun::nodes);
        if (single == runs.end() || single->tuned != nullptr) return 1;
        // A longer kernel takes longer to build, so it must gain clearly.
        constexpr double worthwhile_share = 0.85;
        int best = 1;
        double least = single->cost;
        for (int at_once = 2; at_once <= max_turns_at_once; at_once *= 2) {
            if ((loop_.is_fixed && at_once > loop_.turns) ||
                at_once * calls_in(graph_, body_).size() > max_automatic_run)
                break;
            const Graph trial = with_turns(at_once, at_once);
            const NodeList run = nodes_between(start_ + 1, start_ + at_once * body_.size());
            const double cost = CostModel(trial, variant, options, code).estimate(run).cost / at_once;
            // A variant that asks for `local` or `inline` gets at least two turns, whatever they cost.
            if (cost < worthwhile_share * least || (asked && best == 1))
                std::tie(best, least) = std::pair(at_once, cost);
        }
        return best;
    }

    Graph unrolled(int at_once) const {
        return loop_.turns < at_once ? graph_ : with_turns(loop_.turns, at_once);
    }

private:
    /// Later nodes may read only the result, since the other pictures of a turn are no longer stored.
    bool can_be_unrolled() const {
        return loop_.until.empty() &&
               std::ranges::all_of(
                   body_,
                   [&](std::size_t index) {
                       const Node& node = graph_[index];
                       return node.is_computed() && !node.pass().is_plain() && !node.call().turn_of &&
                              std::ranges::none_of(node.values(), follows_turn) &&
                              (index == body_.back() || !is_read_outside(graph_, body_, index));
                   }) &&
               std::ranges::all_of(readers_of(graph_, start_),
                                   [&](Reader reader) { return reader.node <= body_.back(); });
    }

    Graph with_turns(int turns, int at_once) const {
        Graph graph(graph_.begin(), graph_.begin() + static_cast<std::ptrdiff_t>(start_));
        const int left_over = turns % at_once;
        append_loop(graph, graph_[start_].inputs[0], turns / at_once, at_once, left_over == 0);
        if (left_over > 0) append_loop(graph, graph.size() - 1, left_over, 1, true);
        const std::size_t added = graph.size() - 1 - body_.back();
        for (Node node : std::span(graph_).subspan(body_.back() + 1)) {
            for (std::size_t& input : node.inputs) input += input >= start_ ? added : 0;
            graph.push_back(std::move(node));
        }
        return graph;
    }

    /// Only the very last turn keeps the names of the loop's nodes, and writes the states that they do.
    void append_loop(Graph& graph, std::size_t source, int length, int at_once, bool is_last) const {
        const auto name_in = [&](int turn, const std::string& name) {
            return is_last && turn == at_once ? name : fmt::format("{} (turn {})", name, turn);
        };
        const LoopStart loop{
            .turns = length, .result = name_in(at_once, loop_.result), .is_fixed = loop_.is_fixed};
        Node& first = graph.emplace_back(graph_[start_]);
        first.source = loop;
        first.inputs = {source};
        for (int turn = 1; turn <= at_once; ++turn) {
            const std::size_t before = graph.size() - 1;
            for (const std::size_t original : body_) {
                Node& node = graph.emplace_back(graph_[original]);
                for (std::size_t& input : node.inputs) input += input >= start_ ? before - start_ : 0;
                node.call().loop = loop;
                node.call().turn_of = std::exchange(node.name, name_in(turn, node.name));
                if (node.name != node.public_name()) node.written_states.clear();
            }
        }
    }

    const Graph& graph_;
    std::size_t start_;
    LoopStart loop_;
    NodeList body_;
};

}  // namespace

Graph with_loops_unrolled(Graph phase, const Variant& variant, const PlanOptions& options, CodeCache& code) {
    if (options.in_tiles || variant.transfers || (!options.is_for_cpu() && !options.shape.tuned))
        return phase;
    // Unrolling moves only the nodes that follow.
    for (std::size_t start = phase.size(); start-- > 0;) {
        if (!phase[start].is_loop_start()) continue;
        const LoopUnroller unroller(phase, start);
        if (const int turns = unroller.best_turns_at_once(variant, options, code); turns > 1)
            phase = unroller.unrolled(turns);
    }
    return phase;
}

bool lengthen_for_every_kernel(Graph& graph) {
    bool has_any = false;
    for (Node& node : graph) {
        LoopStart* loop = node.loop() != nullptr ? &*node.call().loop : std::get_if<LoopStart>(&node.source);
        if (loop == nullptr || loop->is_fixed || !loop->until.empty()) continue;
        loop->turns = max_turns_at_once + 1;
        has_any = true;
    }
    return has_any;
}

}  // namespace cleave
