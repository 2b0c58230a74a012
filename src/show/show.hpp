#pragma once

#include <set>

#include "player/session_set.hpp"
#include "show/cache_warmer.hpp"

namespace cleave {

/// Goes round a list of pipelines, by the clock or by keys. The next is always being made ready backstage,
/// and until it is, the one in front plays on.
class Show {
public:
    /// It goes on from what the act in front is playing, which joins the list unless that is a playlist.
    Show(SessionSet& sessions, std::vector<PlaylistItem> items, std::string program);

    /// 1 for the next, -1 for the one before.
    void move_by(int places);

    /// Call it once a redraw.
    void update();

    /// How much of the act in front shows, from 0 to 1. The rest is the one backstage.
    float fade() const;

    /// Whether there is more than the act in front for the device to do.
    bool is_changing() const {
        return fade() < 1 || (sessions_.has_next_item() && !sessions_.is_next_item_ready());
    }

    /// Whether nothing will come of waiting.
    bool is_at_rest() const {
        return !is_changing() && !cache_warmer_ && (!is_hurried_ || failures_ == items_.size());
    }

    /// What a key has asked for, while it is not ready; else empty.
    std::string awaited() const;

    const Strings& played() const { return played_; }

private:
    std::size_t after(std::size_t place, int places) const;
    bool is_cache_warm(std::size_t place);

    SessionSet& sessions_;
    std::vector<PlaylistItem> items_;
    std::string program_;  // for the CacheWarmer
    std::size_t place_, wanted_;
    int direction_ = 1;
    bool is_hurried_ = false;
    std::size_t failures_ = 0;  // in a row
    double played_s_ = 0, fade_s_ = 0;
    Stopwatch since_update_, since_change_;
    Strings played_;
    std::set<std::size_t> warmed_;
    std::optional<CacheWarmer> cache_warmer_;  // of the item that is wanted
};

}  // namespace cleave
