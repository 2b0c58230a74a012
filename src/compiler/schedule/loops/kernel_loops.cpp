#include "compiler/schedule/loops/kernel_loops.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleave {
namespace {

/// Returns whether a side of a picture is that of the launch at the reach's scale, apart from rounding.
bool is_in_proportion(int side, int launch_side, const Reach& reach) {
    constexpr double max_scale = 16;
    const double fixed = reach.scale * KernelLoop::fixed_point_one;
    return reach.scale <= max_scale && reach.scale >= 1 / max_scale && fixed == std::floor(fixed) &&
           std::abs(side - reach.scale * launch_side) < 1 + reach.scale;
}

double total_for(const std::map<std::size_t, double>& counts, const NodeList& nodes) {
    double total = 0;
    for (const std::size_t node : nodes)
        if (const auto known = counts.find(node); known != counts.end()) total += known->second;
    return total;
}

}  // namespace

bool straddles_loop(const Node& a, const Node& b) {
    const auto loop_name = [](const Node& node) { return node.loop() != nullptr ? node.loop()->result : ""; };
    return loop_name(a) != loop_name(b);
}

bool moves_reads_at_edges(const Node& node, std::size_t slot) {
    const std::vector<EdgeRule>& edges = node.call().edges;
    return !edges.empty() &&
           (edges[slot].kind == EdgeRule::Kind::Mirror || edges[slot].kind == EdgeRule::Kind::Wrap);
}

// A mirror never moves a read further from the reader's pixel, but may move it to the other side.
InputFootprint with_moved_reads(const Graph& graph, Reader reader, InputFootprint footprint) {
    const Node& node = graph[reader.node];
    if (footprint.is_empty() || !moves_reads_at_edges(node, reader.slot)) return footprint;
    if (node.call().edges[reader.slot].kind == EdgeRule::Kind::Wrap || footprint.is_scaled() ||
        node.size != graph[node.inputs[reader.slot]].size)
        return InputFootprint::anywhere();
    for (Range* offsets : {&footprint.across.offsets, &footprint.down.offsets})
        offsets->include(Range{-offsets->high, -offsets->low});
    return footprint;
}

std::vector<NodeList> calls_in(const Graph& graph, std::span<const std::size_t> nodes) {
    std::vector<NodeList> calls;
    for (const std::size_t node : nodes) {
        if (calls.empty() || !are_one_call(graph[calls.back().back()], graph[node]) ||
            straddles_loop(graph[calls.back().back()], graph[node]))
            calls.emplace_back();
        calls.back().push_back(node);
    }
    return calls;
}

InputFootprint KernelLoop::reads_of(const NodeList& nodes) const {
    InputFootprint all;
    for (const std::size_t node : nodes)
        if (const auto read = reads.find(node); read != reads.end()) all.include(read->second);
    return all.clamped();
}

InputFootprint KernelLoop::computed() const {
    InputFootprint all = needed;
    all.down.offsets.high += rows - 1;
    return all;
}

LoopBuilder::LoopBuilder(LoopFacts& facts, const NodeList& written, Size size)
    : graph_(facts.graph()), facts_(facts), loops_{{.size = size, .needed = InputFootprint::own_pixel()}} {
    for (const std::size_t node : written) {
        loops_[0].reads[node] = InputFootprint::own_pixel();
        // One call gives all its written results.
        const auto is_counted = [&](const auto& other) {
            return are_one_call(graph_[other.first], graph_[node]);
        };
        if (std::ranges::none_of(requests_, is_counted)) requests_[node] = copies_[node] = 1;
    }
    if (requests_.size() == 1) loops_[0].rows = facts.rows_at_once(written[0]);
}

std::optional<KernelLoop> LoopBuilder::loop_for(const NodeList& nodes, bool is_computed) const {
    KernelLoop loop{.is_computed = is_computed,
                    .size = graph_[nodes[0]].size,
                    .rows = is_computed ? facts_.rows_at_once(nodes[0]) : 1};
    for (const std::size_t node : nodes) {
        const auto reads_it = [&](const KernelLoop& reader) { return reader.reads.contains(node); };
        if (std::ranges::none_of(loops_, reads_it)) continue;
        loop.kept.push_back(node);
        loop.channels +=
            static_cast<int>(loop.kept_channels.emplace_back(facts_.kept_channels(node)).count());
    }
    for (const KernelLoop& reader : loops_)
        loop.needed.include(reader.computed().then(reader.reads_of(loop.kept)));
    const Size launch = loops_.back().size;
    if (loop.needed.is_empty() || !loop.needed.is_bounded() ||
        !is_in_proportion(loop.size.width, launch.width, loop.needed.across) ||
        !is_in_proportion(loop.size.height, launch.height, loop.needed.down))
        return std::nullopt;
    double& lead = loop.needed.down.offsets.high;
    lead = std::ceil(lead * KernelLoop::fixed_point_one) / KernelLoop::fixed_point_one;
    return loop;
}

void LoopBuilder::keep(KernelLoop loop) {
    const std::size_t node = loop.kept[0];
    if (loop.is_computed) {
        const std::vector<InputFootprint> reads = reads_by(node);
        for (std::size_t slot = 0; slot < reads.size(); ++slot)
            loop.reads[graph_[node].inputs[slot]].include(reads[slot]);
        add_requests(node, 1, 1);
    }
    loops_.insert(loops_.begin(), std::move(loop));
}

void LoopBuilder::inline_call(const NodeList& call) {
    const Node& node = graph_[call[0]];
    const std::vector<InputFootprint> reads = reads_by(call[0]);
    for (KernelLoop& loop : loops_) {
        InputFootprint places = loop.reads_of(call);
        if (places.is_empty()) continue;
        if (places.is_scaled() || node.size != loop.size) places = InputFootprint::anywhere();
        for (std::size_t slot = 0; slot < reads.size(); ++slot)
            loop.reads[node.inputs[slot]].include(places.then(reads[slot]));
    }
    add_requests(call[0], requests_for(call), copies_of(call));
}

double LoopBuilder::requests_for(const NodeList& nodes) const {
    return total_for(requests_, nodes);
}

double LoopBuilder::copies_of(const NodeList& nodes) const {
    return total_for(copies_, nodes);
}

std::vector<InputFootprint> LoopBuilder::reads_by(std::size_t node) const {
    std::vector<InputFootprint> reads = facts_.footprints(node);
    for (std::size_t slot = 0; slot < reads.size(); ++slot)
        reads[slot] = with_moved_reads(graph_, {node, slot}, reads[slot]);
    return reads;
}

void LoopBuilder::add_requests(std::size_t reader, double times, double copies) {
    const std::vector<InputFootprint>& reads = facts_.footprints(reader);
    for (std::size_t slot = 0; slot < reads.size() && times > 0; ++slot) {
        const std::size_t input = graph_[reader].inputs[slot];
        if (reads[slot].is_empty()) continue;
        requests_[input] += times * reads[slot].area() / (reads[slot].across.scale * reads[slot].down.scale);
        copies_[input] += copies * reads[slot].area();
    }
}

}  // namespace cleave
