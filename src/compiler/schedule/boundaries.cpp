#include "compiler/schedule/boundaries.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "compiler/graph/phases.hpp"
#include "compiler/schedule/cost_model.hpp"
#include "compiler/schedule/fusion.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

using FusedPairs = std::set<std::pair<std::string, std::string>>;

/// Returns the pairs of consecutive stages that share a launch.
FusedPairs fused_pairs_of(std::span<const Graph> phases, const Variant& variant, const PlanOptions& options,
                          CodeCache& code) {
    FusedPairs fused_pairs;
    for (const Graph& phase : phases)
        for (const FusedRun& run : plan_fusion(phase, variant, options, code))
            for (std::size_t i = 1; i < run.nodes.size(); ++i)
                fused_pairs.emplace(phase[run.nodes[i - 1]].outer_stage, phase[run.nodes[i]].outer_stage);
    return fused_pairs;
}

bool has_stage(const Chain& chain, const std::string& name) {
    return std::ranges::count(chain.stages, name, &StageUse::name) > 0;
}

}  // namespace

std::vector<StageBoundary> boundaries_of(const Chain& chain, const Graph& graph, const Variant& variant,
                                         const PlanOptions& options, const Catalogue& catalogue) {
    const std::array phases{phase_of(graph, Phase::Start), phase_of(graph, Phase::Step),
                            phase_of(graph, Phase::Draw)};
    CodeCache code(catalogue);
    const FusedPairs fused_pairs = fused_pairs_of(phases, variant, options, code);
    std::vector<StageBoundary> boundaries;
    const Node* before = nullptr;
    for (const Node& node : graph) {
        if (!node.is_computed()) continue;
        if (before != nullptr && before->outer_stage != node.outer_stage)
            boundaries.push_back({before->outer_stage, node.outer_stage,
                                  fused_pairs.contains({before->outer_stage, node.outer_stage})});
        before = &node;
    }

    // To learn whether a cut could be removed, try to plan without it, and keep the planner's error.
    for (std::size_t i = 0; i < boundaries.size(); ++i) {
        StageBoundary& boundary = boundaries[i];
        if (boundary.is_fused) continue;
        const auto refuse = [&](std::string_view reason) {
            boundary.obstacle = FusionError(boundary.before, boundary.after, reason).what();
        };
        if (!has_stage(chain, boundary.before) || !has_stage(chain, boundary.after)) {
            refuse("the resizing comes from --size, and is no part of the chain");
            continue;
        }
        try {
            if (!fused_pairs_of(phases, with_boundary_toggled(boundaries, i, chain, variant), options, code)
                     .contains({boundary.before, boundary.after}))
                refuse("they run at different times: at the start, in a step, or to draw");
        } catch (const FusionError& error) {
            boundary.obstacle = error.what();
        } catch (const Error& error) {
            refuse(error.what());
        }
    }
    return boundaries;
}

// A fused run also includes the inactive stages between its ends, such as bypassed ones.
Variant with_cuts(std::span<const StageBoundary> boundaries, const Chain& chain, Variant variant) {
    const Strings stages = strings_of(ending_at(chain, variant.result).stages, &StageUse::name);
    std::vector<Strings>& runs = variant.fuse.emplace();
    for (const StageBoundary& boundary : boundaries) {
        const auto before = std::ranges::find(stages, boundary.before),
                   after = std::ranges::find(stages, boundary.after);
        if (!boundary.is_fused || before == stages.end() || after == stages.end()) continue;
        if (runs.empty() || runs.back().back() != *before) runs.push_back({*before});
        runs.back().insert(runs.back().end(), before + 1, after + 1);
    }
    return variant;
}

Variant with_boundary_toggled(std::vector<StageBoundary> boundaries, std::size_t index, const Chain& chain,
                              Variant variant) {
    boundaries[index].is_fused = !boundaries[index].is_fused;
    variant.group_sizes.clear();  // those sizes were chosen for other kernels
    variant.schedule.erase(boundaries[index].before);
    return with_cuts(boundaries, chain, std::move(variant));
}

Variant with_placement(const std::vector<StageBoundary>& boundaries, const Chain& chain, Variant variant,
                       const std::string& picture, Placement placement) {
    const auto after = std::ranges::find(boundaries, picture, &StageBoundary::before);
    if (placement == Placement::Stored && after != boundaries.end() && after->is_fused)
        return with_boundary_toggled(boundaries, after - boundaries.begin(), chain, std::move(variant));
    variant.group_sizes.clear();
    variant.schedule[picture] = placement;
    return with_cuts(boundaries, chain, std::move(variant));
}

bool is_hopeless(const Graph& graph, const Variant& variant, const PlanOptions& options, CodeCache& code) {
    return std::ranges::any_of(std::array{Phase::Step, Phase::Draw}, [&](Phase phase) {
        return std::ranges::any_of(plan_fusion(phase_of(graph, phase), variant, options, code),
                                   [](const FusedRun& run) { return run.cost >= CostModel::hopeless; });
    });
}

}  // namespace cleave
