#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "core/frame_inputs.hpp"

namespace cleave {

/// What the mouse has done over a picture since the window last polled it.
struct MouseInput {
    std::optional<Pointer> now;    ///< unset while the mouse is outside the picture
    std::vector<Pointer> presses;  ///< where buttons went down, even if they have been released
};

/// Turns mouse input into a Pointer for each frame. Every press gets a frame of its own, at the position of
/// the press, and begins a new stroke.
class PointerTrack {
public:
    void follow(const MouseInput& mouse);

    /// Forgets the button that is held, and the presses that no frame has had yet.
    void release_buttons() {
        now_.reset();
        presses_.clear();
    }

    /// Returns the pointer for the next frame, which comes `seconds` after the last one.
    Pointer after(double seconds);

private:
    std::optional<Pointer> now_;
    std::deque<Pointer> presses_;
    Pointer last_;
    bool was_pointing_ = false;
};

}  // namespace cleave
