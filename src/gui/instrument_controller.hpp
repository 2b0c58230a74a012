#pragma once

#include "gui/state.hpp"
#include "player/session_set.hpp"
#include "profiler/measurement_worker.hpp"

namespace cleave {

/// Keeps the instruments' findings up with the act in front, by giving experiments to a laboratory.
class InstrumentController {
public:
    InstrumentController(const Catalogue& catalogue, SessionSet& sessions)
        : catalogue_(catalogue), sessions_(sessions) {}

    /// Takes up a finished experiment, and drops what the chain has outgrown. Call it once a frame.
    void refresh();

    /// Begins what the open instrument lacks. Unless `may_time`, only what needs no pause in the picture.
    void follow(const ui::OpenInstrument& open_instrument, bool may_time);

    void measure(const ui::Measure& wanted);
    void save(const ui::SaveFigures& wanted) const;

    /// Returns whether there was anything to cancel.
    bool cancel();

    const ui::InstrumentResults& instrument_results() const { return results_; }

    /// Meanwhile the window must leave the device alone.
    bool is_timing() const { return results_.busy && results_.busy != Instrument::Footprint; }

    /// Whether the studies will change with no help from the user, before any timing ends.
    bool has_news_due() const;

private:
    void start_afresh();
    void forget_request();
    void find_boundaries();
    void begin(MeasurementRequest measurement);
    void take(MeasurementWorker::Result result);

    const Catalogue& catalogue_;
    SessionSet& sessions_;
    std::optional<MeasurementWorker> worker_;
    ui::InstrumentResults results_;
    std::string pipeline_;
    std::uint64_t serial_ = 0;    // of the request that the studies are about
    std::set<Instrument> tried_;  // on it
    Stopwatch since_change_;
    std::optional<ui::Measure> waiting_;
    bool is_settling_ = false;
    std::optional<Request> raced_;
    MeasurementRequest traced_;
};

}  // namespace cleave
