#include "show/show.hpp"

#include <algorithm>
#include <utility>

namespace cleave {

Show::Show(SessionSet& sessions, std::vector<PlaylistItem> items, std::string program)
    : sessions_(sessions), items_(std::move(items)), program_(std::move(program)) {
    const std::string& pipeline = sessions.active().session.workspace().document().pipeline();
    const auto is_playing = [&](const PlaylistItem& item) { return item.document.pipeline() == pipeline; };
    if (!items_[0].seconds && std::ranges::none_of(items_, is_playing))
        items_.push_back({sessions.active().session.workspace().document()});
    current_ =
        std::min<std::size_t>(std::ranges::find_if(items_, is_playing) - items_.begin(), items_.size() - 1);
    next_ = index_after(current_, 1);
    played_.push_back(sessions.active().session.workspace().request().chain.name);
}

std::size_t Show::index_after(std::size_t index, int offset) const {
    return (index + items_.size() + offset) % items_.size();
}

void Show::move_by(int offset) {
    const std::size_t next = index_after(is_move_requested_ ? next_ : current_, offset);
    if (std::exchange(next_, next) != next) {
        sessions_.drop_next_item();
        cache_warmer_.reset();
    }
    is_move_requested_ = true;
    direction_ = offset;
    failures_ = 0;
}

bool Show::is_cache_warm(std::size_t index) {
    const DeviceSession& active = sessions_.active();
    // After a key press the user should not have to wait for the warmer, and the cache is usually full
    // already.
    if (is_move_requested_) cache_warmer_.reset();
    if (is_move_requested_ || !active.device().is_cpu() || warmed_.contains(index)) return true;
    if (!cache_warmer_)
        cache_warmer_.emplace(program_, items_[index], active.device(),
                              active.session.workspace().request().sizing.bounds);
    if (!cache_warmer_->is_over()) return false;
    cache_warmer_.reset();
    warmed_.insert(index);
    return true;
}

std::string Show::pending_item_name() const {
    return is_move_requested_ && failures_ < items_.size() ? items_[next_].document.chain().name : "";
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
    // Preloading waits for the first picture, because it would delay that picture.
    if (fade() < 1 || sessions_.is_switching() || failures_ == items_.size() ||
        (active.picture() == nullptr && active.session.is_preparing()))
        return;

    if (!sessions_.has_next_item()) {
        if (is_cache_warm(next_)) sessions_.preload(items_[next_]);
        return;
    }
    if (const auto error = sessions_.next_item_error()) {
        active.session.messages().set_error(error);
        ++failures_;
        next_ = index_after(next_, is_move_requested_ ? direction_ : 1);
        return sessions_.drop_next_item();
    }
    const bool is_over = items_[current_].seconds && items_.size() > 1 &&
                         (has_failed || played_s_ >= *items_[current_].seconds);
    if (!(is_move_requested_ || is_over) || !sessions_.is_next_item_ready()) return;
    // The edited document is stored, so that edits and reloads still apply when the item plays again.
    if (Document& played = items_[current_].document;
        played.pipeline() == active.session.workspace().document().pipeline())
        played = active.session.workspace().document();
    sessions_.switch_to_next_item(items_[next_]);
    current_ = std::exchange(next_, index_after(next_, 1));
    fade_s_ = items_[current_].fade_s;
    since_change_ = {};
    played_s_ = 0;
    failures_ = 0;
    is_move_requested_ = false;
    constexpr std::size_t max_remembered = 1000;
    if (played_.size() < max_remembered) played_.push_back(items_[current_].document.chain().name);
}

}  // namespace cleave
