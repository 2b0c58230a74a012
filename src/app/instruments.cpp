#include "app/instruments.hpp"

#include <algorithm>

#include "app/device_choice.hpp"
#include "core/overloaded.hpp"
#include "platform/files.hpp"
#include "study/race.hpp"
#include "study/timeline.hpp"

namespace cleave {
namespace {

/// A window that is being resized makes request after request.
constexpr double settling_ms = 300;

/// Whichever variant or stage is shown.
bool would_race_alike(const Request& a, const Request& b) {
    const auto same_step = [](const Step& s, const Step& t) {
        return s.values == t.values && s.inputs == t.inputs && s.bypassed == t.bypassed &&
               s.stage->last().source == t.stage->last().source;
    };
    return std::ranges::equal(a.chain.steps, b.chain.steps, same_step) &&
           std::ranges::equal(a.chain.variants, b.chain.variants, &Variant::runs_like) &&
           std::ranges::equal(a.inputs, b.inputs, {}, &Input::image, &Input::image);
}

}  // namespace

void Instruments::refresh() {
    const Session& session = ensemble_.front().session;
    if (!laboratory_ || laboratory_->device().index != ensemble_.front().device().index ||
        pipeline_ != session.document().pipeline())
        start_afresh();
    if (std::exchange(serial_, session.governed().serial) != serial_) forget_request();
    if (!studies_.busy || !laboratory_->has_ended()) return;
    const Instrument instrument = *std::exchange(studies_.busy, std::nullopt);
    try {
        if (auto result = laboratory_->take()) take(std::move(*result));
    } catch (const std::exception& error) {
        studies_.faults[instrument] = describe(error);
    }
}

void Instruments::start_afresh() {
    const Device& device = ensemble_.front().device();
    const bool is_same_device = laboratory_ && laboratory_->device().index == device.index;
    cancel();
    studies_ = {.busy = is_same_device ? studies_.busy : std::nullopt, .shapes = device.shapes()};
    if (!is_same_device)
        laboratory_.emplace(catalogue_, device, trial_for(options_, device, Trial::Purpose::Background));
    pipeline_ = ensemble_.front().session.document().pipeline();
    raced_.reset();
    forget_request();
}

// A race outlives the request, so that its runners can be looked at one by one.
void Instruments::forget_request() {
    if (studies_.busy != Instrument::Race) laboratory_->cancel();
    studies_.diagnoses.clear();
    studies_.timeline.clear();
    studies_.heat.reset();
    studies_.faults.clear();
    studies_.is_race_outdated = raced_ && !would_race_alike(*raced_, ensemble_.front().session.request());
    tried_.clear();
    since_change_ = {};
}

void Instruments::follow(const ui::Enquiry& enquiry, bool may_time) {
    auto& [connection, session, player] = ensemble_.front();
    is_settling_ = false;
    if (!session.prepared() || session.is_preparing()) return;
    const bool is_drawn = enquiry.instrument == Instrument::Cuts || enquiry.instrument == Instrument::Groups;
    if (is_drawn && tried_.insert(Instrument::Cuts).second) find_boundaries();
    if (studies_.busy) return;
    if (const auto wanted = std::exchange(waiting_, std::nullopt))
        return begin({wanted->instrument, session.governed(), player.moment(), wanted->stage});

    if (enquiry.instrument == Instrument::Footprint && enquiry.pixel) {
        const bool is_new = !tried_.contains(Instrument::Footprint) ||
                            (player.is_paused() && player.moment().frame != traced_.moment.frame);
        if (is_new) {
            traced_ = {Instrument::Footprint, session.governed(), player.moment()};
            traced_.request.saved = player.save_simulation();
        }
        if (std::exchange(traced_.pixel, *enquiry.pixel) != *enquiry.pixel || is_new) begin(traced_);
    }
    const auto timed = enquiry.instrument.value_or(Instrument::Cuts);
    if ((timed != Instrument::Why && timed != Instrument::Timeline) || tried_.contains(timed) || !may_time)
        return;
    is_settling_ = since_change_.ms() < settling_ms;
    if (!is_settling_) begin({timed, session.governed()});
}

void Instruments::find_boundaries() {
    Request request = ensemble_.front().session.governed();
    try {
        const PlanOptions options = plan_options(request, laboratory_->device(), request.sink);
        studies_.max_group_size = options.max_group_size;
        request.stage.clear();
        studies_.boundaries = boundaries_of(request.chain, graph_of(request, catalogue_),
                                            request.chain.variant(request.variant), options, catalogue_);
    } catch (const std::exception& error) {
        studies_.boundaries.clear();
        studies_.faults[Instrument::Cuts] = describe(error);
    }
}

void Instruments::measure(const ui::Measure& wanted) {
    if (wanted.instrument == Instrument::Groups && wanted.stage.empty()) return studies_.heat.reset();
    if (studies_.busy == wanted.instrument) return;
    laboratory_->cancel();
    if (studies_.busy) tried_.erase(*studies_.busy);
    waiting_ = wanted;
}

void Instruments::begin(Experiment experiment) {
    const Instrument instrument = experiment.instrument;
    if (instrument == Instrument::Groups)
        experiment.request.saved = ensemble_.front().player.save_simulation();
    if (instrument == Instrument::Race) {
        raced_ = ensemble_.front().session.request();
        studies_.standings.reset();
        studies_.is_race_outdated = false;
    }
    tried_.insert(instrument);
    studies_.faults.erase(instrument);
    studies_.busy = instrument;
    laboratory_->begin(std::move(experiment));
}

void Instruments::take(Laboratory::Result result) {
    std::visit(Overloaded{[&](std::vector<Diagnosis>& found) { studies_.diagnoses = std::move(found); },
                          [&](Passages& found) { studies_.timeline = std::move(found); },
                          [&](HeatMap& found) { studies_.heat = std::move(found); },
                          [&](std::vector<Footprint>& found) { studies_.footprints = std::move(found); },
                          [&](Standings& found) { studies_.standings = std::move(found); }},
               result);
}

bool Instruments::cancel() {
    waiting_.reset();
    if (studies_.busy) laboratory_->cancel();
    return studies_.busy.has_value();
}

bool Instruments::has_news_due() const {
    return is_timing() ? laboratory_->has_ended() : studies_.busy || waiting_ || is_settling_;
}

void Instruments::save(const ui::SaveFigures& wanted) const {
    const bool is_race = wanted.instrument == Instrument::Race;
    if (is_race ? !studies_.standings : studies_.timeline.empty())
        throw Error("{} was not written: the chain changed, and there is nothing measured to save",
                    wanted.path);
    const Request& request = ensemble_.front().session.request();
    const std::array timelines{NamedTimeline{request.chain.variant(request.variant).name, studies_.timeline}};
    write_file(wanted.path, is_race ? standings_csv(*studies_.standings)
                                    : chrome_trace(timelines, laboratory_->device().name));
}

}  // namespace cleave
