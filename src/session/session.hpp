#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/thread_pool.hpp"
#include "core/timing/stopwatch.hpp"
#include "session/build_worker.hpp"
#include "session/quality.hpp"
#include "session/workspace.hpp"

namespace cleave {

/// Keeps a run up to date with a Workspace while the user changes it. A session needs no window. Changes
/// return at once, and the last good run stays current until the new one is ready. Use it from one thread.
class Session {
public:
    /// `document` and `start` are passed to the workspace. Input files are read on `pool`.
    Session(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight,
            ThreadPool& pool, Document document, Request start);

    Workspace& workspace() { return workspace_; }
    const Workspace& workspace() const { return workspace_; }
    MessageLog& messages() { return messages_; }
    const MessageLog& messages() const { return messages_; }

    /// Opens a chain or a kernel as the pipeline, or adds a .cube file to the chain. Any other file is read
    /// in the background. A checkpoint is then resumed, and anything else becomes the input.
    void open_file(const std::string& path);
    /// Calls `read` in the background, and makes its result the input. Inputs arrive in the order of the
    /// calls of this function and of `open_file`.
    void open_input(std::function<Input()> read);
    /// Reloads files that have changed, and returns whether there were any. The files are checked at most
    /// every 50 ms.
    bool watch_files();
    void set_quality(QualityLevel quality);

    /// Submits the changes so far, and collects what has become ready. Returns whether there is anything new
    /// to show.
    bool update();
    void cancel_measuring() { build_worker_.cancel(); }
    /// Records that the current run has failed, and stops it.
    void fail(const Error& error);

    /// Asks the query again whenever it or the picture has changed. The answer appears in `inspection` later.
    void inspect(InspectionQuery query, FrameInputs frame_inputs, bool is_playing);
    /// Makes the picture the view's snapshot, as soon as it has been read back.
    void take_snapshot() { wants_snapshot_ = true; }
    const InspectionResult& inspection() const { return inspection_; }

    /// Traces the code at one pixel, again whenever the query, the code, the values or the frame have
    /// changed. The answer appears in `pixel_trace` later. No query stops the tracing and clears the answer.
    void trace(const std::optional<TraceQuery>& query, FrameInputs frame_inputs, bool is_playing);
    const std::optional<PixelTrace>& pixel_trace() const { return pixel_trace_; }

    /// Makes the picture that variable's value at each pixel, or the ordinary one again. Exports and a
    /// running simulation are not affected.
    void show_variable(std::optional<ShownVariable> variable);
    /// Returns why the ordinary picture is running in place of the variable, or else nothing.
    const std::string& shown_variable_problem() const { return shown_variable_problem_; }

    /// Returns the last request that was submitted, with the quality level applied.
    const Request& governed_request() const { return governed_; }
    const std::shared_ptr<PreparedRun>& prepared() const { return prepared_; }
    bool is_loading() const { return !loading_.empty() || !checkpoints_.empty(); }
    bool is_preparing() const { return has_changes() || is_loading() || build_worker_.is_preparing(); }
    bool is_busy() const { return is_preparing() || build_worker_.is_busy(); }
    std::optional<double> fraction_measured() const { return build_worker_.fraction_measured(); }

private:
    /// What decides the values at a pixel, besides the run and the query.
    struct Moment {
        FrameInputs frame_inputs;
        std::int64_t steps = 0;
        int state_changes = 0;
    };

    bool has_changes() const { return has_new_quality_ || has_new_variable_ || workspace_.has_changes(); }
    void submit_changes();
    bool collect_files();
    bool collect_results();
    void refuse_checkpoint(const Error& error);
    void refresh_warnings();

    const Catalogue& catalogue_;
    ThreadPool& pool_;
    MessageLog messages_;
    Workspace workspace_;
    std::list<Task<Input>> loading_;
    std::list<Task<Checkpoint>> checkpoints_;
    Request governed_;
    QualityLevel quality_;
    bool has_new_quality_ = false, wants_snapshot_ = false;
    Stopwatch since_watch_, since_query_;
    std::shared_ptr<PreparedRun> prepared_;
    std::optional<InspectionQuery> asked_;
    FrameInputs asked_frame_;
    int asked_state_changes_ = 0;
    InspectionResult inspection_;
    std::optional<TraceQuery> traced_;
    Moment traced_moment_;
    bool is_trace_stale_ = false, has_new_variable_ = false;
    Stopwatch since_trace_;
    std::optional<PixelTrace> pixel_trace_;
    std::optional<ShownVariable> shown_variable_;
    std::string shown_variable_problem_;
    BuildWorker build_worker_;
};

}  // namespace cleave
