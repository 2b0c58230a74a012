#include "show/show.hpp"

#include <algorithm>

namespace cleave {

Show::Show(SessionSet& sessions, std::vector<PlaylistItem> items, std::string program)
    : sessions_(sessions), items_(std::move(items)), program_(std::move(program)) {
    const std::string& pipeline = sessions.active().session.workspace().document().pipeline();
    const auto is_on = [&](const PlaylistItem& item) { return item.document.pipeline() == pipeline; };
    if (!items_[0].seconds && std::ranges::none_of(items_, is_on))
        items_.push_back({sessions.active().session.workspace().document()});
    place_ = std::min<std::size_t>(std::ranges::find_if(items_, is_on) - items_.begin(), items_.size() - 1);
    wanted_ = after(place_, 1);
    played_.push_back(sessions.active().session.workspace().request().chain.name);
}

std::size_t Show::after(std::size_t place, int places) const {
    return (place + items_.size() + places) % items_.size();
}

void Show::move_by(int places) {
    const std::size_t wanted = after(is_hurried_ ? wanted_ : place_, places);
    if (std::exchange(wanted_, wanted) != wanted) {
        sessions_.drop_next_item();
        cache_warmer_.reset();
    }
    is_hurried_ = true;
    direction_ = places;
    failures_ = 0;
}

bool Show::is_cache_warm(std::size_t place) {
    const DeviceSession& active = sessions_.active();
    // Someone who has pressed a key would rather not wait for it, as the cache is usually full already.
    if (is_hurried_) cache_warmer_.reset();
    if (is_hurried_ || !active.device().is_cpu() || warmed_.contains(place)) return true;
    if (!cache_warmer_)
        cache_warmer_.emplace(program_, items_[place], active.device(),
                              active.session.workspace().request().sizing.bounds);
    if (!cache_warmer_->is_over()) return false;
    cache_warmer_.reset();
    warmed_.insert(place);
    return true;
}

std::string Show::awaited() const {
    return is_hurried_ && failures_ < items_.size() ? items_[wanted_].document.chain().name : "";
}

float Show::fade() const {
    if (sessions_.preloading() == nullptr || sessions_.is_switching() || fade_s_ == 0) return 1;
    const double share = std::min(1.0, since_change_.ms() / 1000 / fade_s_);
    return static_cast<float>(share * share * (3 - 2 * share));
}

void Show::update() {
    DeviceSession& active = sessions_.active();
    const double elapsed_s = since_update_.lap_ms() / 1000;
    const bool has_failed = active.picture() == nullptr && active.session.messages().error();
    if (!active.player.is_paused() && active.picture() != nullptr) played_s_ += elapsed_s;
    // The next build waits for the first picture, which it would only delay.
    if (fade() < 1 || sessions_.is_switching() || failures_ == items_.size() ||
        (active.picture() == nullptr && active.session.is_preparing()))
        return;

    if (!sessions_.has_next_item()) {
        if (is_cache_warm(wanted_)) sessions_.preload(items_[wanted_]);
        return;
    }
    if (const auto error = sessions_.next_item_error()) {
        active.session.messages().set_error(error);
        ++failures_;
        wanted_ = after(wanted_, is_hurried_ ? direction_ : 1);
        return sessions_.drop_next_item();
    }
    const bool is_over =
        items_[place_].seconds && items_.size() > 1 && (has_failed || played_s_ >= *items_[place_].seconds);
    if (!(is_hurried_ || is_over) || !sessions_.is_next_item_ready()) return;
    // Edits and reloads hold when an item comes round again.
    if (Document& played = items_[place_].document;
        played.pipeline() == active.session.workspace().document().pipeline())
        played = active.session.workspace().document();
    sessions_.switch_to_next_item(items_[wanted_]);
    place_ = std::exchange(wanted_, after(wanted_, 1));
    fade_s_ = items_[place_].fade_s;
    since_change_ = {};
    played_s_ = 0;
    failures_ = 0;
    is_hurried_ = false;
    constexpr std::size_t most_remembered = 1000;
    if (played_.size() < most_remembered) played_.push_back(items_[place_].document.chain().name);
}

}  // namespace cleave
