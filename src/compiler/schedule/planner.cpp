#include "compiler/schedule/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "compiler/codegen/launches.hpp"
#include "compiler/codegen/loop_launches.hpp"
#include "compiler/graph/phases.hpp"
#include "compiler/graph/shrinking.hpp"
#include "compiler/schedule/phase_buffers.hpp"
#include "compiler/schedule/transfers.hpp"
#include "compiler/schedule/unmet_schedule.hpp"
#include "compiler/schedule/unrolling.hpp"
#include "compiler/schedule/work_groups.hpp"
#include "core/error.hpp"
#include "language/signature/likely_mistakes.hpp"

namespace cleave {
namespace {

/// Returns whether a plain kernel's output must be converted at once, because the node is stored in another
/// way.
bool is_stored_otherwise(const Node& node) {
    return node.is_computed() && node.pass().is_plain() &&
           (node.precision != Precision::Full ||
            (is_integer_format(node.format) && node.format != node.pass().output->format));
}

/// Returns the layout in which the node's own launch writes it.
BufferLayout own_layout(const Node& node) {
    if (!node.is_computed() || !node.pass().is_plain()) return usual_layout(node);
    return BufferLayout::of(node.size, *node.pass().output);
}

/// Returns the layout in which a node's result passes to the next turn of a loop, or to a state.
BufferLayout lasting_layout(const Node& node) {
    return is_stored_otherwise(node) ? usual_layout(node) : own_layout(node);
}

Graph graph_to_plan(const Graph& whole, Phase phase, const Variant& variant, const PlanOptions& options,
                    CodeCache& code) {
    const Graph part = with_loops_unrolled(phase_of(whole, phase), variant, options, code);
    return options.is_for_cpu() ? part : with_shrink_passes(part, code.catalogue());
}

/// Adds the buffers and launches of one phase to a plan.
class PhasePlanner {
public:
    PhasePlanner(const Graph& whole, Phase phase, const Variant& variant, const PlanOptions& options,
                 CodeCache& code, Plan& plan)
        : graph_(graph_to_plan(whole, phase, variant, options, code)),
          phase_(phase),
          variant_(variant),
          options_(options),
          code_(code),
          plan_(plan),
          buffers_(context(), phase, plan) {}

    void plan() {
        const std::size_t first_launch = plan_.launches.size();
        bool presented = phase_ != Phase::Draw || options_.sink == Sink::Native;
        runs_ = plan_fusion(graph_, variant_, options_, code_);
        for (const FusedRun& run : runs_) {
            const Node& last = graph_[run.nodes.back()];
            const bool can_present =
                run.tuned != nullptr ? last.format == Format::Rgba8 : !last.pass().is_plain();
            const bool presents = !presented && buffers_.is_result(run.nodes.back()) && can_present &&
                                  last.loop() == nullptr && !variant_.transfers;
            if (last.loop() != nullptr && !loop_) begin_loop(run.nodes[0]);
            add_launch(run, presents);
            for (const std::size_t node : run.nodes)
                if (is_stored_otherwise(graph_[node]))
                    buffers_.holding(node) = {
                        buffers_.convert(buffers_.holding(node)[0], store(node, usual_layout(graph_[node])))};
            if (loop_ && last.name == last.loop()->result) end_loop(run.nodes.back());
            for (const std::size_t node : run.nodes)
                if (!loop_ && may_lack_alpha(node) && !variant_.transfers) add_opaque_launch(node);
            if (!loop_) buffers_.retire(run.nodes.back());
            presented = presented || presents;
        }
        for (std::size_t node = 0; node < graph_.size(); ++node) buffers_.fetch_earlier_frame(node);
        buffers_.write_states();
        const std::size_t presenting = plan_.launches.size();
        if (!presented) present();
        if (phase_ == Phase::Draw && options_.sink == Sink::Native)
            plan_.result = buffers_.native_result().index;
        for (Launch& launch : std::span(plan_.launches).subspan(first_launch)) launch.phase = phase_;
        if (phase_ != Phase::Draw) return;
        const std::vector<BufferSlot>& result = buffers_.holding(result_index(graph_));
        add_transfers(plan_, variant_, options_,
                      result.empty() ? std::nullopt : std::optional(result[0].index), presenting);
    }

private:
    LaunchContext context() const { return {graph_, code_, options_}; }

