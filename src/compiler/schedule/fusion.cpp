#include "compiler/schedule/fusion.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "compiler/schedule/cost_model.hpp"

namespace cleave {
namespace {

/// Returns whether a node reads an earlier frame of something that the run computes. In the first frame, that
/// is the run's own result.
bool reads_history_of(const Graph& graph, const NodeList& run, const Node& node) {
    return std::ranges::any_of(node.inputs, [&](std::size_t input) {
        return graph[input].is_earlier_frame() && std::ranges::count(run, graph[input].inputs[0]) > 0;
    });
}

/// Returns whether `run` consists of exactly the stages that the tuned kernel replaces, with each stage
/// reading only the previous one.
bool can_replace(const TunedKernel& tuned, const Graph& graph, const NodeList& run,
                 const PlanOptions& options, CodeCache& code) {
    if (!options.shape.tuned || tuned.device_class != options.shape.device_class ||
        graph[run[0]].inputs.empty())
        return false;
    const std::size_t input = graph[run[0]].inputs[0];
    Strings stages;
    std::size_t previous = input;
    bool resamples = false;
    for (const std::size_t index : run) {
        const Node& node = graph[index];
        const auto is_own = [&](std::size_t read) {
            return read == previous || graph[read].stage_name == node.stage_name;
        };
        if (straddles_loop(node, graph[run[0]]) || !node.call().edges.empty() ||
            node.precision != Precision::Full || node.call().turn_of)
            return false;
        if (!node.call().stage->is_in_library() || !std::ranges::all_of(node.inputs, is_own)) return false;
        if (index != run.back() && is_read_outside(graph, run, index)) return false;
        if (node.name != node.stage_name) continue;
        if (node.call().sets_size && !stages.empty()) return false;
        resamples = resamples || node.call().sets_size;
        stages.push_back(node.call().stage->name);
        previous = index;
    }
    const auto group_size =
        static_cast<std::size_t>(tuned.group_size[0].evaluate({})) * tuned.group_size[1].evaluate({});
    if (stages != tuned.replaces || previous != run.back() || group_size > options.max_group_size)
        return false;
    const TunedSignature& signature = code.signature_of(tuned);
    return graph[input].format == signature.input && graph[run.back()].format == signature.output &&
           (signature.resamples || !resamples);
}

/// Decides which nodes share a launch, and which launches use a hand-tuned kernel.
class FusionPlanner {
public:
    FusionPlanner(const Graph& graph, const Variant& variant, const PlanOptions& options, CodeCache& code)
        : graph_(graph),
          variant_(variant),
          options_(options),
          code_(code),
          model_(graph, variant, options, code) {
        for (std::size_t i = 0; i < graph.size(); ++i) {
            if (!graph[i].is_computed()) continue;
            if (stages_.empty() || graph[stages_.back()[0]].stage_name != graph[i].stage_name)
                stages_.emplace_back();
            stages_.back().push_back(i);
        }
    }

    /// Fuses the runs of stages that a variant lists. Throws FusionError if a run is impossible.
    std::vector<FusedRun> as_listed(const std::vector<Strings>& fuse) {
        const auto run_of = [&](std::size_t stage) {
            return std::ranges::find_if(fuse, [&](const Strings& run) {
                return std::ranges::count(run, graph_[stages_[stage][0]].outer_stage) > 0;
            });
        };
        for (std::size_t first = 0, end = 1; first < stages_.size(); first = end++) {
            while (end < stages_.size() && run_of(first) != fuse.end() && run_of(end) == run_of(first)) ++end;
            const NodeList run = nodes_of(first, end);
            tuned_for(run) != nullptr ? runs_.push_back({run}) : add_cheapest_runs(run);
        }
        return finished();
    }

    /// Uses the longest runs that have a hand-tuned kernel, and the cost model between them.
    std::vector<FusedRun> automatically() {
        NodeList waiting;
        for (std::size_t first = 0; first < stages_.size();) {
            std::size_t end = std::min(stages_.size(), first + max_automatic_run);
            while (end > first && tuned_for(nodes_of(first, end)) == nullptr) --end;
            const NodeList run = nodes_of(first, end);
            if (run.size() > 1 ||
                (run.size() == 1 && !code_.analyses().is_pointwise(graph_, graph_[run[0]]))) {
                add_cheapest_runs(std::exchange(waiting, {}));
                runs_.push_back({run});
                first = end;
            } else {
                waiting.insert(waiting.end(), stages_[first].begin(), stages_[first].end());
                ++first;
            }
        }
        add_cheapest_runs(waiting);
        return finished();
    }

private:
    enum class Joint { Cut, Free, Fused };

    NodeList nodes_of(std::size_t first, std::size_t end) const {
        NodeList run;
        for (std::size_t stage = first; stage < end; ++stage)
            run.insert(run.end(), stages_[stage].begin(), stages_[stage].end());
        return run;
    }

    /// Throws if the run would have to store a picture of another size than its last, which a launch cannot
    /// do.
    void require_one_size(const NodeList& run) const {
        const Node& last = graph_[run.back()];
        for (const std::size_t node : run)
            if (graph_[node].size != last.size && is_read_outside(graph_, run, node))
                throw FusionError(graph_[node].name, last.name,
                                  "a later stage reads it, and their sizes differ");
    }

    std::optional<Placement> asked_for(std::size_t node) const {
        return variant_.placement_of(graph_[node].public_name());
    }

