#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/timing/stopwatch.hpp"
#include "session/pixel_inspector.hpp"

namespace cleave {

/// Does all that may take long on a thread of its own, so that the window never waits for a build.
/// Requests come first, then queries, then trials of new code at its parameters' extremes, and then the rest
/// of a range over footage. Work that has not been started gives way to newer work of its kind.
class BuildWorker {
public:
    struct BuildOutcome {
        std::shared_ptr<PreparedRun> prepared;  ///< on failure, null or the last good code
        std::optional<Error> error;
    };

    /// What has been done since the last look.
    struct BuildResults {
        std::optional<BuildOutcome> outcome;
        std::optional<InspectionResult> inspection;
        std::optional<Strings>
            extreme_crashes;  ///< what the newest code does at the ends of its parameters' ranges
    };

    BuildWorker(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight);

    void submit(Request request);

    /// Gives up measuring a range, which runs the kernels, if the request in hand comes to that.
    void cancel();

    /// About the last request that was prepared.
    void ask(const InspectionQuery& query, FrameInputs frame_inputs);

    BuildResults take();

    /// Whether an outcome is on its way or waiting.
    bool is_preparing() const;

    /// How far a range over footage has been measured, while the run has only an estimate of it.
    std::optional<double> share_measured() const;

    /// Whether any news is.
    bool is_busy() const;

private:
    using Lock = std::unique_lock<std::mutex>;

    void work(const std::stop_token& stop);
    void prepare(Lock& lock);
    std::shared_ptr<PreparedRun> with_last_good_code(Request request);
    void answer(Lock& lock);
    void try_extreme(Lock& lock);
    void measure_more(Lock& lock);

    std::shared_ptr<Preflight> preflight_;
    Engine engine_;
    PixelInspector inspector_;
    std::shared_ptr<PreparedRun> last_;
    std::optional<Chain> last_good_;
    std::optional<Request> estimated_;  // the last run's, if it has only an estimate of a range
    CodeKey users_code_;                // in the last run

    mutable std::mutex mutex_;  // for all below
    std::condition_variable_any wake_;
    std::optional<Request> request_;
    std::optional<std::pair<InspectionQuery, FrameInputs>> query_;
    std::vector<ExtremeSetting> extremes_;
    BuildResults results_;
    std::optional<double> share_measured_;
    std::stop_source measuring_;
    Stopwatch since_request_;
    bool preparing_ = false, working_ = false;
    std::jthread thread_;  // last, so that it ends first
};

}  // namespace cleave