    /// A loop that may stop early runs a few turns too many, so it cannot write straight into a state.
    BufferSlot store(std::size_t node, const BufferLayout& layout) {
        return buffers_.store(node, layout, !(loop_ && loop_->unfinished_turns));
    }

    BufferSlot prepare_input(const Node& node, std::size_t slot) {
        return node.pass().is_plain() ? plain_input(node, slot) : generated_input(node.inputs[slot]);
    }

    void begin_loop(std::size_t first) {
        const LoopStart& loop = *graph_[first].loop();
        const std::size_t start = loop_start_of(graph_, first), last = node_named(graph_, loop.result);
        // Inputs that are the same in every turn are converted once, before the loop.
        for (const Node& node : std::span(graph_).subspan(start + 1, last - start))
            for (std::size_t slot = 0; slot < node.inputs.size() && node.is_computed(); ++slot)
                if (node.inputs[slot] < start) prepare_input(node, slot);
        BufferLayout layout = lasting_layout(graph_[last]);
        // The first turn must get its input whole, even if each result is stored in fewer bits.
        if (layout.precision != graph_[graph_[start].inputs[0]].precision) layout.precision = Precision::Full;
        const BufferSlot source = buffers_.in_layout(graph_[start].inputs[0], layout);
        loop_ = {.turns = loop.turns, .source = source.index, .carried = store(start, layout).index};
        if (!loop.until.empty()) {
            loop_->unfinished_turns = plan_.buffers.size();
            plan_.buffers.push_back({{{1, 1}, Format::Int, Storage::Packed}});
            loop_->never_stopped = warning_at(graph_[last].pass().origin,
                                              fmt::format("'{}' was still 0 somewhere after turn {}, the "
                                                          "last that 'repeat' allows, so '{}' is unfinished",
                                                          loop.until, loop.turns, loop.result));
        }
        loop_->first = plan_.launches.size();
    }

    void end_loop(std::size_t last) {
        const BufferSlot result = buffers_.holding(last)[0];
        const BufferLayout carried = plan_.buffers[loop_->carried].layout;
        loop_->result = result.layout == carried
                            ? result.index
                            : buffers_.convert(result, buffers_.new_buffer(carried)).index;
        if (loop_->unfinished_turns) add_stopping_launches(last);
        loop_->end = plan_.launches.size();
        plan_.loops.push_back(*std::exchange(loop_, std::nullopt));
    }

    /// The host learns only some turns later that a loop should stop. So the device tests that itself, and
    /// keeps a copy of what the deciding turn computed.
    void add_stopping_launches(std::size_t last) {
        const BufferSlot test = buffers_.readable(node_named(graph_, graph_[last].loop()->until));
        plan_.launches.push_back(stop_test_launch(context(), test, *loop_));
        for (std::size_t node = last, start = loop_start_of(graph_, last); node > start; --node) {
            if (!graph_[node].is_computed() || buffers_.holding(node).empty() ||
                !buffers_.is_needed_after(node, last))
                continue;
            const BufferSlot from = buffers_.readable(node), kept = buffers_.new_buffer(from.layout);
            plan_.launches.push_back(keeping_launch(context(), from, kept, *loop_));
            buffers_.holding(node) = {kept};
        }
    }

    /// Returns whether the node is a user's kernel whose result counts as a picture. What a user's own later
    /// stage reads may be any four numbers, so that is left alone.
    bool may_lack_alpha(std::size_t index) const {
        const Node& node = graph_[index];
        if (phase_ != Phase::Draw || !node.is_users_stage() || !node.pass().is_plain() ||
            node.format != Format::Float4 || node.precision != Precision::Full || !node.call().host.empty())
            return false;
        const auto& packing = node.pass().output->packing;
        const auto reads_as_numbers = [&](const Node& reader) {
            return std::ranges::count(reader.inputs, index) > 0 &&
                   !(reader.is_computed() && reader.call().stage->is_in_library());
        };
        return (!packing || packing->channels.find('a') != std::string::npos) &&
               std::ranges::none_of(graph_, reads_as_numbers);
    }

    void add_opaque_launch(std::size_t node) {
        // A CPU can change an image where it is, which saves video a copy of every frame.
        const BufferSlot own = buffers_.holding(node)[0];
        const bool stays = !own.layout.packing && options_.is_for_cpu();
        buffers_.holding(node) = {stays ? own : buffers_.readable(node)};
        plan_.launches.push_back(opaque_launch(context(), graph_[node], buffers_.holding(node)[0], plan_));
    }

