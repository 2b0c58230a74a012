#include "compiler/schedule/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/analysis/loops.hpp"
#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/lanes/values.hpp"
#include "compiler/schedule/fusion.hpp"
#include "compiler/schedule/loops/local_tiles.hpp"
#include "compiler/schedule/loops/windows.hpp"

namespace cleave {
namespace {

/// What memory costs on one class of device, in arithmetic operations.
struct Prices {
    double stored_number;  ///< to load or store it in a buffer
    double local_number;   ///< to put it into local memory and read it back
    double local_pixel;    ///< for the loop that does so
};
constexpr Prices cpu_prices{12, 1.5, 2}, gpu_prices{30, 3, 10};

constexpr Size usual_cpu_tile{512, 128};

/// The length of a stage's own loops is a guess, so a picture is not computed more often than this for any
/// gain. The second number holds at the ends of the parameters' ranges.
constexpr double max_overlap = 2, max_worst_overlap = 4;

constexpr double launch_cost = 0.5;

/// Inlining copies code, and a driver's time to build a kernel grows faster than the kernel does.
constexpr double max_copied_operations = 200;

/// Returns how often a loop computes each pixel, because neighbouring work-groups need the same ones.
double overlap_of(const KernelLoop& loop, Size tile) {
    const auto along = [](const Reach& reach, int side) {
        return 1 + (reach.offsets.high - reach.offsets.low) / (reach.scale * side);
    };
    return along(loop.needed.across, tile.width) * along(loop.needed.down, tile.height);
}

}  // namespace

CostModel::CostModel(const Graph& graph, const Variant& variant, const PlanOptions& options, CodeCache& code)
    : graph_(graph),
      variant_(variant),
      options_(options),
      code_(code),
      is_for_cpu_(options.is_for_cpu()),
      wants_pixel_items_(!is_for_cpu_ && (!options.shape.tuned || !variant.group_sizes.empty())),
      any_(graph, options, code.analyses(), StageAnalyses::Values::Any),
      // A GPU's tiles are always as large as any values need.
      usual_(graph, options, code.analyses(),
             is_for_cpu_ ? StageAnalyses::Values::Default : StageAnalyses::Values::Any) {
    for (const Node& node : graph)
        largest_area_ = std::max(largest_area_, static_cast<double>(node.size.area()));
}

CostModel::Estimate CostModel::estimate(const NodeList& run) {
    Estimate estimate{launch_cost};
    const Size size = graph_[run.back()].size;
    const std::vector<NodeList> calls = calls_in(graph_, run);
    NodeList written;
    std::set<std::size_t> inputs;
    for (const std::size_t node : run) {
        for (const std::size_t input : graph_[node].inputs)
            if (std::ranges::count(run, input) == 0) inputs.insert(input);
        // A kernel runs in lanes only if all its stages can.
        if (is_for_cpu_ && options_.shape.lanes &&
            facts_of(node).runs_in_lanes != facts_of(run.back()).runs_in_lanes)
            estimate.cost += hopeless;
        if (node != result_index(graph_) && !is_read_outside(graph_, run, node)) continue;
        written.push_back(node);
        estimate.cost += traffic_of(node) + (graph_[node].size == size ? 0 : hopeless * hopeless);
    }
    // Passes that have nothing to do with each other stay apart, so that each has a time of its own.
    for (const NodeList& call : std::span(calls).first(calls.size() - 1)) {
        const auto reads_call = [&](std::size_t node) {
            return std::ranges::find_first_of(graph_[node].inputs, call) != graph_[node].inputs.end();
        };
        if (std::ranges::none_of(run, reads_call)) estimate.cost += hopeless;
    }

    Loops loops{{any_, written, size}, {usual_, written, size}};
    for (std::size_t i = calls.size(); i-- > 0;)
        estimate.cost += place_call(loops, calls[i], i + 1 == calls.size(), estimate);
    const bool has_own_items =
        std::ranges::any_of(run, [&](std::size_t node) { return asks_about_work_items(graph_[node]); });
    if (has_own_items && !estimate.local.empty()) estimate.cost += hopeless;
    for (const std::size_t input : inputs) {
        estimate.cost += traffic_of(input);
        if (!has_own_items && facts_of(run.back()).runs_in_lanes) place_input(loops, input, estimate);
    }
    return estimate;
}

const CostModel::NodeFacts& CostModel::facts_of(std::size_t index) {
    if (const auto known = facts_.find(index); known != facts_.end()) return known->second;
    constexpr double unknown_operations = 200, usual_iterations = 4;
    const Node& node = graph_[index];
    const auto weight = code_.analyses().facts_of(graph_, node).weight_in_lanes;
    NodeFacts facts{.operations = weight ? static_cast<double>(*weight + 1) : unknown_operations,
                    .runs_in_lanes = weight && std::cmp_greater_equal(node.size.width, lanes::lane_count)};
    if (has_loops(*node.pass().module, node.pass().function_index)) facts.operations *= usual_iterations;
    return facts_[index] = facts;
}

// The share is rounded, so that a slightly different size gives the same kernels.
double CostModel::share_of(std::size_t node) const {
    constexpr double least_share = 1.0 / 64;
    const double share = static_cast<double>(graph_[node].size.area()) / largest_area_;
    return std::max(least_share, std::exp2(2 * std::round(std::log2(share) / 2)));
}

double CostModel::traffic_of(std::size_t node) const {
    const double numbers = static_cast<double>(pixel_bytes(graph_[node].format)) / sizeof(float);
    return share_of(node) * numbers * (is_for_cpu_ ? cpu_prices : gpu_prices).stored_number;
}

std::optional<Placement> CostModel::asked_for(const NodeList& nodes) const {
    for (const std::size_t node : nodes)
        if (const auto asked = variant_.placement_of(graph_[node].public_name())) return asked;
    return std::nullopt;
}

std::optional<CostModel::LocalLoop> CostModel::fitting_loop(const Loops& loops, const NodeList& nodes,
                                                            bool is_computed) const {
    const auto any = loops.any.loop_for(nodes, is_computed), usual = loops.usual.loop_for(nodes, is_computed);
    if (!any || !usual || (options_.in_tiles && !is_for_cpu_)) return std::nullopt;
    std::vector<KernelLoop> all{*any};
    all.insert(all.end(), loops.any.loops().begin(), loops.any.loops().end());
    if (is_for_cpu_) {
        if (!windows_fit(all, options_)) return std::nullopt;
        return LocalLoop{*any, *usual, overlap_of(*usual, usual_cpu_tile),
                         overlap_of(*any, largest_tile(all, options_))};
    }
    const auto tiles = lay_out_tiles(all, options_);
    if (!tiles) return std::nullopt;
    return LocalLoop{*any, *usual, overlap_of(*any, tiles->size)};
}

void CostModel::keep(Loops& loops, LocalLoop local, Estimate& estimate) {
    estimate.local.insert(local.any.kept.begin(), local.any.kept.end());
    loops.any.keep(std::move(local.any));
    loops.usual.keep(std::move(local.usual));
}

/// Inlines a call or keeps its results, and returns what that costs.
double CostModel::place_call(Loops& loops, const NodeList& call, bool is_last, Estimate& estimate) {
    constexpr double most_requests = 1e4;
    const Prices& prices = is_for_cpu_ ? cpu_prices : gpu_prices;
    const double operations = facts_of(call[0]).operations, share = share_of(call[0]);
    const double requests = std::min(loops.any.requests_for(call), most_requests);
    const std::optional<Placement> asked = is_last ? std::nullopt : asked_for(call);
    const double repeats = std::max(requests, std::min(loops.any.copies_of(call), most_requests));
    // The driver inlines an input that is never read as well, before it finds that out.
    const bool is_too_often =
        (repeats - 1) * operations > max_copied_operations || (requests == 0 && !is_last);
    const double inlined = share * requests * operations + (is_too_often ? hopeless : 0);

    if (!is_last && asked != Placement::Inline &&
        (requests > 1 || is_too_often || asked == Placement::Local)) {
        if (auto local = fitting_loop(loops, call, true)) {
            const double kept = share * local->overlap *
                                (operations + prices.local_pixel + prices.local_number * local->any.channels);
            constexpr double most_inlined_operations = 4000;
            const bool is_better =
                wants_pixel_items_ ? repeats * operations > most_inlined_operations : kept < inlined;
            if (asked == Placement::Local || is_better) {
                const bool is_wasteful =
                    local->overlap > max_overlap || local->worst_overlap > max_worst_overlap;
                keep(loops, std::move(*local), estimate);
                return kept + (wants_pixel_items_ || is_wasteful ? hopeless : 0);
            }
        }
    }
    loops.any.inline_call(call);
    loops.usual.inline_call(call);
    return inlined;
}

// A copy of an input has its edges filled in, and on a CPU it is floats in planes, so reads of it are
// cheaper.
void CostModel::place_input(Loops& loops, std::size_t input, Estimate& estimate) const {
    const auto samples = samples_of(graph_[input], options_);
    const bool is_converted =
        graph_[input].format == Format::Float4 || (samples && samples->precision != Precision::Full);
    const double least_requests = !is_for_cpu_ ? 20 : is_converted ? 3 : 12;
    if (wants_pixel_items_ || loops.any.requests_for({input}) < least_requests ||
        std::cmp_less(graph_[input].size.width, lanes::lane_count))
        return;
    auto local = fitting_loop(loops, {input}, false);
    if (local && local->overlap <= max_overlap) keep(loops, std::move(*local), estimate);
}

}  // namespace cleave
