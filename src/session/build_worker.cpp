#include "session/build_worker.hpp"

#include <algorithm>
#include <chrono>

#include "chain/differences.hpp"
#include "chain/merge.hpp"
#include "debugger/debugger.hpp"

namespace cleave {
namespace {

CodeKey users_code_in(const Graph& graph) {
    Hasher hasher;
    for (const Node& node : graph)
        if (node.is_users_stage()) hasher.add(node.pass());
    return hasher.finish<CodeKey>();
}

}  // namespace

BuildWorker::BuildWorker(const Catalogue& catalogue, Executor& executor, std::shared_ptr<Preflight> preflight)
    : preflight_(std::move(preflight)),
      engine_(catalogue, executor, preflight_),
      inspector_(catalogue, executor, engine_),
      debugger_(std::make_unique<Debugger>(engine_)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

BuildWorker::~BuildWorker() = default;

void BuildWorker::submit(Request request, std::optional<ShownVariable> variable) {
    constexpr double outdated_after_ms = 2000;
    const Lock lock(mutex_);
    if (preparing_ && since_request_.ms() > outdated_after_ms) measuring_.request_stop();
    tracing_.request_stop();
    request_ = std::move(request);
    variable_ = std::move(variable);
    wake_.notify_one();
}

void BuildWorker::cancel() {
    const Lock lock(mutex_);
    measuring_.request_stop();
}

void BuildWorker::ask(const InspectionQuery& query, FrameInputs frame_inputs) {
    const Lock lock(mutex_);
    const bool snapshot = query.snapshot || (query_ && query_->first.snapshot);
    query_ = {query, frame_inputs};
    query_->first.snapshot = snapshot;
    wake_.notify_one();
}

void BuildWorker::trace(const TraceQuery& query, FrameInputs frame_inputs) {
    const Lock lock(mutex_);
    trace_ = {query, frame_inputs};
    trace_needs_build_ = false;
    wake_.notify_one();
}

void BuildWorker::stop_tracing() {
    const Lock lock(mutex_);
    trace_.reset();
    results_.trace.reset();
    tracing_.request_stop();
}

BuildWorker::BuildResults BuildWorker::take() {
    const Lock lock(mutex_);
    // The preflight's late check on a CPU may concern code that is still being prepared. Its finding is left
    // until that has finished, because preparing new code clears the list of crashes.
    if (preflight_ && !preparing_ && !request_)
        if (auto finding = preflight_->take_late_crash()) results_.extreme_crashes = Strings{finding->what()};
    return std::exchange(results_, {});
}

bool BuildWorker::is_preparing() const {
    const Lock lock(mutex_);
    return preparing_ || request_ || results_.outcome;
}

std::optional<double> BuildWorker::fraction_measured() const {
    const Lock lock(mutex_);
    return fraction_measured_;
}

bool BuildWorker::is_busy() const {
    const Lock lock(mutex_);
    return working_ || has_work() || results_.outcome || results_.inspection || results_.trace ||
           results_.extreme_crashes;
}

bool BuildWorker::has_work() const {
    return request_ || query_ || trace_ || to_build_ahead_ || !extremes_.empty() || fraction_measured_;
}

void BuildWorker::work(const std::stop_token& stop) {
    if (preflight_)
        preflight_->cancel_when([this, stop] {
            const Lock lock(mutex_);
            return stop.stop_requested() || request_;
        });
    const std::stop_callback on_stop(stop, [this] {
        cancel();
        stop_tracing();
    });
    Lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return has_work(); }) && !stop.stop_requested()) {
        working_ = true;
        try {
            if (request_)
                prepare(lock);
            else if (query_)
                answer(lock);
            else if (trace_ && !trace_needs_build_)
                answer_trace(lock, false);
            else if (to_build_ahead_)
                build_ahead(lock);
            else if (!extremes_.empty())
                preflight_extreme(lock);
            else if (trace_)
                build_trace_when_still(lock, stop);
            else
                measure_more(lock);
        } catch (const Cancelled&) {
            lock.lock();
            if (!request_)
                results_.outcome = {
                    results_.outcome ? results_.outcome->prepared : nullptr,
                    Error("Measuring the range was cancelled. F5 tries again, and a stage that "
                          "declares its `range` needs none.")};
        }
        fraction_measured_ = estimated_ ? engine_.ranges().fraction_measured() : std::nullopt;
        preparing_ = working_ = false;
    }
}

void BuildWorker::prepare(Lock& lock) {
    Request request = *std::exchange(request_, std::nullopt);
    const std::optional<ShownVariable> variable = variable_;
    request.stop = (measuring_ = {}).get_token();
    since_request_ = {};
    preparing_ = true;
    lock.unlock();
    BuildOutcome outcome;
    bool has_new_kernels = false;
    estimated_.reset();
    try {
        engine_.ranges().begin_request();
        const auto before = last_run_;
        Request running = prepare_run(request, variable, outcome);
        has_new_kernels = !before || !before->run.plan().has_same_code_as(last_run_->run.plan());
        if (engine_.ranges().end_request()) estimated_ = request;
        last_good_chain_ = request.chain;
        request = std::move(running);
    } catch (const CheckpointMismatch& error) {
        outcome = {nullptr, error, true};
    } catch (const std::exception& error) {
        outcome.error = as_error(error);
        use_last_good_code(request, variable, outcome);
    }
    lock.lock();
    since_outcome_ = {};
    if (outcome.error)
        to_build_ahead_.reset();
    else if (has_new_kernels || to_build_ahead_)
        to_build_ahead_ = request;
    if (!outcome.error && preflight_) {
        const CodeKey code = users_code_in(last_run_->graph);
        if (std::exchange(users_code_, code) != code) {
            extremes_ = extreme_settings_of(request);
            results_.extreme_crashes.emplace();
        }
    }
    // A run that the window has not taken yet is still the last good one.
    if (!outcome.prepared && results_.outcome) outcome.prepared = results_.outcome->prepared;
    results_.outcome = std::move(outcome);
}

