#include "compiler/schedule/loops/loop_facts.hpp"

#include <utility>

#include "compiler/lanes/several_rows.hpp"
#include "compiler/lanes/values.hpp"
#include "compiler/schedule/loops/kernel_loops.hpp"

namespace cleave {
namespace {

bool is_short_run_in_own_row(const std::vector<InputFootprint>& footprints) {
    InputFootprint all;
    for (const InputFootprint& footprint : footprints) all.include(footprint);
    return all.down == Reach::own_place() && all.across.count() > 1 &&
           all.across.count() <= lanes::max_unrolled_iterations;
}

}  // namespace

const std::vector<InputFootprint>& LoopFacts::footprints(std::size_t node) {
    using enum StageAnalyses::Values;
    const auto [known, is_new] = footprints_.try_emplace(node);
    std::vector<InputFootprint>& footprints = known->second;
    if (!is_new) return footprints;
    footprints = analyses_.footprints(graph_, graph_[node], Any);
    if (values_ == Any) return footprints;
    const std::vector<InputFootprint> narrow = analyses_.footprints(graph_, graph_[node], values_);
    for (std::size_t slot = 0; slot < footprints.size(); ++slot) {
        InputFootprint both = footprints[slot];
        both.include(narrow[slot]);
        if (!narrow[slot].is_empty() && narrow[slot].is_bounded() && both == footprints[slot])
            footprints[slot] = narrow[slot];
    }
    return footprints;
}

Channels LoopFacts::kept_channels(std::size_t node) {
    if (const auto known = channels_.find(node); known != channels_.end()) return known->second;
    Channels kept = analyses_.channels_used(graph_, node);
    const auto samples = samples_of(graph_[node], options_);
    if (samples && samples->channels == 3 && kept != Channels(0b1000)) kept.reset(3);
    return channels_[node] = kept;
}

int LoopFacts::rows_at_once(std::size_t node) {
    if (!fills_lanes(graph_[node], options_) || graph_[node].size.height < lanes::max_rows_at_once) return 1;
    // With such edges, each read is too long for the rows to gain from sharing a loop.
    for (std::size_t slot = 0; slot < graph_[node].inputs.size(); ++slot)
        if (moves_reads_at_edges(graph_[node], slot)) return 1;
    if (const auto known = rows_.find(node); known != rows_.end()) return known->second;
    const auto sharing = analyses_.facts_of(graph_, graph_[node]).row_sharing;
    if (!sharing) return rows_[node] = 1;
    // A short loop along a row gains less than it loses when several rows crowd the first-level cache. The
    // defaults decide, so that moving a slider needs no other kernel.
    const auto usual = analyses_.footprints(graph_, graph_[node], StageAnalyses::Values::Default);
    if (!sharing->has_maths_of_column && is_short_run_in_own_row(usual)) return rows_[node] = 1;
    return rows_[node] = sharing->rows_that_fit(options_.vector_width);
}

bool fills_lanes(const Node& node, const PlanOptions& options) {
    return options.shape.device_class == DeviceClass::Cpu && options.shape.lanes &&
           std::cmp_greater_equal(node.size.width, lanes::lane_count);
}

std::optional<InputSamples> samples_of(const Node& node, const PlanOptions& options) {
    if (!node.is_input() || options.inputs_move || node.input_index() >= options.inputs.size())
        return std::nullopt;
    const InputSamples& samples = options.inputs[node.input_index()];
    return node.format == (samples.channels == 1 ? Format::Float : Format::Float4) ? std::optional(samples)
                                                                                   : std::nullopt;
}

}  // namespace cleave
