#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/timing/stopwatch.hpp"
#include "player/session_set.hpp"
#include "show/cache_warmer.hpp"

namespace cleave {

/// Cycles through a list of pipelines, by the clock or on key presses. The next item is always being
/// preloaded, and the current one keeps playing until the next is ready.
class Show {
public:
    /// The show starts from the active session's pipeline. That pipeline is added to `items` if it is
    /// missing, unless they come from a playlist.
    Show(SessionSet& sessions, std::vector<PlaylistItem> items, std::string program);

    /// Moves to another item: 1 is the next, and -1 is the previous.
    void move_by(int offset);

    /// Call it once per redraw.
    void update();

    /// Returns the active session's weight in the cross-fade, from 0 to 1. The previous session has the rest.
    float fade() const;

    /// Returns whether the device is also busy with a fade, or with preloading the next item.
    bool is_changing() const {
        return fade() < 1 || (sessions_.has_next_item() && !sessions_.is_next_item_ready());
    }

    /// Returns whether no fade, preload or requested move is in progress.
    bool is_static() const {
        return !is_changing() && !cache_warmer_ && (!is_move_requested_ || failures_ == items_.size());
    }

    /// Returns the name of the item that a key press asked for while it is loading, and otherwise an empty
    /// string.
    std::string pending_item_name() const;

    const Strings& played() const { return played_; }

private:
    std::size_t index_after(std::size_t index, int offset) const;
    bool is_cache_warm(std::size_t index);

    SessionSet& sessions_;
    std::vector<PlaylistItem> items_;
    std::string program_;  // for the CacheWarmer
    std::size_t current_, next_;
    int direction_ = 1;
    bool is_move_requested_ = false;
    std::size_t failures_ = 0;  // in a row
    double played_s_ = 0, fade_s_ = 0;
    Stopwatch since_update_, since_change_;
    Strings played_;
    std::set<std::size_t> warmed_;
    std::optional<CacheWarmer> cache_warmer_;  // for the next item
};

}  // namespace cleave
