#include "debugger/debugger.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/graph/phases.hpp"
#include "debugger/source/included_text.hpp"

namespace cleave {
namespace {

/// One work-item of a GPU is slow, and its driver resets the GPU after a few seconds.
constexpr int most_counts_on_cpu = 20'000'000, most_counts_on_gpu = 200'000;

int pixel_at(double fraction, int side) {
    return std::isnan(fraction) ? 0 : static_cast<int>(std::clamp(fraction * side, 0.0, side - 1.0));
}

bool computes(const Graph& graph, const std::string& name) {
    return std::ranges::any_of(graph,
                               [&](const Node& node) { return node.is_computed() && node.name == name; });
}

CodeKey code_in(const Plan& plan) {
    Hasher hasher;
    for (const Launch& launch : plan.launches)
        if (launch.is_kernel()) hasher.add(launch.kernel().code.source, launch.kernel().group_size);
    return hasher.finish<CodeKey>();
}

/// A run takes `@aspect` from its result, but a trace or a variable must not change what the chain computes.
void keep_aspect_of(const std::string& shown, Graph& graph) {
    const Size size = graph_up_to(graph, shown).back().size;
    for (Node& node : graph)
        for (Value& value : node.values())
            if (const auto* live = std::get_if<LiveValue>(&value);
                live != nullptr && live->source().name == "@aspect")
                value = static_cast<double>(size.width) / size.height;
}

void throw_if_stopped(const std::stop_token& stop) {
    if (stop.stop_requested()) throw Cancelled{};
}

}  // namespace

Debugger::Debugger(Engine& engine)
    : engine_(engine),
      passes_(engine.code(), engine.executor().device().is_cpu() ? most_counts_on_cpu : most_counts_on_gpu) {}

Request Debugger::without_printing(Request request) {
    request.edit_graph = [this](Graph& graph) { passes_.silence(graph); };
    return request;
}

Request Debugger::showing(Request request, const ShownVariable& variable) {
    const Graph whole = graph_of(request, engine_.catalogue());
    const TracedNode found = find_traced_node(whole, request.stage, variable.file, variable.line);
    const std::string name = fmt::format("{} (line {})", variable.name, variable.line);
    request.edit_graph = [this, found, variable, name, node = whole[found.index].name,
                          shown = std::exchange(request.stage, name)](Graph& graph) {
        keep_aspect_of(shown, graph);
        const std::size_t result = result_index(graph);
        const std::size_t index = require_name(strings_of(graph, &Node::name), node, "stage");
        passes_.append_variable(graph, {index, found.uses_cpu_kernel}, variable, name);
        passes_.silence(graph);
        end_with(graph, result);
    };
    return request;
}

void Debugger::follow(Request request, std::shared_ptr<const PreparedRun> running) {
    request_ = std::move(request);
    request_.sink = Sink::Native;
    running_ = std::move(running);
    whole_.clear();
    // The buffers are worth keeping for the next request only while someone is tracing.
    if (!std::exchange(run_key_, std::nullopt)) run_.reset();
}

Phase Debugger::phase_of_node(const Node& node) const {
    if (states_of(whole_).empty()) return Phase::Draw;
    for (const Phase phase : {Phase::Draw, Phase::Step, Phase::Start})
        if (computes(phase_of(whole_, phase), node.name)) return phase;
    return Phase::Draw;
}

std::string Debugger::traced_text(const Node& node, const std::string& file) const {
    const Stage& stage = *node.call().stage;
    if (is_same_file(stage.path, file)) return stage.file->text;
    std::string current;
    try {
        current = engine_.catalogue().read(file);
    } catch (const Error&) {
        current.clear();  // the header may have been deleted since
    }
    return included_text(node.pass().file->source, file, current);
}

// The compiler drops a read whose value nothing uses, so the real kernel may pass its preflight with a wild
// index. A trace does perform that read. So a copy that computes every value is tried on all the pixels
// first.
void Debugger::preflight_every_value(TracedNode node, const std::string& file) {
    const std::string name = "every value";
    Graph graph = whole_;
    keep_aspect_of(request_.stage, graph);
    const std::size_t result = result_index(graph);
    passes_.append_variable(graph, node, {file}, name);
    passes_.silence(graph);
    end_with(graph, result);
    engine_.builder().plan(request_, engine_.resolved_graph(request_, graph, name), automatic_variant(),
                           Sink::Native);
}

/// Returns false if that would take a build that is not allowed.
bool Debugger::prepare_run(TracedNode node, const std::string& file, bool may_build,
                           const std::stop_token& stop) {
    constexpr std::size_t max_built = 64;
    const std::string& name = whole_[node.index].name;
    const bool is_running = computes(running_->graph, name) || computes(running_->graph, copy_name(name));
    if (!may_build && !(is_running && passes_.knows(whole_, node, file))) return false;
    Graph graph = whole_;
    keep_aspect_of(request_.stage, graph);
    const std::size_t result = result_index(graph);
    const auto source = passes_.append_traced(graph, node, file);
    passes_.silence(graph);
    end_with(graph, result);
    throw_if_stopped(stop);

    request_.stop = stop;
    // The preflight of a trace tries only one pixel, so code that the window does not run is tried whole
    // first.
    if (!is_running && has_users_code(graph))
        engine_.builder().plan(request_, engine_.resolved_graph(request_, graph, name), automatic_variant(),
                               Sink::Native);
    TracePlan plan =
        plan_trace(engine_, request_, engine_.resolved_graph(request_, graph, copy_name(name)), source);
    plan.phase = phase_of_node(whole_[node.index]);
    const CodeKey code = code_in(plan.plan);
    if (!built_.contains(code)) {
        if (!may_build) return false;
        throw_if_stopped(stop);
        engine_.builder().preflight_plan(plan.plan);
        throw_if_stopped(stop);
    }
    if (source->may_stray && whole_[node.index].is_users_stage()) preflight_every_value(node, file);
    run_ = std::make_unique<TraceRun>(engine_, request_, std::move(plan), running_->run, run_.get());
    if (built_.size() == max_built) built_.clear();
    built_.insert(code);
    return true;
}

std::optional<PixelTrace> Debugger::trace(const TraceQuery& query, const FrameInputs& frame_inputs,
                                          bool may_build, const std::stop_token& stop) {
    PixelTrace trace{.file = query.file};
    Strings notes;
    try {
        if (!running_) throw Error("There is no picture to trace.");
        if (whole_.empty()) whole_ = graph_of(request_, engine_.catalogue());
        const TracedNode found = find_traced_node(whole_, request_.stage, query.file, query.line);
        const Node& node = whole_[found.index];
        trace.stage = node.name;
        trace.x = pixel_at(query.x, node.size.width);
        trace.y = pixel_at(query.y, node.size.height);
        if (const auto key = key_of<RunKey>(node.name, found.uses_cpu_kernel, query.file); run_key_ != key) {
            trace.text = traced_text(node, query.file);
            if (!prepare_run(found, query.file, may_build, stop)) return std::nullopt;
            run_key_ = key;
            text_ = trace.text;
        }
        trace.text = text_;
        run_->fill(trace, notes, frame_inputs, stop);
        if (const LoopStart* loop = node.loop(); loop != nullptr && loop->turns > 1)
            notes.push_back(fmt::format("This pass repeats, and these are the values of its {} turn.",
                                        loop->until.empty() ? "last" : "first"));
    } catch (const std::exception& error) {
        notes = {describe(error)};
    }
    trace.note = fmt::format("{}", fmt::join(notes, " "));
    return trace;
}

}  // namespace cleave
