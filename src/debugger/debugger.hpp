#pragma once

#include <memory>
#include <optional>
#include <set>
#include <stop_token>

#include "debugger/pixel_trace.hpp"
#include "debugger/rewritten_passes.hpp"
#include "debugger/trace_run.hpp"

namespace cleave {

/// Finds out what the code of a running chain computes, by running rewritten copies of its passes. Use it on
/// the engine's thread.
class Debugger {
public:
    /// The engine must outlive the debugger, and the debugger must outlive the requests that it returns.
    /// Every request that the engine prepares must come from one of the next two functions.
    explicit Debugger(Engine& engine);

    /// Returns the request with a `printf` that prints nothing in the users' code.
    Request without_printing(Request request);
    /// Does the same, but makes the result the variable's value at each pixel. If that is not possible, this
    /// function or the engine throws an Error that says why.
    Request showing(Request request, const ShownVariable& variable);

    /// Makes later traces refer to this request, and to the simulation and the earlier frames of `running`.
    /// The request is the ordinary one, even if the run shows a variable.
    void follow(Request request, std::shared_ptr<const PreparedRun> running);

    /// Returns the trace, whose note says why if the code cannot be traced. Returns nothing if kernels would
    /// have to be built and `may_build` is not set. Throws Cancelled once `stop` is requested.
    std::optional<PixelTrace> trace(const TraceQuery& query, const FrameInputs& frame_inputs, bool may_build,
                                    const std::stop_token& stop);

private:
    using RunKey = HashKey<Debugger>;

    bool prepare_run(TracedNode node, const std::string& file, bool may_build, const std::stop_token& stop);
    void preflight_every_value(TracedNode node, const std::string& file);
    Phase phase_of_node(const Node& node) const;
    std::string traced_text(const Node& node, const std::string& file) const;

    Engine& engine_;
    RewrittenPasses passes_;
    Request request_;
    std::shared_ptr<const PreparedRun> running_;
    Graph whole_;  // of `request_`; empty until a trace needs it
    std::unique_ptr<TraceRun> run_;
    std::optional<RunKey> run_key_;  // the node and the file of `run_`, unless that is for an earlier request
    std::string text_;               // of that file
    std::set<CodeKey> built_;        // the kernels of earlier traces, all of which have passed the preflight
};

}  // namespace cleave
