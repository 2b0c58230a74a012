#pragma once

#include "gui/state.hpp"

namespace cleave::ui {

/// Lays the panels out around the picture. Needs an ImGui context.
class PanelLayout {
public:
    struct Outcome {
        Actions actions;
        Rect picture_area;               ///< in framebuffer pixels; never empty
        Rect ground;                     ///< what the panels leave free: that, or both halves of a race
        std::optional<Pointer> pointer;  ///< for a chain that follows it, while it is over the picture
        ViewSettings look;
        InspectionQuery query;
        OpenInstrument open_instrument;
        bool in_gesture = false;  ///< a widget is held, so more edits of the same kind may follow
    };

    /// `text_size` is in percent. The drawer starts open at any `instrument`.
    PanelLayout(int text_size, std::optional<Instrument> instrument);

    /// Restyles for a new scale, between frames. Returns whether the fonts have changed.
    bool set_scale(float content_scale, float pixels_per_unit);

    /// Declares one frame's widgets.
    Outcome frame(const State& state, const Strings& keys);

    /// Where a picture of that size goes, in framebuffer pixels.
    Rect place(Size picture, Rect area, bool fills);

    /// The panels leave their ground to whoever clears the window.
    static std::uint32_t panel_colour();

private:
    Layout layout_;
    std::optional<ViewSettings> before_peek_;  // while Shift shows the other picture
    float content_scale_ = 0;
    float pixels_per_unit_ = 1;
};

}  // namespace cleave::ui