/// Gives the outcome a run of the variable if possible, and otherwise of the ordinary picture. Returns the
/// request as it runs.
Request BuildWorker::prepare_run(const Request& request, const std::optional<ShownVariable>& variable,
                                 BuildOutcome& outcome) {
    const auto run = [&](Request running) {
        outcome.prepared = last_run_ = engine_.prepare(running, last_run_.get());
        inspector_.set_request(running, *last_run_);
        debugger_->follow(request, last_run_);
        return running;
    };
    outcome.variable_problem.clear();
    try {
        if (variable) return run(debugger_->showing(request, *variable));
    } catch (const std::exception& error) {
        outcome.variable_problem = as_error(error).message();
    }
    return run(debugger_->without_printing(request));
}

/// Gives the outcome a run of the last good code with the request's values, if that is possible, so that the
/// sliders and the view keep working while a kernel is broken.
void BuildWorker::use_last_good_code(Request request, const std::optional<ShownVariable>& variable,
                                     BuildOutcome& outcome) {
    if (!last_good_chain_ || !same_arrangement(*last_good_chain_, request.chain)) return;
    const auto code_of = [](const StageUse& use) { return use.stage->last().key(); };
    if (std::ranges::equal(last_good_chain_->stages, request.chain.stages, {}, code_of, code_of)) return;
    try {
        request.chain = with_values_of(*last_good_chain_, request.chain);
        prepare_run(request, variable, outcome);
    } catch (const std::exception&) {
        outcome.prepared.reset();
    }
}

void BuildWorker::answer(Lock& lock) {
    const auto [query, frame_inputs] = *std::exchange(query_, std::nullopt);
    lock.unlock();
    InspectionResult inspection;
    try {
        inspection = inspector_.answer(query, frame_inputs);
    } catch (const std::exception&) {
        inspection = {};  // the picture is still shown, so the panel just shows dashes
    }
    lock.lock();
    if (!inspection.snapshot && results_.inspection) inspection.snapshot = results_.inspection->snapshot;
    results_.inspection = std::move(inspection);
}

void BuildWorker::answer_trace(Lock& lock, bool may_build) {
    const auto asked = *std::exchange(trace_, std::nullopt);
    const std::stop_token stop = (tracing_ = {}).get_token();
    lock.unlock();
    std::optional<PixelTrace> trace;
    try {
        trace = debugger_->trace(asked.first, asked.second, may_build, stop);
    } catch (const Cancelled&) {
        trace.reset();
    }
    lock.lock();
    // Nothing is owed after a stop, because the session asks again once a new request has been prepared.
    if (stop.stop_requested()) return;
    if (trace) {
        results_.trace = std::move(trace);
    } else if (!trace_) {
        trace_ = asked;
        trace_needs_build_ = true;
    }
}

// A build cannot be interrupted, so it would delay the picture of someone who is still typing.
void BuildWorker::build_trace_when_still(Lock& lock, const std::stop_token& stop) {
    constexpr double still_ms = 300;
    const std::chrono::duration<double, std::milli> left(std::max(0.0, still_ms - since_outcome_.ms()));
    if (!wake_.wait_for(lock, stop, left, [&] { return request_ || query_ || !trace_; }) &&
        !stop.stop_requested())
        answer_trace(lock, true);
}

void BuildWorker::build_ahead(Lock& lock) {
    const Request request = *std::exchange(to_build_ahead_, std::nullopt);
    lock.unlock();
    try {
        engine_.build_other_loop_kernels(request, *last_run_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is reported if a slider gets there
    }
    lock.lock();
}

void BuildWorker::measure_more(Lock& lock) {
    constexpr double slice_ms = 20;  // short, because a new request has to wait for it
    lock.unlock();
    bool is_complete = false;
    try {
        is_complete = engine_.ranges().measure_more(slice_ms);
    } catch (const std::exception&) {
        estimated_.reset();  // a frame that cannot be read is reported when it is played
    }
    lock.lock();
    if (!is_complete || request_) return;
    request_ = std::exchange(estimated_, std::nullopt);
    if (!request_) return;
    request_->saved = nullptr;
    request_->resumption.reset();
}

void BuildWorker::preflight_extreme(Lock& lock) {
    constexpr double budget_ms = 300;  // short, because a new request has to wait for it
    const ExtremeSetting extreme = extremes_.back();
    extremes_.pop_back();
    lock.unlock();
    Strings extreme_crashes;
    try {
        engine_.preflight_extreme(extreme, budget_ms);
    } catch (const std::exception& error) {
        extreme_crashes = {describe(error)};
    }
    lock.lock();
    if (extreme_crashes.empty()) return;
    results_.extreme_crashes = extreme_crashes;
    extremes_.clear();
}

}  // namespace cleave
