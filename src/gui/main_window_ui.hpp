#pragma once

#include <cstdint>
#include <optional>

#include "core/frame_inputs.hpp"
#include "display/window.hpp"
#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

namespace cleave::ui {

/// A UiResult is the result of one frame of the user interface: what the user asked for, and where the
/// picture goes. Its areas are in framebuffer pixels.
struct UiResult {
    Actions actions;
    Rect picture_area;  ///< The active session's picture goes here. The area is never empty.
    Rect free_area;     ///< No panel covers this area. It is `picture_area`, or both halves of a race.
    /// This is set while the pointer is over the picture of a chain that follows the pointer.
    std::optional<Pointer> pointer;
    ViewSettings view_settings;
    InspectionQuery query;
    OpenInstrument open_instrument;
    const ExploreState* explore = nullptr;  ///< This is null while that drawer is closed.
    Strings gallery;                        ///< The thumbnails with these names are in view.
    CodeQuery code;
    ModelQuery model;
    bool is_typing = false;    ///< The keys go to text, which must be drawn without delay.
    bool is_dragging = false;  ///< A widget is active, so more edits of the same kind may follow.
};

/// A MainWindowUi arranges the panels around the picture, and passes keys to the shortcuts. It needs an ImGui
/// context.
class MainWindowUi {
public:
    /// `text_size` is a percentage. If `instrument` is given, the drawer starts open at its tab.
    MainWindowUi(int text_size, std::optional<Instrument> instrument);

    /// Applies the theme for a new scale. Call this between frames. Returns whether the fonts have changed.
    bool set_scale(float content_scale, float pixels_per_unit);

    /// Handles the keys, and declares one frame's widgets.
    UiResult frame(const PanelContent& content, const Keys& keys);

    /// Returns where a picture of that size goes at the current zoom, in framebuffer pixels.
    Rect place(Size picture, Rect area, bool fills);

    /// Returns the colour to clear the window with, because the panels draw no background of their own.
    static std::uint32_t panel_colour();

private:
    void share_height(float height);

    LayoutState layout_;
    std::optional<ViewSettings> before_peek_;  // These are restored after Shift has shown the other picture.
    std::optional<Key> from_menu_;  // A click in a menu stands for this key, which the next frame handles.
    bool had_drawer_ = false;
    float content_scale_ = 0;
    float pixels_per_unit_ = 1;
};

}  // namespace cleave::ui
