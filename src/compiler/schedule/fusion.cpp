#include "compiler/schedule/fusion.hpp"

#include <algorithm>

namespace cleave {
namespace {

/// Inlining repeats a stage's code for each read of it, so automatic fusion joins at most this many passes.
constexpr std::size_t max_automatic_run = 8;

using NodeList = std::vector<std::size_t>;

/// Returns whether fusing two nodes would join a repeated stage with another stage, which is not allowed.
bool straddles_loop(const Node& a, const Node& b) {
    const auto loop_name = [](const Node& node) { return node.loop() != nullptr ? node.loop()->result : ""; };
    return loop_name(a) != loop_name(b);
}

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
            node.precision != Precision::Full)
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
    FusionPlanner(const Graph& graph, const PlanOptions& options, CodeCache& code)
        : graph_(graph), options_(options), code_(code) {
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
            if (tuned_for(run) != nullptr) {
                runs_.push_back({run});
                continue;
            }
            for (const std::size_t node : run) {
                const Node &here = graph_[node],
                           &before = node == run[0] ? here : graph_[runs_.back().nodes.back()];
                const bool across_stages = here.outer_stage != before.outer_stage;
                if (across_stages && reads_history_of(graph_, runs_.back().nodes, here))
                    throw FusionError(before.stage_name, here.stage_name,
                                      "an earlier frame has to be stored");
                if (across_stages && !(here.call().host.empty() && before.call().host.empty()))
                    throw FusionError(before.stage_name, here.stage_name,
                                      "C++ on the host cannot be part of a kernel");
                if (across_stages && (here.pass().is_plain() || before.pass().is_plain()))
                    throw FusionError(before.stage_name, here.stage_name,
                                      "a plain kernel needs a launch of its own");
                if (across_stages && straddles_loop(before, here))
                    throw FusionError(before.stage_name, here.stage_name,
                                      "a repeated stage needs launches of its own");
                add(node, across_stages || (node != run[0] && should_join_last_run(node)));
            }
        }
        for (const FusedRun& fused : runs_) require_one_size(fused.nodes);
        return with_tuned_kernels();
    }

    /// Uses the longest runs that have a hand-tuned kernel. Elsewhere, a pass that reads only its own pixel
    /// is fused into the previous pass.
    std::vector<FusedRun> automatically() {
        for (std::size_t first = 0; first < stages_.size();) {
            std::size_t end = std::min(stages_.size(), first + max_automatic_run);
            while (end > first && tuned_for(nodes_of(first, end)) == nullptr) --end;
            const NodeList run = nodes_of(first, end);
            if (run.size() > 1 ||
                (run.size() == 1 && !code_.analyses().is_pointwise(graph_, graph_[run[0]]))) {
                runs_.push_back({run, tuned_for(run)});
                first = end;
            } else {
                for (const std::size_t node : stages_[first++]) add(node, should_join_last_run(node));
            }
        }
        return with_tuned_kernels();
    }

private:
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

    const TunedKernel* tuned_for(const NodeList& run) const {
        for (const TunedKernel& tuned : code_.catalogue().tuned_kernels())
            if (can_replace(tuned, graph_, run, options_, code_)) return &tuned;
        return nullptr;
    }

    bool should_join_last_run(std::size_t index) const {
        if (runs_.empty()) return false;
        const FusedRun& fused = runs_.back();
        const Node& node = graph_[index];
        const Node& last = graph_[fused.nodes.back()];
        if (fused.tuned == nullptr && are_one_call(last, node) && !straddles_loop(last, node)) return true;
        // Fusing a reader would compute all the results of a call a second time.
        const bool has_other_results =
            fused.nodes.size() > 1 && are_one_call(graph_[fused.nodes.end()[-2]], last);
        if (has_other_results || reads_history_of(graph_, fused.nodes, node)) return false;
        if (fused.tuned != nullptr || fused.nodes.size() >= max_automatic_run || node.call().sets_size ||
            node.pass().is_plain() || last.pass().is_plain() || node.inputs[0] != fused.nodes.back() ||
            straddles_loop(last, node))
            return false;
        return (code_.analyses().is_pointwise(graph_, node) || is_cheaper_to_repeat(fused.nodes, index)) &&
               !would_lose_lanes(fused.nodes, index);
    }

    bool uses_lanes() const {
        return options_.shape.device_class == DeviceClass::Cpu && options_.shape.lanes;
    }

    /// Returns whether computing an earlier pass again for each read of it costs a CPU less than storing its
    /// colours and loading them back.
    bool is_cheaper_to_repeat(const NodeList& run, std::size_t reader) const {
        constexpr double operations_per_stored_colour = 160;
        const Node &producer = graph_[run[0]], &node = graph_[reader];
        if (!uses_lanes() || run.size() > 1 || !node.call().edges.empty() ||
            producer.stage_name != node.stage_name || producer.format != Format::Float4 ||
            has_loops(producer.pass()) || is_read_outside(graph_, {run[0], reader}, run[0]))
            return false;
        double reads = 0;
        const auto footprints = code_.analyses().footprints(graph_, node, StageAnalyses::Values::Any);
        for (std::size_t i = 0; i < footprints.size(); ++i)
            reads += node.inputs[i] == run[0] ? footprints[i].area() : 0;
        const auto weight = code_.analyses().weight_in_lanes(graph_, producer);
        return weight && reads * static_cast<double>(*weight) <= operations_per_stored_colour;
    }

    /// A kernel runs in lanes only if all its stages can, and losing that costs more than an extra launch.
    bool would_lose_lanes(const NodeList& run, std::size_t joining) const {
        const auto can_run_in_lanes = [&](std::size_t node) {
            return graph_[node].call().stage->is_built_in() ||
                   code_.analyses().weight_in_lanes(graph_, graph_[node]).has_value();
        };
        return uses_lanes() && std::ranges::all_of(run, can_run_in_lanes) != can_run_in_lanes(joining);
    }

    void add(std::size_t node, bool to_last_run) {
        if (!to_last_run) runs_.emplace_back();
        runs_.back().nodes.push_back(node);
    }

    std::vector<FusedRun> with_tuned_kernels() {
        for (FusedRun& fused : runs_) {
            const bool starts_stage = std::ranges::count(stages_, fused.nodes[0],
                                                         [](const NodeList& stage) { return stage[0]; }) > 0;
            if (starts_stage) fused.tuned = tuned_for(fused.nodes);
        }
        return std::move(runs_);
    }

    const Graph& graph_;
    const PlanOptions& options_;
    CodeCache& code_;
    std::vector<NodeList> stages_;  // the nodes of each stage
    std::vector<FusedRun> runs_;
};

}  // namespace

std::vector<FusedRun> plan_fusion(const Graph& graph, const Variant& variant, const PlanOptions& options,
                                  CodeCache& code) {
    FusionPlanner planner(graph, options, code);
    return variant.fuse ? planner.as_listed(*variant.fuse) : planner.automatically();
}

bool is_read_outside(const Graph& graph, const std::vector<std::size_t>& run, std::size_t node) {
    for (std::size_t reader = node + 1; reader < graph.size(); ++reader)
        if (std::ranges::count(graph[reader].inputs, node) > 0 && std::ranges::count(run, reader) == 0)
            return true;
    const LoopStart* loop = graph[node].loop();
    const bool steers_loop =
        loop != nullptr && (loop->result == graph[node].name || loop->until == graph[node].name);
    return steers_loop || !graph[node].written_states.empty();
}

}  // namespace cleave
