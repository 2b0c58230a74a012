#pragma once

#include "ui/state.hpp"

namespace cleave::ui {

/// Lays the panels out around the picture. Needs an ImGui context.
class Interface {
public:
    struct Outcome {
        Actions actions;
        Rect picture_area;  ///< in framebuffer pixels; never empty
    };

    /// Restyles for a new scale, between frames. Returns whether the fonts have changed.
    bool set_scale(float content_scale, float pixels_per_unit);

    /// Declares one frame's widgets.
    Outcome frame(const State& state, const Names& keys);

private:
    Layout layout_;
    float content_scale_ = 0;
    float pixels_per_unit_ = 1;
};

}  // namespace cleave::ui
