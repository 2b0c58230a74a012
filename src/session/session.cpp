#include "session/session.hpp"

#include <utility>

#include "engine/checkpoint/checkpoint_file.hpp"

namespace cleave {

Session::Session(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight,
                 ThreadPool& pool, Document document, Request start)
    : catalogue_(catalogue),
      pool_(pool),
      workspace_(catalogue, messages_, std::move(document), std::move(start)),
      build_worker_(catalogue, executor, std::move(preflight)) {}

void Session::open_file(const std::string& path) {
    if (catalogue_.knows(path)) return workspace_.open_pipeline(path);
    if (lower_case(path).ends_with(".cube")) return workspace_.use_cube(path);
    if (is_checkpoint_file(path))
        return checkpoints_.push_back(pool_.submit([path] { return read_checkpoint(path); }));
    open_input([path] { return read_input(path); });
}

void Session::open_input(std::function<Input()> read) {
    loading_.push_back(pool_.submit(std::move(read)));
}

bool Session::watch_files() {
    constexpr double period_ms = 50;
    if (since_watch_.ms() < period_ms) return false;
    since_watch_ = {};
    return workspace_.reload_if_changed();
}

void Session::set_quality(QualityLevel quality) {
    if (std::exchange(quality_, quality) != quality) has_new_quality_ = true;
}

/// Passes the next file that has been read to the workspace. Returns whether there was one.
bool Session::collect_files() {
    const auto take_first = [](auto& tasks) {
        auto task = std::move(tasks.front());
        tasks.pop_front();
        return task.take();
    };
    try {
        if (!loading_.empty() && loading_.front().is_ready())
            workspace_.add_input(take_first(loading_));
        else if (!checkpoints_.empty() && checkpoints_.front().is_ready())
            workspace_.resume(Resumption{std::make_shared<const Checkpoint>(take_first(checkpoints_))});
        else
            return false;
    } catch (const std::exception& error) {
        messages_.set_error(as_error(error));
    }
    return true;
}

void Session::submit_changes() {
    const bool has_new_variable = std::exchange(has_new_variable_, false);
    if (workspace_.commit(std::exchange(has_new_quality_, false)))
        governed_ = at_quality(workspace_.request(), quality_, catalogue_);
    else if (!has_new_variable || governed_.chain.stages.empty() || workspace_.lacks_input())
        return;
    // Only the window's own run reads the probes. Exports and instruments start from `governed_`.
    Request watched = governed_;
    watched.probing = Probing::Possible;
    build_worker_.submit(std::move(watched), shown_variable_);
}

bool Session::update() {
    const bool has_loaded = collect_files();
    try {
        submit_changes();
    } catch (const std::exception& error) {
        messages_.set_error(as_error(error));
    }
    const bool has_results = collect_results();
    refresh_warnings();
    return has_results || has_loaded;
}

bool Session::collect_results() {
    BuildWorker::BuildResults results = build_worker_.take();
    if (results.outcome) {
        messages_.set_error(results.outcome->error ? results.outcome->error : workspace_.document().error());
        if (results.outcome->prepared) prepared_ = results.outcome->prepared;
        if (results.outcome->refuses_checkpoint ||
            (prepared_ && prepared_->serial == workspace_.request().serial && !has_changes())) {
            workspace_.forget_saved_states();
            governed_.saved = nullptr;
            governed_.resumption.reset();
        }
        if (results.outcome->refuses_checkpoint) refuse_checkpoint(*results.outcome->error);
        asked_.reset();
        is_trace_stale_ = true;
        if (shown_variable_) shown_variable_problem_ = results.outcome->variable_problem;
    }
    if (results.trace && traced_) pixel_trace_ = results.trace;
    if (workspace_.lacks_input()) prepared_.reset();
    if (results.extreme_crashes) messages_.set(MessageLog::Topic::ExtremeSetting, *results.extreme_crashes);
    if (results.inspection) {
        inspection_ = std::move(*results.inspection);
        if (auto view = workspace_.request().view_settings; view && inspection_.snapshot) {
            view->snapshot = inspection_.snapshot;
            view->against.clear();
            workspace_.set_view_settings(std::move(*view));
        }
    }
    return results.outcome || results.inspection || results.trace || results.extreme_crashes;
}

// The last good run goes on at the window's size. Preparing it again would clear an error before the user had
// read it, so the reason becomes a warning.
void Session::refuse_checkpoint(const Error& error) {
    if (!prepared_) return;
    workspace_.release_size();
    messages_.set_error(workspace_.document().error());
    messages_.add(MessageLog::Topic::Window, error.what());
}

void Session::refresh_warnings() {
    const auto simulation = prepared_ ? prepared_->run.simulation() : nullptr;
    const std::string blow_up = simulation ? simulation->history().blow_up : "";
    messages_.set(MessageLog::Topic::Simulation, blow_up.empty() ? Strings{} : Strings{blow_up});
    messages_.set(MessageLog::Topic::Build, prepared_ ? lines_of(prepared_->warnings) : Strings{});
    messages_.set(MessageLog::Topic::Document, workspace_.document().warnings());
}

void Session::fail(const Error& error) {
    messages_.set_error(error);
    prepared_.reset();
}

void Session::inspect(InspectionQuery query, FrameInputs frame_inputs, bool is_playing) {
    constexpr double period_while_playing_ms = 200;
    query.snapshot = std::exchange(wants_snapshot_, false);
    if (!prepared_ || !query.asks_anything()) return;
    // Resetting a state changes the picture without starting a new frame.
    if (const auto& simulation = prepared_->run.simulation())
        if (const int changes = simulation->changes();
            std::exchange(asked_state_changes_, changes) != changes)
            asked_.reset();
    const bool is_new_frame = prepared_->is_animated() && frame_inputs.frame != asked_frame_.frame &&
                              (!is_playing || query.snapshot || since_query_.ms() > period_while_playing_ms);
    if (is_new_frame) {
        asked_frame_ = frame_inputs;
        since_query_ = {};
    }
    if (std::exchange(asked_, query) != query || is_new_frame || query.snapshot)
        build_worker_.ask(query, asked_frame_);
}

void Session::trace(const std::optional<TraceQuery>& query, FrameInputs frame_inputs, bool is_playing) {
    constexpr double period_while_playing_ms = 200;
    if (!query || !prepared_) {
        if (std::exchange(traced_, std::nullopt)) build_worker_.stop_tracing();
        pixel_trace_.reset();
        if (query) pixel_trace_ = {.file = query->file, .note = "There is no picture to trace."};
        return;
    }
    const auto& simulation = prepared_->run.simulation();
    const Moment now{frame_inputs, simulation ? simulation->steps() : 0,
                     simulation ? simulation->changes() : 0};
    const FrameInputs& asked = traced_moment_.frame_inputs;
    const bool has_moved = frame_inputs.frame != asked.frame || frame_inputs.time != asked.time ||
                           frame_inputs.pointer != asked.pointer || now.steps != traced_moment_.steps ||
                           now.state_changes != traced_moment_.state_changes;
    const bool is_due = std::exchange(is_trace_stale_, false) || !traced_ ||
                        (has_moved && prepared_->is_animated() &&
                         (!is_playing || since_trace_.ms() > period_while_playing_ms));
    if (is_due) {
        traced_moment_ = now;
        since_trace_ = {};
    }
    if (std::exchange(traced_, query) != query || is_due) build_worker_.trace(*query, asked);
}

void Session::show_variable(std::optional<ShownVariable> variable) {
    if (variable == shown_variable_) return;
    shown_variable_ = std::move(variable);
    shown_variable_problem_.clear();
    has_new_variable_ = true;
}

}  // namespace cleave
