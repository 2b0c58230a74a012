#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "debugger/source/traced_source.hpp"
#include "debugger/trace_log.hpp"
#include "engine/engine.hpp"

namespace cleave {

/// A plan that ends with a launch that logs one pixel. It has none of a simulation's steps.
struct TracePlan {
    Plan plan;
    std::size_t log = 0;  ///< the index of the log's buffer
    std::shared_ptr<const TracedSource> source;
    Size size;  ///< of the traced node
    bool is_plain = false;
    Phase phase = Phase::Draw;  ///< in which the original runs
};

/// Plans a graph that ends with a node from RewrittenPasses::append_traced.
TracePlan plan_trace(Engine& engine, const Request& request, const Graph& graph,
                     std::shared_ptr<const TracedSource> source);

/// Runs a TracePlan beside the window's run, whose simulation and earlier frames it only reads. The traced
/// node's inputs are kept, so another pixel of the same frame costs only the last launch.
class TraceRun {
public:
    /// This builds the kernels if need be. The new run reuses the buffers of `previous`.
    TraceRun(Engine& engine, const Request& request, TracePlan plan, const PlanRunner& running,
             const TraceRun* previous);

    /// Fills in the lines, the printed text and the notes for the pixel that `trace` names.
    void fill(PixelTrace& trace, Strings& notes, const FrameInputs& frame_inputs,
              const std::stop_token& stop);

private:
    using MomentKey = HashKey<TraceRun>;

    LaunchInputs launch_inputs_for(const FrameInputs& frame_inputs) const;
    TraceLog run(const LogHeader& header, const LaunchInputs& launch_inputs, const std::stop_token& stop);
    TraceLog run_kernel(LogHeader header, Strings& notes, const LaunchInputs& launch_inputs,
                        const std::stop_token& stop);
    const KernelCall& traced_call() const { return plan_.plan.launches.back().kernel(); }

    Executor& executor_;
    TracePlan plan_;
    bool has_video_;
    PlanRunner upstream_, traced_;
    std::optional<MomentKey> computed_;  // what the traced node's inputs now hold
};

}  // namespace cleave
