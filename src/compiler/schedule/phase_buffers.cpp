#include "compiler/schedule/phase_buffers.hpp"

#include <algorithm>
#include <utility>
#include <variant>

namespace cleave {
namespace {

/// Returns whether the host can put an input into a buffer of that layout by itself.
bool can_upload(const Node& input, const BufferLayout& layout) {
    if (layout == usual_layout(input)) return true;
    const auto is_usual = [](Format format) { return format == Format::Float || format == Format::Float4; };
    return is_usual(input.format) && is_usual(layout.format) && !layout.packing &&
           layout.precision == Precision::Full;
}

}  // namespace

PhaseBuffers::PhaseBuffers(LaunchContext context, Phase phase, Plan& plan)
    : context_(std::move(context)), graph_(context_.graph), phase_(phase), plan_(plan) {
    for (std::size_t i = 0; i < graph_.size(); ++i)
        if (const auto* state = std::get_if<StateRead>(&graph_[i].source))
            stored_[i].push_back(slot_of(plan.states[state->index].now));
}

BufferSlot PhaseBuffers::new_buffer(const BufferLayout& layout) {
    if (const auto spare = std::ranges::find(spare_, layout, &BufferSlot::layout); spare != spare_.end()) {
        BufferSlot slot = std::move(*spare);
        spare_.erase(spare);
        return slot;
    }
    plan_.buffers.push_back({layout});
    return slot_of(plan_.buffers.size() - 1);
}

BufferSlot PhaseBuffers::input_buffer(std::size_t input, const BufferLayout& layout) {
    for (std::size_t i = 0; i < plan_.buffers.size(); ++i)
        if (plan_.buffers[i].input == input && plan_.buffers[i].layout == layout) return slot_of(i);
    plan_.buffers.push_back({layout, input});
    return slot_of(plan_.buffers.size() - 1);
}

BufferSlot PhaseBuffers::state_buffer(std::size_t state) const {
    return slot_of(phase_ == Phase::Start ? plan_.states[state].now : plan_.states[state].next);
}

BufferSlot PhaseBuffers::store(std::size_t node, const BufferLayout& layout, bool may_use_state) {
    const auto& states = graph_[node].written_states;
    const bool is_direct = !states.empty() && state_buffer(states[0]).layout == layout && may_use_state;
    return stored_[node].emplace_back(is_direct ? state_buffer(states[0]) : new_buffer(layout));
}

BufferSlot PhaseBuffers::convert(const BufferSlot& from, BufferSlot to) {
    plan_.launches.push_back(conversion_launch(context_, from, to.layout, argument::Buffer{to.index}));
    return to;
}

BufferSlot PhaseBuffers::in_layout(std::size_t node, const BufferLayout& layout) {
    fetch_earlier_frame(node);
    std::vector<BufferSlot>& slots = stored_[node];
    if (const auto slot = std::ranges::find(slots, layout, &BufferSlot::layout); slot != slots.end())
        return *slot;
    if (graph_[node].is_input() && can_upload(graph_[node], layout))
        return slots.emplace_back(input_buffer(graph_[node].input_index(), layout));
    const BufferSlot from = slots.empty() ? readable(node) : slots[0];
    return slots.emplace_back(convert(from, new_buffer(layout)));
}

BufferSlot PhaseBuffers::readable(std::size_t node) {
    fetch_earlier_frame(node);
    for (const BufferSlot& slot : stored_[node]) {
        const BufferLayout& layout = slot.layout;
        const bool has_format = layout.format == graph_[node].format ||
                                (is_integer_format(layout.format) && graph_[node].format == Format::Float);
        if (layout.storage != Storage::Image && !layout.packing && has_format &&
            (!is_data(layout.format) || layout.is_planar()))
            return slot;
    }
    return in_layout(node, usual_layout(graph_[node]));
}

void PhaseBuffers::fetch_earlier_frame(std::size_t node) {
    const auto* earlier = std::get_if<EarlierFrame>(&graph_[node].source);
    if (earlier == nullptr || !fetched_.insert(node).second) return;
    const std::size_t source = graph_[node].inputs[0];
    const BufferSlot now = readable(source);
    const auto known = std::ranges::find(plan_.histories, graph_[source].name, &PlannedHistory::name);
    const std::size_t history = known - plan_.histories.begin();
    if (known == plan_.histories.end()) plan_.histories.push_back({graph_[source].name});
    std::vector<std::size_t>& frames = plan_.histories[history].frames;
    const BufferLayout layout = frames.empty() ? now.layout : plan_.buffers[frames[0]].layout;
    while (std::cmp_less_equal(frames.size(), earlier->frames_back)) {
        frames.push_back(plan_.buffers.size());
        plan_.buffers.push_back({layout});
    }
    if (remembered_.insert(source).second) convert(now, slot_of(frames[0]));
    stored_[node] = {slot_of(frames[earlier->frames_back])};
}

bool PhaseBuffers::is_needed_after(std::size_t index, std::size_t done) const {
    const Node& node = graph_[index];
    for (std::size_t later = index + 1; later < graph_.size(); ++later) {
        const bool is_pending = graph_[later].is_earlier_frame() ? !fetched_.contains(later) : later > done;
        if (is_pending && std::ranges::count(graph_[later].inputs, index) > 0) return true;
    }
    return node.is_input() || node.is_state_read() || node.is_earlier_frame() ||
           !node.written_states.empty() || is_result(index);
}

void PhaseBuffers::retire(std::size_t done) {
    for (auto& entry : stored_) {
        if (entry.second.empty() || is_needed_after(entry.first, done)) continue;
        spare_.insert(spare_.end(), entry.second.begin(), entry.second.end());
        entry.second.clear();
    }
}

void PhaseBuffers::write_states() {
    for (std::size_t node = 0; node < graph_.size(); ++node) {
        for (const std::size_t state : graph_[node].written_states) {
            const BufferSlot from = stored_[node].empty() ? readable(node) : stored_[node][0];
            if (from.index != state_buffer(state).index) convert(from, state_buffer(state));
        }
    }
}

BufferSlot PhaseBuffers::native_result() {
    const Node& result = graph_[result_index(graph_)];
    BufferSlot slot = readable(result_index(graph_));
    if (slot.layout.format != result.format || slot.layout.precision != Precision::Full)
        return in_layout(result_index(graph_), {result.size, result.format});
    return plan_.buffers[slot.index].is_persistent || result.is_earlier_frame()
               ? convert(slot, new_buffer(slot.layout))
               : slot;
}

}  // namespace cleave