    /// Adds a launch that converts the result to RGBA8, for when the last stage's launch could not do that.
    void present() {
        const std::size_t result = result_index(graph_);
        LaunchContext presenting = context();
        presenting.target = add_target(plan_, options_.sink);
        if (!graph_[result].is_computed() || buffers_.holding(result)[0].layout.storage != Storage::Image) {
            presenting.slots[result] = buffers_.readable(result);
            plan_.launches.push_back({generated_call(presenting)});
        } else {
            plan_.launches.push_back(conversion_launch(presenting, buffers_.holding(result)[0],
                                                       {plan_.size, Format::Rgba8}, *presenting.target));
        }
    }

    BufferSlot plain_input(const Node& node, std::size_t slot) {
        return buffers_.in_layout(node.inputs[slot], BufferLayout::of(graph_[node.inputs[slot]].size,
                                                                      node.pass().input_forms[slot]));
    }

    /// The last of the nodes runs the kernel, and any others are its further outputs.
    Launch::Work add_plain(std::span<const std::size_t> nodes) {
        const std::size_t index = nodes.back();
        const Node& node = graph_[index];
        std::vector<BufferSlot> inputs;
        while (inputs.size() < node.inputs.size()) inputs.push_back(plain_input(node, inputs.size()));
        if (!node.call().host.empty())
            return host_call(context(), node, inputs, store(index, own_layout(node)));
        LaunchContext launch_context = context();
        for (const std::size_t other : nodes.first(nodes.size() - 1))
            launch_context.slots[other] = store(other, own_layout(graph_[other]));
        if (!node.call().launch_settings.in_place.value_or(false))
            return plain_call(launch_context, node, inputs, store(index, own_layout(node)), plan_);
        if (inputs.empty() || inputs[0].layout != own_layout(node) ||
            inputs[0].layout.storage != Storage::Packed)
            throw Error(node.pass().origin,
                        "to work in place, its first input must be a buffer of its output's type and size");
        inputs[0] = in_place_buffer(index, inputs[0]);
        return plain_call(launch_context, node, inputs, inputs[0], plan_);
    }

    /// Returns the buffer in which a node works in place. This is its first input's buffer, or a copy if
    /// anything else needs that input.
    BufferSlot in_place_buffer(std::size_t index, BufferSlot input) {
        const Node& node = graph_[index];
        const std::size_t source = node.inputs[0];
        if (loop_ || !node.written_states.empty() || buffers_.is_needed_after(source, index) ||
            std::ranges::count(node.inputs, source) > 1)
            return buffers_.convert(input, store(index, input.layout));
        std::erase_if(buffers_.holding(source),
                      [&](const BufferSlot& slot) { return slot.index == input.index; });
        return buffers_.holding(index).emplace_back(input);
    }

    /// A variant that shows the cost of transfers moves the same bytes on every device.
    std::optional<BufferLayout> compact_layout_of(std::size_t node) const {
        return variant_.transfers ? std::nullopt
                                  : compact_layout(graph_, node, runs_, options_, code_.analyses());
    }

    BufferSlot generated_input(std::size_t node) {
        const auto compact = graph_[node].is_input() ? compact_layout_of(node) : std::nullopt;
        return compact ? buffers_.input_buffer(graph_[node].input_index(), *compact)
                       : buffers_.readable(node);
    }

    /// Returns the layout in which a generated kernel should store a node. If a plain kernel reads it, rows
    /// without padding save a conversion.
    BufferLayout handiest_layout(std::size_t index) const {
        const Node& node = graph_[index];
        BufferLayout packed{node.size, node.format, Storage::Packed};
        if (loop_ || !node.written_states.empty() || buffers_.is_result(index)) return usual_layout(node);
        if (const auto compact = compact_layout_of(index)) return *compact;
        if (usual_layout(node).is_planar()) return usual_layout(node);
        for (const auto [reader, slot] : readers_of(graph_, index))
            if (graph_[reader].is_computed() && graph_[reader].pass().is_plain() &&
                BufferLayout::of(node.size, graph_[reader].pass().input_forms[slot]) == packed)
                return packed;
        return usual_layout(node);
    }

