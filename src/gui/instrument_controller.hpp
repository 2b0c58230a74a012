#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "core/timing/stopwatch.hpp"
#include "gui/actions.hpp"
#include "gui/instrument_results.hpp"
#include "player/session_set.hpp"
#include "profiler/measurement_worker.hpp"

namespace cleave {

/// An InstrumentController keeps the instruments' results up to date with the active session. It runs the
/// measurements on a MeasurementWorker.
class InstrumentController {
public:
    InstrumentController(const Catalogue& catalogue, SessionSet& sessions)
        : catalogue_(catalogue), sessions_(sessions) {}

    /// Collects a finished measurement, and discards results that the chain has made stale. Call this once a
    /// frame.
    void refresh();

    /// Starts any measurement that the user asked for or that the open instrument needs. Timing pauses the
    /// picture, so it starts automatically only if `may_time` is true.
    void start_due_measurements(const ui::OpenInstrument& open_instrument, bool may_time);

    /// Queues a measurement, and cancels any other that is running.
    void measure(const ui::Measure& wanted);
    void save(const ui::SaveMeasurements& wanted) const;

    /// Cancels the running and the queued measurement. Returns whether one was running.
    bool cancel();

    const ui::InstrumentResults& instrument_results() const { return results_; }

    /// Returns whether a timing measurement is running. The window must not use the device during one.
    bool is_timing() const { return results_.busy && results_.busy != Instrument::Footprint; }

    /// Returns whether the results will change soon without any input. During a timing measurement, this is
    /// false until the measurement ends.
    bool has_pending_update() const;

private:
    void reset_all();
    void discard_stale_results();
    void find_boundaries();
    void begin(MeasurementRequest measurement);
    void store_result(MeasurementWorker::Result result);

    const Catalogue& catalogue_;
    SessionSet& sessions_;
    std::optional<MeasurementWorker> worker_;
    ui::InstrumentResults results_;
    std::string pipeline_;
    std::uint64_t serial_ = 0;    // This identifies the request that the results describe.
    std::set<Instrument> tried_;  // These instruments have already run on that request.
    Stopwatch since_change_;
    std::optional<ui::Measure> queued_;
    bool is_settling_ = false;
    std::optional<Request> raced_request_;
    MeasurementRequest footprint_request_;
};

}  // namespace cleave
