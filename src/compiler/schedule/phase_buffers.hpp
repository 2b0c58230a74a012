#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/codegen/launches.hpp"
#include "compiler/schedule/layouts.hpp"

namespace cleave {

/// Knows which buffers hold each node while one phase is planned. It adds buffers to the plan, reuses those
/// that are no longer read, and adds the launches that convert between layouts.
class PhaseBuffers {
public:
    /// The context's graph is that of the phase.
    PhaseBuffers(LaunchContext context, Phase phase, Plan& plan);

    /// Returns the buffers that hold the node. The first has the layout in which the node was computed.
    std::vector<BufferSlot>& holding(std::size_t node) { return stored_[node]; }

    BufferSlot new_buffer(const BufferLayout& layout);
    BufferSlot input_buffer(std::size_t input, const BufferLayout& layout);

    /// Returns the buffer that a launch should write a node's result to. This is a state's buffer if that is
    /// possible and allowed.
    BufferSlot store(std::size_t node, const BufferLayout& layout, bool may_use_state);

    /// Adds a launch that copies one buffer to another, and returns `to`.
    BufferSlot convert(const BufferSlot& from, BufferSlot to);

    /// Returns a buffer with the node's pixels in exactly that layout. An input is uploaded in that layout if
    /// it can be, and anything else is converted by a launch.
    BufferSlot in_layout(std::size_t node, const BufferLayout& layout);

    /// Returns a buffer from which a generated kernel can read the node. A plain kernel's counts stay
    /// integers.
    BufferSlot readable(std::size_t node);

    /// If the node is an earlier frame, this finds the buffer for it in its picture's history. Before that,
    /// it adds the launch that puts the current frame there.
    void fetch_earlier_frame(std::size_t node);

    bool is_result(std::size_t node) const { return phase_ == Phase::Draw && node == result_index(graph_); }
    bool is_needed_after(std::size_t index, std::size_t done) const;

    /// Makes the buffers that no node after `done` reads available for reuse.
    void retire(std::size_t done);

    /// Copies each state's next value to its buffer, unless it was computed there.
    void write_states();

    /// Returns the buffer of the result. A state is copied, because its two buffers swap at each step.
    BufferSlot native_result();

private:
    BufferSlot slot_of(std::size_t buffer) const { return {buffer, plan_.buffers[buffer].layout}; }
    BufferSlot state_buffer(std::size_t state) const;

    LaunchContext context_;
    const Graph& graph_;
    Phase phase_;
    Plan& plan_;
    std::map<std::size_t, std::vector<BufferSlot>> stored_;  // by node
    std::vector<BufferSlot> spare_;
    std::set<std::size_t> fetched_;     // the earlier frames that have their buffers
    std::set<std::size_t> remembered_;  // the nodes that a launch copies to their histories
};

}  // namespace cleave