    /// A hand-tuned kernel has a schedule of its own, so a variant's schedule rules it out.
    const TunedKernel* tuned_for(const NodeList& run) const {
        if (std::any_of(run.begin(), run.end() - 1,
                        [&](std::size_t node) { return asked_for(node).has_value(); }))
            return nullptr;
        for (const TunedKernel& tuned : code_.catalogue().tuned_kernels())
            if (can_replace(tuned, graph_, run, options_, code_)) return &tuned;
        return nullptr;
    }

    /// Returns why a node cannot join the run before it, or an empty string if it can.
    std::string_view obstacle_to(const NodeList& run, const Node& node) const {
        const Node& before = graph_[run.back()];
        if (reads_history_of(graph_, run, node)) return "an earlier frame has to be stored";
        if (!node.call().host.empty() || !before.call().host.empty())
            return "C++ on the host cannot be part of a kernel";
        if (node.pass().is_plain() || before.pass().is_plain())
            return "a plain kernel needs a launch of its own";
        return straddles_loop(before, node) ? "a repeated stage needs launches of its own" : "";
    }

    /// Returns what the variant says about the place before each call, and after the last.
    std::vector<Joint> joints_of(std::span<const NodeList> calls) const {
        std::vector<Joint> joints(calls.size() + 1, Joint::Free);
        for (std::size_t i = 0; i + 1 < calls.size(); ++i) {
            for (const std::size_t node : calls[i]) {
                const auto reads_it = [&](const NodeList& call) {
                    return std::ranges::count(graph_[call[0]].inputs, node) > 0;
                };
                const auto reader = std::ranges::find_if(calls, reads_it);
                if (graph_[node].steers_loop()) continue;  // its placement is that between the turns
                if (asked_for(node) == Placement::Stored)
                    joints[i + 1] = Joint::Cut;
                else if (asked_for(node) && reader != calls.end())
                    std::fill_n(&joints[i + 1], reader - calls.begin() - i, Joint::Fused);
            }
            // The passes that the planner adds are meant to keep each work-item short.
            if (graph_[calls[i][0]].call().added_for) joints[i + 1] = Joint::Cut;
            if (variant_.fuse && graph_[calls[i][0]].outer_stage != graph_[calls[i + 1][0]].outer_stage)
                joints[i + 1] = Joint::Fused;
        }
        return joints;
    }

    /// Divides the nodes into the launches that cost least in all, by dynamic programming over the cuts.
    void add_cheapest_runs(const NodeList& nodes) {
        /// The cheapest way to compute the first few calls.
        struct Way {
            double cost = HUGE_VAL;
            std::size_t last_cut = 0;
            FusedRun last_run;
        };
        const std::vector<NodeList> calls = calls_in(graph_, nodes);
        const std::vector<Joint> joints = joints_of(calls);
        std::vector<Way> ways(calls.size() + 1);
        ways[0].cost = 0;
        for (std::size_t first = 0; first < calls.size(); ++first) {
            if (joints[first] == Joint::Fused) continue;
            NodeList run;
            bool is_asked_for = true;
            for (std::size_t end = first + 1; end <= calls.size(); ++end) {
                run.insert(run.end(), calls[end - 1].begin(), calls[end - 1].end());
                if (joints[end] != Joint::Fused) {
                    FusedRun fused = estimated(run);
                    if (const double cost = ways[first].cost + fused.cost; cost < ways[end].cost)
                        ways[end] = {cost, first, std::move(fused)};
                    is_asked_for = false;
                    if (joints[end] == Joint::Cut || end - first >= max_automatic_run) break;
                }
                if (end == calls.size()) break;
                const Node& next = graph_[calls[end][0]];
                const std::string_view obstacle = obstacle_to(run, next);
                if (obstacle.empty()) continue;
                if (is_asked_for) throw FusionError(graph_[run.back()].stage_name, next.stage_name, obstacle);
                break;
            }
        }
        const auto position = std::ssize(runs_);
        for (std::size_t end = calls.size(); end > 0; end = ways[end].last_cut)
            runs_.insert(runs_.begin() + position, std::move(ways[end].last_run));
    }

    FusedRun estimated(const NodeList& run) {
        if (graph_[run[0]].pass().is_plain()) return {run};
        auto [cost, local] = model_.estimate(run);
        return {run, nullptr, std::move(local), cost};
    }

    std::vector<FusedRun> finished() {
        for (FusedRun& fused : runs_) {
            require_one_size(fused.nodes);
            const auto starts_run = [&](const NodeList& stage) { return stage[0] == fused.nodes[0]; };
            if (const TunedKernel* tuned =
                    std::ranges::any_of(stages_, starts_run) ? tuned_for(fused.nodes) : nullptr)
                fused = {fused.nodes, tuned};
        }
        return std::move(runs_);
    }

    const Graph& graph_;
    const Variant& variant_;
    const PlanOptions& options_;
    CodeCache& code_;
    CostModel model_;
    std::vector<NodeList> stages_;  // the nodes of each stage
    std::vector<FusedRun> runs_;
};

}  // namespace

std::vector<FusedRun> plan_fusion(const Graph& graph, const Variant& variant, const PlanOptions& options,
                                  CodeCache& code) {
    FusionPlanner planner(graph, variant, options, code);
    return variant.fuse ? planner.as_listed(*variant.fuse) : planner.automatically();
}

bool is_read_outside(const Graph& graph, const std::vector<std::size_t>& run, std::size_t node) {
    const auto is_outside = [&](Reader reader) { return std::ranges::count(run, reader.node) == 0; };
    return graph[node].steers_loop() || !graph[node].written_states.empty() ||
           std::ranges::any_of(readers_of(graph, node), is_outside);
}

}  // namespace cleave
