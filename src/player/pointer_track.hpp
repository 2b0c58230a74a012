#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "core/frame_inputs.hpp"

namespace cleave {

/// What the mouse has done on a picture since the window last looked.
struct MouseInput {
    std::optional<Pointer> now;    ///< nothing while it is elsewhere
    std::vector<Pointer> presses;  ///< where a button went down, even if it is up again
};

/// Gives each frame its pointer. Every press gets a frame, at its own place, and begins a new stroke.
class PointerTrack {
public:
    void follow(const MouseInput& mouse);

    /// Forgets the button that is held, and the presses that no frame has had yet.
    void let_go() {
        now_.reset();
        presses_.clear();
    }

    /// For the frame that comes that long after the last.
    Pointer after(double seconds);

private:
    std::optional<Pointer> now_;
    std::deque<Pointer> presses_;
    Pointer last_;
    bool was_pointing_ = false;
};

}  // namespace cleave
