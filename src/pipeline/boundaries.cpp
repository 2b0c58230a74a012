#include "pipeline/boundaries.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "pipeline/cuts.hpp"

namespace cleave {
namespace {

using Joints = std::set<std::pair<std::string, std::string>>;

/// The steps that follow on within a launch.
Joints joints_of(std::span<const Graph> phases, const Variant& variant, const PlanOptions& options,
                 const Catalogue& catalogue) {
    Joints joints;
    for (const Graph& phase : phases)
        for (const Group& group : cut(phase, variant, options, catalogue))
            for (std::size_t i = 1; i < group.nodes.size(); ++i)
                joints.emplace(phase[group.nodes[i - 1]].step, phase[group.nodes[i]].step);
    return joints;
}

bool has_step(const Chain& chain, const std::string& name) {
    return std::ranges::count(chain.steps, name, &Step::name) > 0;
}

}  // namespace

std::vector<Boundary> boundaries_of(const Chain& chain, const Graph& graph, const Variant& variant,
                                    const PlanOptions& options, const Catalogue& catalogue) {
    const std::array phases{phase_of(graph, Phase::Start), phase_of(graph, Phase::Step),
                            phase_of(graph, Phase::Draw)};
    const Joints joints = joints_of(phases, variant, options, catalogue);
    std::vector<Boundary> boundaries;
    const Node* before = nullptr;
    for (const Node& node : graph) {
        if (!node.stage) continue;
        if (before != nullptr && before->step != node.step)
            boundaries.push_back({before->step, node.step, joints.contains({before->step, node.step})});
        before = &node;
    }

    // The planner is the judge: each cut is closed in turn, to hear what it says.
    for (std::size_t i = 0; i < boundaries.size(); ++i) {
        Boundary& boundary = boundaries[i];
        if (boundary.is_fused) continue;
        const std::string refusal =
            fmt::format("cannot fuse '{}' with '{}': ", boundary.before, boundary.after);
        if (!has_step(chain, boundary.before) || !has_step(chain, boundary.after)) {
            boundary.obstacle = refusal + "the resizing comes from --size, and is no part of the chain";
            continue;
        }
        try {
            if (!joints_of(phases, flipped(boundaries, i, chain, variant), options, catalogue)
                     .contains({boundary.before, boundary.after}))
                boundary.obstacle =
                    refusal + "they run at different times: at the start, in a step, or to draw";
        } catch (const Error& error) {
            const std::string reason = error.what();
            boundary.obstacle = reason.starts_with("cannot fuse") ? reason : refusal + reason;
        }
    }
    return boundaries;
}

// A run also holds the steps between its ends that are not running, such as bypassed ones.
Variant cut_at(std::span<const Boundary> boundaries, const Chain& chain, Variant variant) {
    const Names steps = names_of(ending_at(chain, variant.result).steps, &Step::name);
    std::vector<Names>& runs = variant.fuse.emplace();
    for (const Boundary& boundary : boundaries) {
        const auto before = std::ranges::find(steps, boundary.before),
                   after = std::ranges::find(steps, boundary.after);
        if (!boundary.is_fused || before == steps.end() || after == steps.end()) continue;
        if (runs.empty() || runs.back().back() != *before) runs.push_back({*before});
        runs.back().insert(runs.back().end(), before + 1, after + 1);
    }
    return variant;
}

Variant flipped(std::vector<Boundary> boundaries, std::size_t index, const Chain& chain, Variant variant) {
    boundaries[index].is_fused = !boundaries[index].is_fused;
    variant.group_sizes.clear();  // they were for other kernels
    return cut_at(boundaries, chain, std::move(variant));
}

}  // namespace cleave
