#pragma once

#include "app/ensemble.hpp"
#include "study/laboratory.hpp"
#include "ui/state.hpp"

namespace cleave {

/// Keeps the instruments' findings up with the act in front, by giving experiments to a laboratory.
class Instruments {
public:
    Instruments(const Options& options, const Catalogue& catalogue, Ensemble& ensemble)
        : options_(options), catalogue_(catalogue), ensemble_(ensemble) {}

    /// Takes up a finished experiment, and drops what the chain has outgrown. Call it once a frame.
    void refresh();

    /// Begins what the open instrument lacks. Unless `may_time`, only what needs no pause in the picture.
    void follow(const ui::Enquiry& enquiry, bool may_time);

    void measure(const ui::Measure& wanted);
    void save(const ui::SaveFigures& wanted) const;

    /// Returns whether there was anything to cancel.
    bool cancel();

    const ui::Studies& studies() const { return studies_; }

    /// Meanwhile the window must leave the device alone.
    bool is_timing() const { return studies_.busy && studies_.busy != Instrument::Footprint; }

    /// Whether the studies will change with no help from the user, before any timing ends.
    bool has_news_due() const;

private:
    void start_afresh();
    void forget_request();
    void find_boundaries();
    void begin(Experiment experiment);
    void take(Laboratory::Result result);

    const Options& options_;
    const Catalogue& catalogue_;
    Ensemble& ensemble_;
    std::optional<Laboratory> laboratory_;
    ui::Studies studies_;
    std::string pipeline_;
    std::uint64_t serial_ = 0;    // of the request that the studies are about
    std::set<Instrument> tried_;  // on it
    Stopwatch since_change_;
    std::optional<ui::Measure> waiting_;
    bool is_settling_ = false;
    std::optional<Request> raced_;
    Experiment traced_;
};

}  // namespace cleave
