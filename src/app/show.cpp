#include "app/show.hpp"

#include <algorithm>

namespace cleave {

Show::Show(Ensemble& ensemble, std::vector<Cue> cues) : ensemble_(ensemble), cues_(std::move(cues)) {
    const std::string& pipeline = ensemble.front().session.document().pipeline();
    const auto is_on = [&](const Cue& cue) { return cue.document.pipeline() == pipeline; };
    if (!cues_[0].seconds && std::ranges::none_of(cues_, is_on))
        cues_.push_back({ensemble.front().session.document()});
    place_ = std::min<std::size_t>(std::ranges::find_if(cues_, is_on) - cues_.begin(), cues_.size() - 1);
    wanted_ = after(place_, 1);
    played_.push_back(ensemble.front().session.request().chain.name);
}

std::size_t Show::after(std::size_t place, int places) const {
    return (place + cues_.size() + places) % cues_.size();
}

void Show::move_by(int places) {
    const std::size_t wanted = after(is_hurried_ ? wanted_ : place_, places);
    if (std::exchange(wanted_, wanted) != wanted) {
        ensemble_.drop_cue();
        rehearsal_.reset();
    }
    is_hurried_ = true;
    direction_ = places;
    failures_ = 0;
}

bool Show::is_rehearsed(std::size_t place) {
    const Act& front = ensemble_.front();
    // Someone who has pressed a key would rather not wait for it, as the cache is usually full already.
    if (is_hurried_) rehearsal_.reset();
    if (is_hurried_ || !front.device().is_cpu() || rehearsed_.contains(place)) return true;
    if (!rehearsal_) rehearsal_.emplace(cues_[place], front.device(), front.session.request().sizing.bounds);
    if (!rehearsal_->is_over()) return false;
    rehearsal_.reset();
    rehearsed_.insert(place);
    return true;
}

std::string Show::awaited() const {
    return is_hurried_ && failures_ < cues_.size() ? cues_[wanted_].document.chain().name : "";
}

float Show::fade() const {
    if (ensemble_.backstage() == nullptr || ensemble_.is_switching() || fade_s_ == 0) return 1;
    const double share = std::min(1.0, since_change_.ms() / 1000 / fade_s_);
    return static_cast<float>(share * share * (3 - 2 * share));
}

void Show::update() {
    Act& front = ensemble_.front();
    const double elapsed_s = since_update_.lap_ms() / 1000;
    const bool has_failed = front.picture() == nullptr && !front.session.error().empty();
    if (!front.player.is_paused() && front.picture() != nullptr) played_s_ += elapsed_s;
    // The next build waits for the first picture, which it would only delay.
    if (fade() < 1 || ensemble_.is_switching() || failures_ == cues_.size() ||
        (front.picture() == nullptr && front.session.is_preparing()))
        return;

    if (!ensemble_.has_cue()) {
        if (is_rehearsed(wanted_)) ensemble_.cue(cues_[wanted_]);
        return;
    }
    if (const std::string error = ensemble_.cue_error(); !error.empty()) {
        front.session.report(error);
        ++failures_;
        wanted_ = after(wanted_, is_hurried_ ? direction_ : 1);
        return ensemble_.drop_cue();
    }
    const bool is_over =
        cues_[place_].seconds && cues_.size() > 1 && (has_failed || played_s_ >= *cues_[place_].seconds);
    if (!(is_hurried_ || is_over) || !ensemble_.is_cue_ready()) return;
    // Edits and reloads hold when an item comes round again.
    if (Document& played = cues_[place_].document; played.pipeline() == front.session.document().pipeline())
        played = front.session.document();
    ensemble_.bring_on(cues_[wanted_]);
    place_ = std::exchange(wanted_, after(wanted_, 1));
    fade_s_ = cues_[place_].fade_s;
    since_change_ = {};
    played_s_ = 0;
    failures_ = 0;
    is_hurried_ = false;
    constexpr std::size_t most_remembered = 1000;
    if (played_.size() < most_remembered) played_.push_back(cues_[place_].document.chain().name);
}

}  // namespace cleave
