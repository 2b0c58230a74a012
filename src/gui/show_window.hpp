#pragma once

#include <optional>

#include "core/timing/stopwatch.hpp"
#include "display/overlay.hpp"
#include "display/picture_view.hpp"
#include "player/player_status.hpp"
#include "show/show.hpp"

namespace cleave {

/// A ShowWindow fills a monitor during a show. It draws only the pictures, the probes' charts and a race's
/// captions, so that the audience never sees a message. Every member function leaves the main window's GL
/// context current.
class ShowWindow {
public:
    ShowWindow(const Window& main, const WindowOptions& options, std::optional<int> monitor);
    ~ShowWindow();
    ShowWindow(const ShowWindow&) = delete;
    ShowWindow& operator=(const ShowWindow&) = delete;

    Window& window() { return window_; }
    void toggle_blackout();
    void toggle_charts() { shows_charts_ = !shows_charts_; }
    bool is_black() const { return is_black_; }

    /// Returns the area for one picture, which is half of the window during a race.
    Rect area(const SessionSet& sessions) const;

    /// Returns the mouse input, which is empty unless the mouse is in use in this window. The cursor is
    /// visible only while it is in use.
    MouseInput mouse(const SessionSet& sessions, const WindowEvents& events);

    /// Returns whether a blackout is fading, in which case the window must be redrawn even without a new
    /// frame.
    bool is_changing() const { return brightness() != (is_black_ ? 0.0f : 1.0f); }

    /// Draws the window, and waits for OpenGL to finish. Returns a screenshot if `takes_screenshot` is true.
    std::optional<Image> draw(const SessionSet& sessions, float fade, const std::optional<DeviceRace>& race,
                              Overlay& overlay, bool takes_screenshot);
    void swap_buffers();

private:
    float brightness() const;

    const Window& main_;
    Window window_;
    std::optional<PictureView> view_;
    bool is_black_ = false, shows_charts_ = true;
    std::optional<Stopwatch> since_blackout_, since_mouse_use_;
    Pointer last_pointer_;
};

}  // namespace cleave
