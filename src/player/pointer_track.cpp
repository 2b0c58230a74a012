#include "player/pointer_track.hpp"

#include <utility>

namespace cleave {

void PointerTrack::follow(const MouseInput& mouse) {
    // The queue is short so that, when frames are slow, presses do not keep arriving long after the user has
    // stopped.
    constexpr std::size_t max_queued = 8;
    now_ = mouse.now;
    for (const Pointer& press : mouse.presses)
        if (presses_.size() < max_queued) presses_.push_back(press);
}

Pointer PointerTrack::after(double seconds) {
    const bool was_pointing = std::exchange(was_pointing_, now_.has_value());
    if (!presses_.empty()) {
        // A kernel must see the button released before it is pressed again.
        if (last_.button != 0) return last_ = {last_.x, last_.y};
        last_ = presses_.front();
        presses_.pop_front();
        return last_;
    }
    Pointer now = now_.value_or(Pointer{last_.x, last_.y});
    const bool begins_stroke = now.button != 0 && now.button != last_.button;
    if (was_pointing && !begins_stroke && seconds > 0) {
        now.motion_x = (now.x - last_.x) / seconds;
        now.motion_y = (now.y - last_.y) / seconds;
    }
    return last_ = now;
}

}  // namespace cleave
