#include "gui/instrument_controller.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <variant>
#include <vector>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "lessons/lesson.hpp"
#include "platform/files.hpp"
#include "profiler/race.hpp"
#include "profiler/timeline.hpp"

namespace cleave {
namespace {

/// Timing starts only after the request has been unchanged for this long, because resizing the window changes
/// it many times.
constexpr double settling_ms = 300;

/// Returns whether a race of either request would time the same work. The selected variant and stage do not
/// matter.
bool is_same_race(const Request& a, const Request& b) {
    const auto same_stage = [](const StageUse& first, const StageUse& second) {
        return first.values == second.values && first.input_texts() == second.input_texts() &&
               first.bypassed == second.bypassed && first.stage->last().key() == second.stage->last().key();
    };
    return std::ranges::equal(a.chain.stages, b.chain.stages, same_stage) &&
           std::ranges::equal(a.chain.variants, b.chain.variants, &Variant::runs_like) &&
           std::ranges::equal(a.inputs, b.inputs, {}, &Input::image, &Input::image);
}

}  // namespace

void InstrumentController::refresh() {
    const Session& session = sessions_.active().session;
    if (!worker_ || worker_->device().index != sessions_.active().device().index ||
        pipeline_ != session.workspace().document().pipeline())
        reset_all();
    if (std::exchange(serial_, session.governed_request().serial) != serial_) discard_stale_results();
    if (!results_.busy || !worker_->has_ended()) return;
    const Instrument instrument = *std::exchange(results_.busy, std::nullopt);
    try {
        if (auto result = worker_->take()) store_result(std::move(*result));
    } catch (const std::exception& error) {
        results_.errors[instrument] = describe(error);
    }
}

void InstrumentController::reset_all() {
    const Device& device = sessions_.active().device();
    const bool is_same_device = worker_ && worker_->device().index == device.index;
    cancel();
    results_ = {.busy = is_same_device ? results_.busy : std::nullopt, .shapes = device.shapes()};
    if (!is_same_device)
        worker_.emplace(
            sessions_.pool(), catalogue_, device,
            preflight_for(sessions_.options().preflight_server, device, Preflight::Purpose::Background));
    pipeline_ = sessions_.active().session.workspace().document().pipeline();
    raced_request_.reset();
    discard_stale_results();
}

// Discards the results that depend on the old request. Race results are kept, so that the user can view the
// raced variants one by one.
void InstrumentController::discard_stale_results() {
    if (results_.busy != Instrument::Race) worker_->cancel();
    results_.analyses.clear();
    results_.timeline.clear();
    results_.heat.reset();
    results_.errors.clear();
    results_.is_race_outdated =
        raced_request_ && !is_same_race(*raced_request_, sessions_.active().session.workspace().request());
    tried_.clear();
    since_change_ = {};
}

void InstrumentController::start_due_measurements(const ui::OpenInstrument& open_instrument, bool may_time) {
    auto& [connection, session, player] = sessions_.active();
    is_settling_ = false;
    if (!session.prepared() || session.is_preparing()) return;
    const bool is_drawn =
        open_instrument.instrument == Instrument::Cuts || open_instrument.instrument == Instrument::Groups;
    if (is_drawn && tried_.insert(Instrument::Cuts).second) find_boundaries();
    if (results_.busy) return;
    if (const auto wanted = std::exchange(queued_, std::nullopt))
        return begin({wanted->instrument, session.governed_request(), player.frame_inputs(), wanted->stage});

    if (open_instrument.instrument == Instrument::Footprint && open_instrument.pixel) {
        const bool is_new =
            !tried_.contains(Instrument::Footprint) ||
            (player.is_paused() && player.frame_inputs().frame != footprint_request_.frame_inputs.frame);
        if (is_new) {
            footprint_request_ = {Instrument::Footprint, session.governed_request(), player.frame_inputs()};
            footprint_request_.request.saved = player.save_simulation();
        }
        if (std::exchange(footprint_request_.pixel, *open_instrument.pixel) != *open_instrument.pixel ||
            is_new)
            begin(footprint_request_);
    }
    const auto timed = open_instrument.instrument.value_or(Instrument::Cuts);
    if ((timed != Instrument::Why && timed != Instrument::Timeline) || tried_.contains(timed) || !may_time)
        return;
    is_settling_ = since_change_.ms() < settling_ms;
    if (!is_settling_) begin({timed, session.governed_request()});
}

void InstrumentController::find_boundaries() {
    Request request = sessions_.active().session.governed_request();
    try {
        const PlanOptions options = plan_options(request, worker_->device(), request.sink);
        results_.max_group_size = options.max_group_size;
        request.stage.clear();
        results_.boundaries = boundaries_of(request.chain, graph_of(request, catalogue_),
                                            request.chain.variant(request.variant), options, catalogue_);
    } catch (const std::exception& error) {
        results_.boundaries.clear();
        results_.errors[Instrument::Cuts] = describe(error);
    }
}

void InstrumentController::measure(const ui::Measure& wanted) {
    if (wanted.instrument == Instrument::Groups && wanted.stage.empty()) return results_.heat.reset();
    if (results_.busy == wanted.instrument) return;
    worker_->cancel();
    if (results_.busy) tried_.erase(*results_.busy);
    queued_ = wanted;
}

void InstrumentController::begin(MeasurementRequest measurement) {
    const Instrument instrument = measurement.instrument;
    if (instrument == Instrument::Groups)
        measurement.request.saved = sessions_.active().player.save_simulation();
    if (instrument == Instrument::Race) {
        raced_request_ = sessions_.active().session.workspace().request();
        results_.race_results.reset();
        results_.is_race_outdated = false;
    }
    tried_.insert(instrument);
    results_.errors.erase(instrument);
    results_.busy = instrument;
    worker_->begin(std::move(measurement));
}

void InstrumentController::store_result(MeasurementWorker::Result result) {
    std::visit(Overloaded{[&](std::vector<LaunchAnalysis>& found) { results_.analyses = std::move(found); },
                          [&](CommandTimeline& found) { results_.timeline = std::move(found); },
                          [&](HeatMap& found) { results_.heat = std::move(found); },
                          [&](std::vector<Footprint>& found) { results_.footprints = std::move(found); },
                          [&](RaceResults& found) {
                              if (raced_request_)
                                  found.note = race_note(raced_request_->chain, worker_->device().is_cpu());
                              results_.race_results = std::move(found);
                          }},
               result);
}

bool InstrumentController::cancel() {
    queued_.reset();
    if (results_.busy) worker_->cancel();
    return results_.busy.has_value();
}

bool InstrumentController::has_pending_update() const {
    return is_timing() ? worker_->has_ended() : results_.busy || queued_ || is_settling_;
}

void InstrumentController::save(const ui::SaveMeasurements& wanted) const {
    const bool is_race = wanted.instrument == Instrument::Race;
    if (is_race ? !results_.race_results : results_.timeline.empty())
        throw Error("{} was not written: the chain changed, and there is nothing measured to save",
                    wanted.path);
    const Request& request = sessions_.active().session.workspace().request();
    const std::array timelines{NamedTimeline{request.chain.variant(request.variant).name, results_.timeline}};
    write_file(wanted.path,
               is_race ? race_csv(*results_.race_results) : chrome_trace(timelines, worker_->device().name));
}

}  // namespace cleave