    KernelCall add_pixel_passes(const FusedRun& run, bool presents) {
        LaunchContext launch_context = context();
        launch_context.nodes = run.nodes;
        launch_context.local = run.local;
        for (const std::size_t node : run.nodes)
            for (const std::size_t input : graph_[node].inputs)
                if (std::ranges::count(run.nodes, input) == 0)
                    launch_context.slots[input] =
                        run.tuned != nullptr
                            ? buffers_.in_layout(input, {graph_[input].size, graph_[input].format})
                            : generated_input(input);
        for (const std::size_t node : run.nodes)
            if ((buffers_.is_result(node) && !presents) || is_read_outside(graph_, run.nodes, node))
                launch_context.slots[node] =
                    store(node, run.tuned != nullptr ? usual_layout(graph_[node]) : handiest_layout(node));
        if (presents) launch_context.target = add_target(plan_, options_.sink);
        return run.tuned != nullptr ? tuned_call(*run.tuned, launch_context) : generated_call(launch_context);
    }

    void add_launch(const FusedRun& run, bool presents) {
        const bool is_plain = run.tuned == nullptr && graph_[run.nodes[0]].pass().is_plain();
        Launch launch{is_plain ? add_plain(run.nodes) : add_pixel_passes(run, presents)};
        for (const std::size_t index : run.nodes) {
            const Node& node = graph_[index];
            // A pass that the planner added is not a stage of the chain. Only messages about tiles need its
            // name.
            if (const auto& added_for = node.call().added_for) {
                if (options_.in_tiles) launch.stages.push_back(*added_for);
            } else if (const std::string& name = node.public_name();
                       (name == node.stage_name || index == run.nodes.back()) &&
                       std::ranges::count(launch.stages, name) == 0) {
                launch.stages.push_back(name);
            }
            if (node.is_users_stage() && launch.is_kernel() && !launch.is_users_kernel())
                launch.kernel().code.origin = node.pass().origin;
            if (!buffers_.holding(index).empty()) launch.written.push_back(buffers_.holding(index)[0].index);
        }
        if (launch.is_kernel()) launch.kernel().grouping.picture = graph_[run.nodes.back()].size;
        plan_.launches.push_back(std::move(launch));
    }

    const Graph graph_;
    Phase phase_;
    const Variant& variant_;
    const PlanOptions& options_;
    CodeCache& code_;
    Plan& plan_;
    PhaseBuffers buffers_;
    std::vector<FusedRun> runs_;
    std::optional<Loop> loop_;
};

void add_warnings(const Graph& graph, const Node& node, const Catalogue& catalogue, Diagnostics& warnings) {
    PassUse use{node.call().launch_settings, node.values(), node.size.width, node.size.height,
                node.name == node.stage_name && node.call().stage->function.empty()};
    for (const std::size_t input : node.inputs) use.reads_picture.push_back(is_colour(graph[input].format));
    for (const Diagnostics& more :
         {typed_pass(graph, node, catalogue).diagnostics(), likely_mistakes(node.pass(), use)})
        for (const Diagnostic& warning : more)
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

/// Adds a state's buffers. They have the layout that its `next` stage writes, so a step needs no copy.
void add_state(const Graph& graph, std::size_t state, Plan& plan) {
    const std::size_t next = *graph[state].next(), now = plan.buffers.size();
    BufferLayout layout = lasting_layout(graph[next]);
    if (layout.storage == Storage::Image) layout.storage = Storage::Packed;
    layout.packing.reset();
    plan.buffers.insert(plan.buffers.end(), next == state ? 1 : 2, {.layout = layout, .is_persistent = true});
    plan.states.push_back({graph[state].name, now, plan.buffers.size() - 1});
}

}  // namespace

Plan make_plan(const Graph& given, const Variant& variant, const PlanOptions& options, CodeCache& code) {
    const Graph graph = code.for_driver(given);
    Plan plan{.size = graph.back().size, .simulation = simulation_key(graph), .step_rate = options.step_rate};
    plan.earlier_frames = earlier_frames_of(graph);
    for (const std::size_t state : states_of(graph)) add_state(graph, state, plan);
    for (const Phase phase : {Phase::Start, Phase::Step, Phase::Draw})
        PhasePlanner(graph, phase, variant, options, code, plan).plan();
    for (const Node& node : graph)
        if (node.is_users_stage()) add_warnings(graph, node, code.catalogue(), plan.warnings);
    warn_of_unmet_schedule(graph, variant, options, code.analyses(), plan);
    apply_group_sizes(plan, variant, options.max_group_size);
    return plan;
}

}  // namespace cleave
