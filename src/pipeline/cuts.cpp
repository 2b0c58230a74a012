#include "pipeline/cuts.hpp"

#include <algorithm>

namespace cleave {
namespace {

/// Inlining repeats a stage's code for each read of it, so the planner keeps its own runs short.
constexpr std::size_t max_automatic_run = 8;

using Run = std::vector<std::size_t>;

bool can_replace(const TunedKernel& tuned, const Graph& graph, const Run& run, const PlanOptions& options) {
    if (!options.shape.tuned || tuned.device_class != options.shape.device_class) return false;
    if (run.size() != tuned.replaces.size()) return false;
    const Node& last = graph[run.back()];
    for (std::size_t i = 0; i < run.size(); ++i) {
        const Node& node = graph[run[i]];
        if (!node.stage->is_built_in() || node.stage->name != tuned.replaces[i]) return false;
        if (node.sets_size && !(i == 0 && tuned.resamples)) return false;
        if (i > 0 && (node.inputs != Run{run[i - 1]} || is_read_outside(graph, run, run[i - 1])))
            return false;
    }
    const auto group_size =
        static_cast<std::size_t>(tuned.group_size[0].evaluate({})) * tuned.group_size[1].evaluate({});
    return graph[graph[run[0]].inputs[0]].format == tuned.input && last.format == tuned.output &&
           group_size <= options.max_group_size;
}

class Cutter {
public:
    Cutter(const Graph& graph, const PlanOptions& options, const Catalogue& catalogue)
        : graph_(graph), options_(options), catalogue_(catalogue) {
        for (std::size_t i = 0; i < graph.size(); ++i)
            if (graph[i].stage) stages_.push_back(i);
    }

    std::vector<Group> as_named(const std::vector<Names>& fuse) const {
        const auto run_of = [&](std::size_t node) {
            return std::ranges::find_if(
                fuse, [&](const Names& run) { return std::ranges::count(run, graph_[node].name) > 0; });
        };
        std::vector<Group> groups;
        for (const std::size_t node : stages_) {
            const bool joins = !groups.empty() && run_of(node) != fuse.end() &&
                               run_of(node) == run_of(groups.back().nodes.back());
            if (!joins) groups.emplace_back();
            groups.back().nodes.push_back(node);
        }
        return with_tuned_kernels(std::move(groups));
    }

    /// Takes the longest tuned runs, and fuses a stage that reads only its own pixel into the one before.
    std::vector<Group> automatically() const {
        std::vector<Group> groups;
        for (std::size_t i = 0; i < stages_.size();) {
            const Group tuned = longest_tuned_from(i);
            const Node& node = graph_[stages_[i]];
            if (tuned.nodes.size() > 1 || (tuned.tuned != nullptr && !node.stage->is_pointwise())) {
                groups.push_back(tuned);
                i += tuned.nodes.size();
                continue;
            }
            if (groups.empty() || !joins_freely(groups.back(), node)) groups.emplace_back();
            groups.back().nodes.push_back(stages_[i++]);
        }
        return with_tuned_kernels(std::move(groups));
    }

private:
    static bool joins_freely(const Group& group, const Node& node) {
        return group.tuned == nullptr && group.nodes.size() < max_automatic_run &&
               node.stage->is_pointwise() && !node.sets_size && node.inputs[0] == group.nodes.back();
    }

    Group longest_tuned_from(std::size_t start) const {
        Group longest;
        for (const TunedKernel& tuned : catalogue_.tuned_kernels()) {
            const std::size_t length = tuned.replaces.size();
            if (length <= longest.nodes.size() || start + length > stages_.size()) continue;
            const Run run(&stages_[start], &stages_[start] + length);
            if (can_replace(tuned, graph_, run, options_)) longest = {run, &tuned};
        }
        return longest;
    }

    std::vector<Group> with_tuned_kernels(std::vector<Group> groups) const {
        for (Group& group : groups)
            for (const TunedKernel& tuned : catalogue_.tuned_kernels())
                if (can_replace(tuned, graph_, group.nodes, options_)) group.tuned = &tuned;
        return groups;
    }

    const Graph& graph_;
    const PlanOptions& options_;
    const Catalogue& catalogue_;
    Run stages_;
};

}  // namespace

std::vector<Group> cut(const Graph& graph, const Variant& variant, const PlanOptions& options,
                       const Catalogue& catalogue) {
    const Cutter cutter(graph, options, catalogue);
    return variant.fuse ? cutter.as_named(*variant.fuse) : cutter.automatically();
}

bool is_read_outside(const Graph& graph, const std::vector<std::size_t>& group, std::size_t node) {
    for (std::size_t reader = node + 1; reader < graph.size(); ++reader)
        if (std::ranges::count(graph[reader].inputs, node) > 0 && std::ranges::count(group, reader) == 0)
            return true;
    return false;
}

}  // namespace cleave
