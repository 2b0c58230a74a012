#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compiler/schedule/loops/loop_facts.hpp"

namespace cleave {

using NodeList = std::vector<std::size_t>;

/// Returns whether one node is repeated and the other is not, or they are in different loops.
bool straddles_loop(const Node& a, const Node& b);

/// Returns whether a pass mirrors or wraps the edges of that input.
bool moves_reads_at_edges(const Node& node, std::size_t slot);

/// Returns a footprint that also holds the places to which the input's rule for edges may move its reads.
InputFootprint with_moved_reads(const Graph& graph, Reader reader, InputFootprint footprint);

/// Divides nodes into the calls that compute them. A call has several nodes if it returns a struct.
std::vector<NodeList> calls_in(const Graph& graph, std::span<const std::size_t> nodes);

/// One loop of a generated kernel. The last loop computes what the launch writes. Each earlier one fills
/// local memory with the results of one call, or with a copy of one input.
struct KernelLoop {
    /// Scales and offsets of `needed` are whole multiples of one over this number.
    static constexpr int fixed_point_one = 1 << 16;

    NodeList kept;            ///< empty in the last loop
    bool is_computed = true;  ///< otherwise it copies an input
    Size size;
    int rows = 1;                         ///< how many it computes at once
    std::vector<Channels> kept_channels;  ///< of each kept node
    int channels = 0;                     ///< of all the kept nodes together
    InputFootprint needed;                ///< which of its pixels one pixel of the launch depends on
    /// What one of its pixels reads, by node, either directly or through inlined nodes.
    std::map<std::size_t, InputFootprint> reads;

    /// Returns what this loop reads of those nodes, allowing for reads beyond their edges.
    InputFootprint reads_of(const NodeList& nodes) const;
    /// Returns what is needed, and the rows that are computed together with the last of that.
    InputFootprint computed() const;
};

/// Builds the loops of one kernel. Give it the kernel's calls from the last to the first, and then any inputs
/// that are to be kept.
class LoopBuilder {
public:
    /// The kernel writes the nodes in `written`, which all have the size of the launch.
    LoopBuilder(LoopFacts& facts, const NodeList& written, Size size);

    /// Returns the loop that would keep the nodes, or nothing if their readers' places cannot be bounded.
    std::optional<KernelLoop> loop_for(const NodeList& nodes, bool is_computed) const;
    void keep(KernelLoop loop);
    void inline_call(const NodeList& call);

    /// Returns at most how often each pixel of these nodes is asked for.
    double requests_for(const NodeList& nodes) const;
    /// Returns at most how many copies of the nodes' code inlining would make. A reader that shrinks a
    /// picture has many reads, though it may ask for each pixel only once.
    double copies_of(const NodeList& nodes) const;
    /// The loops so far, in running order.
    const std::vector<KernelLoop>& loops() const { return loops_; }

private:
    /// Returns the node's footprints, with the reads that its rules for edges move.
    std::vector<InputFootprint> reads_by(std::size_t node) const;
    void add_requests(std::size_t reader, double times, double copies);

    const Graph& graph_;
    LoopFacts& facts_;
    std::vector<KernelLoop> loops_;
    std::map<std::size_t, double> requests_, copies_;  // by node
};

}  // namespace cleave
