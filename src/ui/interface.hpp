#pragma once

#include "ui/state.hpp"

namespace cleave::ui {

/// Lays the panels out around the picture. Needs an ImGui context.
class Interface {
public:
    struct Outcome {
        Actions actions;
        Rect picture_area;  ///< in framebuffer pixels; never empty
        Look look;
        Query query;
        bool in_gesture = false;  ///< a widget is held, so more edits of the same kind may follow
    };

    /// Restyles for a new scale, between frames. Returns whether the fonts have changed.
    bool set_scale(float content_scale, float pixels_per_unit);

    /// Declares one frame's widgets.
    Outcome frame(const State& state, const Names& keys);

    /// Where a picture of that size goes, in framebuffer pixels.
    Rect place(Size picture, Rect area);

private:
    Layout layout_;
    std::optional<Look> before_peek_;  // while Shift shows the other picture
    float content_scale_ = 0;
    float pixels_per_unit_ = 1;
};

}  // namespace cleave::ui
