#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "debugger/pixel_trace.hpp"
#include "session/pixel_inspector.hpp"

namespace cleave {

class Debugger;

/// Does a session's slow work on its own thread, so that the window never waits for a build. In order of
/// priority, it prepares requests, answers inspection queries and traces, preflights new code at the extremes
/// of its parameters, builds the code for a trace, and completes the range of a video. A new request or query
/// replaces one that has not been started.
class BuildWorker {
public:
    /// The result of preparing one request.
    struct BuildOutcome {
        std::shared_ptr<PreparedRun> prepared;  ///< after an error, null or a run of the last good code
        std::optional<Error> error;
        bool refuses_checkpoint = false;  ///< the error is that the request's checkpoint does not fit
        std::string variable_problem;     ///< why the run does not show the variable that was asked for
    };

    /// The work that has finished since the last call of `take`.
    struct BuildResults {
        std::optional<BuildOutcome> outcome;
        std::optional<InspectionResult> inspection;
        std::optional<PixelTrace> trace;
        /// The newest code's crashes at the extremes of its parameters. An empty list clears earlier ones.
        std::optional<Strings> extreme_crashes;
    };

    BuildWorker(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight);
    ~BuildWorker();
    BuildWorker(const BuildWorker&) = delete;
    BuildWorker& operator=(const BuildWorker&) = delete;

    /// If there is a variable, the run shows that in place of the request's picture.
    void submit(Request request, std::optional<ShownVariable> variable = std::nullopt);

    /// Cancels the measuring of a range for the request that is being prepared. Measuring runs the kernels,
    /// so it can take long.
    void cancel();

    /// Queues a query about the last request that was prepared.
    void ask(const InspectionQuery& query, FrameInputs frame_inputs);

    /// Queues a trace of the last request that was prepared.
    void trace(const TraceQuery& query, FrameInputs frame_inputs);
    void stop_tracing();

    BuildResults take();

    /// Returns whether a request is queued or being prepared, or its outcome is waiting to be taken.
    bool is_preparing() const;

    /// Returns how much of a video's range has been measured, or nothing unless the run is using an estimate.
    std::optional<double> fraction_measured() const;

    /// Returns whether any work is queued or running, or any result is waiting to be taken.
    bool is_busy() const;

private:
    using Lock = std::unique_lock<std::mutex>;

    bool has_work() const;
    void work(const std::stop_token& stop);
    void prepare(Lock& lock);
    Request prepare_run(const Request& request, const std::optional<ShownVariable>& variable,
                        BuildOutcome& outcome);
    void use_last_good_code(Request request, const std::optional<ShownVariable>& variable,
                            BuildOutcome& outcome);
    void answer(Lock& lock);
    void answer_trace(Lock& lock, bool may_build);
    void build_trace_when_still(Lock& lock, const std::stop_token& stop);
    void preflight_extreme(Lock& lock);
    void build_ahead(Lock& lock);
    void measure_more(Lock& lock);

    std::shared_ptr<Preflight> preflight_;
    Engine engine_;
    PixelInspector inspector_;
    std::unique_ptr<Debugger> debugger_;
    std::shared_ptr<PreparedRun> last_run_;
    std::optional<Chain> last_good_chain_;
    std::optional<Request> estimated_;  // the last run's request, if that run uses an estimated range
    CodeKey users_code_;                // identifies the user's code in the last run

    mutable std::mutex mutex_;  // guards all the members below
    std::condition_variable_any wake_;
    std::optional<Request> request_;
    std::optional<ShownVariable> variable_;
    std::optional<std::pair<InspectionQuery, FrameInputs>> query_;
    std::optional<std::pair<TraceQuery, FrameInputs>> trace_;
    bool trace_needs_build_ = false;
    std::vector<ExtremeSetting> extremes_;
    std::optional<Request> to_build_ahead_;  // the last run's request, if a slider may need more kernels
    BuildResults results_;
    std::optional<double> fraction_measured_;
    std::stop_source measuring_, tracing_;
    Stopwatch since_request_, since_outcome_;
    bool preparing_ = false, working_ = false;
    std::jthread thread_;  // declared last, so that it is joined first
};

}  // namespace cleave
