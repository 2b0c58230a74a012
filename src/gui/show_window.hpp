#pragma once

#include "display/overlay.hpp"
#include "display/picture_view.hpp"
#include "gui/state.hpp"
#include "show/show.hpp"

namespace cleave {

/// A show's own window, which fills a monitor. It has the pictures and a race's captions, and nothing else,
/// so no message can reach the audience. Between calls, the main window's context is current.
class ShowWindow {
public:
    ShowWindow(const Window& main, const WindowOptions& options, std::optional<int> monitor);
    ~ShowWindow();
    ShowWindow(const ShowWindow&) = delete;
    ShowWindow& operator=(const ShowWindow&) = delete;

    Window& window() { return window_; }
    void toggle_blackout();
    bool is_black() const { return is_black_; }

    /// The room for one picture.
    Rect area(const SessionSet& sessions) const;

    /// Nothing unless the mouse is in use here. The cursor shows only while it is.
    MouseInput mouse(const SessionSet& sessions, const WindowEvents& events);

    /// Whether it must be drawn again, even with no new frame.
    bool is_changing() const { return brightness() != (is_black_ ? 0.0f : 1.0f); }

    /// Returns once OpenGL has finished, with what it drew if that is to be kept.
    std::optional<Image> draw(const SessionSet& sessions, float fade, const std::optional<DeviceRace>& race,
                              Overlay& overlay, bool keeps);
    void swap_buffers();

private:
    float brightness() const;

    const Window& main_;
    Window window_;
    std::optional<PictureView> view_;
    bool is_black_ = false;
    std::optional<Stopwatch> since_blackout_, since_pointing_;
    Pointer last_pointer_;
};

}  // namespace cleave
